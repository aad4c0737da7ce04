import type { Call, Command } from "../cli/command.ts";
import { recordHere } from "../rules/learnings/find.ts";
import { turn } from "../hook/pause.ts";
import { openDatabase } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import { isKnown, placeHere } from "../store/places.ts";
import { allClones } from "../store/projects.ts";
import { inside } from "../system/paths.ts";

/** `holdfast off` */
export const off: Command = {
  usage: "",
  summary: "Record, inject, stop and send nothing in this project",
  details:
    "It holds for this clone, its worktrees and its sessions, wherever their agents go. What is said meanwhile is not read later either.",
  run: (call) => set(call, true),
};

/** `holdfast on` */
export const on: Command = { usage: "", summary: "Undo `holdfast off`", run: (call) => set(call, false) };

function set({ home, report }: Call, off: boolean): void {
  using db = openDatabase(home, "write");
  // The clone is stored first, so that it is still recognised, and still off, after a rename.
  const project = off || isKnown(db, placeHere(db)) ? recordHere(db).path : placeHere(db).path;
  turn(db, project, off, Date.now());
  const known = off ? [...new Set(allClones(db).map(({ path }) => path))] : [];
  const stillOn = known.filter((path) => inside(project, path) && !isOff(db, path));
  report(
    { project, off },
    `holdfast is ${off ? "off" : "on"} in ${project}.`,
    ...stillOn.map((path) => `It stays on for sessions that start in ${path}, a project of its own.`),
  );
}
