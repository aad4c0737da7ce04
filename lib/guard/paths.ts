// Whether a change to a file is one that a rule forbids.
import { realPath, stat } from "../system/files.ts";
import { inside, parent } from "../system/paths.ts";
import { matchesGlob, plainPart } from "../text/glob.ts";
import type { Touch } from "./files.ts";
import type { PathCheck } from "../shell/check.ts";

/** The folders that globs are relative to. */
export interface Roots {
  project: string;
  home: string;
}

/** The same change by the file's real path too, where a link leads to it. The file itself need not exist. */
export function withRealPaths(touch: Touch): Touch[] {
  const real = (path: string): string =>
    stat(path) || parent(path) === path ? realPath(path) : real(parent(path)) + path.slice(parent(path).length);
  // Removing a link leaves what it points to.
  const folder = parent(touch.path);
  const path = touch.access === "remove" ? real(folder) + touch.path.slice(folder.length) : real(touch.path);
  return path === touch.path || folder === "/" ? [touch] : [touch, { ...touch, path }];
}

/** The changes to files that a rule forbids. */
export function changesAgainst(check: PathCheck, touches: Touch[], roots: Roots): Touch[] {
  if (touches.length === 0) return [];
  // Nearly every file is ruled out by its name alone, which is far quicker.
  const name = plainPart(check.glob.replace(/^~/, "")), whole = `/${check.glob.replace(/^[.~]?\//, "")}`;
  const mayBe = ({ path, access }: Touch) =>
    path.includes(name) || path.includes("*") ||
    access === "remove" && (roots.project.startsWith(path) || whole.includes(path.slice(path.lastIndexOf("/"))));
  return touches.filter((touch) => mayBe(touch) && isChange(check, touch, roots));
}

/** Whether a rule covers this use of a file. Reading is never covered. */
function isChange(check: PathCheck, { path, access }: Touch, roots: Roots): boolean {
  if (access === "read" || (check.only === "remove" && access !== "remove")) return false;
  const base = check.glob.startsWith("~/") ? roots.home : roots.project;
  const glob = check.glob.replace(/^~/, "").replace(`${roots.project}/`, "/");
  const relative = inside(base, path) ?? (check.glob.startsWith("/") ? path.slice(1) : undefined);
  if (relative === undefined || check.except?.some((except) => matchesGlob(except, relative))) return false;
  if (!covers(check.spoken ? placed(glob, relative, base) : glob, relative) && !sweeps(glob, relative, access, base)) {
    return false;
  }
  return check.only === "existing" ? path.includes("*") || Boolean(stat(path)) : check.only !== "new" || !stat(path);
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
