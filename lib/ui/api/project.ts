// What every view has around it: the project, its switch, and Undo.
import * as z from "zod";
import { configFile } from "../../config/load.ts";
import { stampOf } from "../../exchange/changes.ts";
import { turn } from "../../hook/pause.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { stablePath } from "../../installer/executable.ts";
import { settingsFileOf } from "../../installer/install.ts";
import { RULES_FILE } from "../../repository/file.ts";
import { running } from "../../session/running.ts";
import { allClones } from "../../store/projects.ts";
import { wasLastCalledVia } from "../../store/sessions.ts";
import { logChange } from "../../system/log.ts";
import { type Done, endpoint, view } from "../endpoint.ts";

/** The views of the frame. */
export const PROJECT_VIEWS = {
  overview: view({}, ({ db, home, env, project, place, off }) => {
    const sessions = Map.groupBy(running(db), ({ checkout }) => checkout);
    const paths = [...new Set([project, ...allClones(db)].map(({ path }) => path))].filter(Boolean).sort();
    const watched = [
      ...HOSTS.map((host) => settingsFileOf(host, env)),
      ...[stablePath(env), configFile(home), RULES_FILE],
    ];
    return {
      project: project.path,
      projects: paths.map((path) => ({ path, running: sessions.get(path)?.length ?? 0 })),
      off,
      /** It changes with the main files that doctor's checks look at. */
      stamp: stampOf({ watched, folder: place.root }),
      usesPlugin: wasLastCalledVia(db, "plugin"),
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
    const said = undoing.undo(db, token);
    logChange(home, "the page undid its last change");
    return { said: `Undone: ${said}` };
  }),
};
