// What every view has around it: the project, its switch, and Undo.
import * as z from "zod";
import { turn } from "../../hook/pause.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { hasEntries } from "../../installer/doctor/hooks.ts";
import { isRegistered } from "../../installer/install.ts";
import { allClones } from "../../store/projects.ts";
import { logChange } from "../../system/log.ts";
import { type Done, endpoint, view } from "../endpoint.ts";
import { running } from "./running.ts";

/** The views of the frame. */
export const PROJECT_VIEWS = {
  overview: view({}, ({ db, home, env, project, off }) => {
    const sessions = Map.groupBy(running(db), ({ checkout }) => checkout);
    const paths = [...new Set([project, ...allClones(db)].map(({ path }) => path))].filter(Boolean).sort();
    return {
      project: project.path,
      projects: paths.map((path) => ({ path, running: sessions.get(path)?.length ?? 0 })),
      off,
      unhooked: HOSTS.filter((host) => !hasEntries(host, env) && isRegistered(host, env, home)).map(({ title }) =>
        title
      ),
    };
  }),

  undoable: view({ token: z.string() }, ({ db, undoing }, { token }) => !undoing.obstacle(db, token)),
};

/** The actions of the frame. */
export const PROJECT_ACTIONS = {
  /** It has no Undo: what is said while holdfast is off stays unheard. */
  turn: endpoint("write", { off: z.boolean() }, ({ db, home, project }, { off }): Done => {
    turn(db, project.path, off, Date.now());
    if (off) logChange(home, "the page turned holdfast off");
    return { said: `holdfast is ${off ? "off" : "on"} in this project.` };
  }),

  undo: endpoint("write", { token: z.string() }, ({ db, home, undoing }, { token }): Done => {
    undoing.undo(db, token);
    logChange(home, "the page undid its last change");
    return { said: "Undone." };
  }),
};
