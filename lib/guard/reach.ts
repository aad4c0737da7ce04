// Which projects and working trees a call reaches, each with its share of the call.
import { isOff } from "../store/pauses.ts";
import { isKnown } from "../store/places.ts";
import { inside, parent } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import type { Part } from "./breach.ts";
import type { Action } from "./files.ts";
import { placeHolding, type Scene } from "./scene.ts";

/** Links and other projects are looked for in this many of a call's files and folders. */
export const MOST_RESOLVED = 200;

/** The other projects that a call acts in, where holdfast is on. */
export function otherProjects(scene: Scene, action: Action): [Place, Action][] {
  const places = placesOf(scene, action);
  return others(scene, places, "path").map((there) => [
    there,
    shareOf(action, (part) => places.get(folderOf(part))?.path === there.path),
  ]);
}

/**
 * The working trees whose rules files a call is judged by: the session's own, and each other one that it acts in. The
 * own tree's rules reach its submodules and what is in no project, but no other worktree and no project beside it.
 */
export function workingTrees(scene: Scene, action: Action): [Place, Action][] {
  const { place } = scene, places = placesOf(scene, action), trees = others(scene, places, "root");
  const treeOf = (part: Part) => trees.find(({ root }) => root === places.get(folderOf(part))?.root);
  const isOwn = (there?: Place) => !there || there.path !== place.path && inside(place.root, there.root) !== undefined;
  // To remove a whole clone breaks none of its rules.
  const isIn = (there: Place, part: Part) => treeOf(part) === there && !("path" in part && part.path === there.root);
  return [
    [place, { ...action, ...trees[0] && shareOf(action, (part) => isOwn(treeOf(part))) }],
    ...trees.map((there): [Place, Action] => [there, shareOf(action, (part) => isIn(there, part))]),
  ];
}

function placesOf({ session: { db }, place }: Scene, { steps, touches }: Action): Map<string, Place> {
  const folders = [...new Set([...steps, ...touches].map(folderOf))].slice(0, MOST_RESOLVED);
  return new Map(folders.map((folder) => [folder, placeHolding(db, place, folder)]));
}

function others({ session: { db }, place }: Scene, places: Map<string, Place>, by: "path" | "root"): Place[] {
  return [...Map.groupBy(places.values(), (there) => there[by]).values()].map(([there]) => there!)
    .filter((there) => there[by] !== place[by] && (there.gitDir || isKnown(db, there)) && !isOff(db, there.path));
}

function shareOf({ steps, touches }: Action, isIn: (part: Part) => boolean): Action {
  return { steps: steps.filter(isIn), touches: touches.filter(isIn) };
}

/** What is removed may be a whole project. */
function folderOf(part: Part): string {
  return "cwd" in part ? part.cwd : part.access === "remove" ? part.path : parent(part.path);
}
