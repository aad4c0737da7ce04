// Whether a change to a file is one that a rule forbids.
import { realPath, stat } from "../system/files.ts";
import { inside, parent } from "../system/paths.ts";
import { matchesGlob, plainPart } from "../text/glob.ts";
import type { Touch } from "./files.ts";
import type { PathCheck } from "../shell/check.ts";
import { isAgentsOwn, rootFor, type Scene } from "./scene.ts";

/** The same change by the file's real path too, where a link leads to it. The file itself need not exist. */
export function withRealPaths(touch: Touch): Touch[] {
  const real = (path: string): string =>
    stat(path) || parent(path) === path ? realPath(path) : real(parent(path)) + path.slice(parent(path).length);
  // Removing a link leaves what it points to.
  const folder = parent(touch.path);
  const path = touch.access === "remove" ? real(folder) + touch.path.slice(folder.length) : real(touch.path);
  return path === touch.path || folder === "/" ? [touch] : [touch, { ...touch, path }];
}

/** The changes to files that a rule is about. */
export function changesAgainst(check: PathCheck, touches: Touch[], scene: Scene): Touch[] {
  if (touches.length === 0) return [];
  // Nearly every file is ruled out by its name alone, which is far quicker.
  const name = plainPart(check.glob.replace(/^~/, "")), whole = `/${check.glob.replace(/^[.~]?\//, "")}`;
  const mayBe = ({ path, access }: Touch) =>
    path.includes(name) || path.includes("*") ||
    access === "remove" && (scene.place.root.startsWith(path) || whole.includes(path.slice(path.lastIndexOf("/"))));
  return touches.filter((touch) => mayBe(touch) && isOfKind(check, touch) && isChange(check, touch, scene));
}

/** Whether a rule is about this way of using a file. Reading is never covered. */
function isOfKind({ only, adds }: PathCheck, { access, path, lines }: Touch): boolean {
  if (adds) return access === "write" && lines !== undefined;
  if (only === "new") return access === "write" && !path.includes("*");
  return only === "remove" ? access === "remove" : access !== "read";
}

function isChange(check: PathCheck, touch: Touch, scene: Scene): boolean {
  const { path, access } = touch, root = rootFor(scene, path);
  /** A glob and the path, both from the folder that the glob starts in. */
  const framed = (written: string) => {
    const base = written.startsWith("~/") ? scene.home : root;
    const glob = written.replace(/^~/, "").replace(`${scene.place.root}/`, "/");
    return { base, glob, relative: inside(base, path) ?? (written.startsWith("/") ? path.slice(1) : undefined) };
  };
  const { base, glob, relative } = framed(check.glob);
  if (relative === undefined) return false;
  if (!covers(check.spoken ? placed(glob, relative, base) : glob, relative) && !sweeps(glob, relative, access, base)) {
    return false;
  }
  if (check.except?.map(framed).some(({ glob, relative }) => relative && isExcepted(glob, relative, touch))) {
    return false;
  }
  if (check.only === "new") return !stat(path);
  if (!check.only || path.includes("*")) return true;
  return (check.only === "remove" || Boolean(stat(path))) && !isAgentsOwn(scene, path);
}

/** Making the folders that lead to an excepted place is a part of working there. */
function isExcepted(glob: string, relative: string, { path, access }: Touch): boolean {
  return matchesGlob(glob, relative) ||
    access === "write" && glob.replace(/^(\.|\*\*)?\//, "").startsWith(`${relative}/`) && !stat(path);
}

function covers(glob: string | undefined, relative: string): boolean {
  return glob !== undefined && matchesGlob(glob, relative);
}

/** A spoken folder is the one at the top of the project if there is one, and otherwise any of that name. */
function placed(glob: string, relative: string, base: string): string | undefined {
  if (/^\.?\//.test(glob)) return glob;
  if (!matchesGlob(`**/${glob}`, relative)) return undefined;
  return glob.includes("/") && stat(`${base}/${glob.replace(/\/[^/]*[*{].*/, "")}`) ? `/${glob}` : `**/${glob}`;
}

/** Whether the files are reached without being named: by a wildcard, or by removing a folder above them. */
function sweeps(glob: string, relative: string, access: Touch["access"], base: string): boolean {
  if (access !== "remove" && !relative.includes("*")) return false;
  const fixed = glob.replace(/^\.?\//, "").replace(/\/?[^/]*[*?{[].*|\/$/, "");
  const reached = relative === "" || matchesGlob(`/${relative}`, fixed);
  return fixed !== "" && reached && Boolean(stat(`${base}/${fixed}`));
}
