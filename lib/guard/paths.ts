// Whether a change to a file is one that a rule forbids.
import { namesIn, realPath, stat } from "../system/files.ts";
import { inside, parent } from "../system/paths.ts";
import { matchesGlob, plainPart } from "../text/glob.ts";
import type { Touch } from "./files.ts";
import type { PathCheck } from "../shell/check.ts";
import { isAgentsOwn, isTracked, rootFor, type Scene } from "./scene.ts";

/** A change, and the same by the file's real path too if a link leads to it. The file itself need not exist. */
export function withRealPaths(named: Touch): Touch[] {
  const touch = named.access === "remove" && stat(named.path)?.isDirectory ? { ...named, isFolder: true } : named;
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
  const name = plainPart(check.glob.replace(/^~/, ""));
  const mayBe = ({ path, isFolder }: Touch) => isFolder || path.includes(name) || path.includes("*");
  return touches.filter((touch) => mayBe(touch) && isOfKind(check, touch) && isChange(check, touch, scene));
}

/** Whether a rule's path covers a file, named from the top of the working tree, and none of its exceptions does. */
export function coversFile(check: PathCheck, relative: string, root: string): boolean {
  const isCovered = (glob: string) => !glob.startsWith("~/") && covers(check, fromTop(glob, root), relative, root);
  return isCovered(check.glob) && !check.except?.some(isCovered);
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
    const glob = fromTop(written.replace(/^~/, ""), scene.place.root);
    return { base, glob, relative: inside(base, path) ?? (written.startsWith("/") ? path.slice(1) : undefined) };
  };
  const { base, glob, relative } = framed(check.glob);
  if (relative === undefined) return false;
  // A path that is said in a session in a subfolder may be meant from there.
  const nearby = check.spoken ? inside(scene.start, path) : undefined;
  const isNearby = (glob: string) => Boolean(nearby && matchesGlob(`/${glob.replace(/^\.\//, "")}`, nearby));
  const isNamed = covers(check, glob, relative, base) ||
    glob.startsWith("./") && isNearby(glob);
  if (!isNamed && !sweeps(glob, relative, access, base) && !holdsGuarded(check, touch, scene)) return false;
  const isExcepted = ({ base, glob, relative }: ReturnType<typeof framed>) =>
    relative && (covers(check, glob, relative, base) || isNearby(glob) ||
      // Making the folders that lead to an excepted place is a part of working there.
      access === "write" && glob.replace(/^(\.|\*\*)?\//, "").startsWith(`${relative}/`) && !stat(path));
  if (check.except?.map(framed).some(isExcepted)) return false;
  if (check.only === "new") return !stat(path);
  if (!check.only || path.includes("*")) return true;
  return (check.only === "remove" || Boolean(stat(path))) && !isAgentsOwn(scene, path);
}

/** A glob that spells out the folder of the project, as one from its top. */
export function fromTop(glob: string, root: string): string {
  return glob.startsWith(`${root}/`) ? glob.slice(root.length) : glob;
}

function covers({ spoken }: PathCheck, glob: string, relative: string, base: string): boolean {
  const meant = spoken ? placed(glob, relative, base) : glob;
  return meant !== undefined && matchesGlob(meant, relative);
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
  const fixed = fixedPart(glob);
  if (fixed === "" || !stat(`${base}/${fixed}`)) return false;
  if (relative === "" || matchesGlob(`/${relative}`, fixed)) return true;
  // `db/*/1.sql` reaches into the guarded folder db/migrations, if that has such a file.
  const names = relative.split("/"),
    folder = names.splice(0, fixed.split("/").length).join("/"),
    rest = names.join("/");
  if (!folder.includes("*") || !matchesGlob(`/${folder.replaceAll("**", "*")}`, fixed)) return false;
  if (!matchesGlob(glob, `${fixed}/${rest}`)) return false;
  return rest.includes("*")
    ? namesIn(`${base}/${fixed}`).some((name) => matchesGlob(rest, name))
    : Boolean(stat(`${base}/${fixed}/${rest}`));
}

/** Whether a folder that is removed has a guarded name just inside it. A copy in a build's output, unknown to git, is none. */
function holdsGuarded({ glob, spoken }: PathCheck, { path, isFolder }: Touch, scene: Scene): boolean {
  const fixed = fixedPart(glob), isAtAnyDepth = spoken || !glob.slice(0, -1).includes("/");
  return Boolean(isFolder && isAtAnyDepth && fixed && !stat(`${rootFor(scene, path)}/${fixed}`)) &&
    Boolean(stat(`${path}/${fixed}`)) && isTracked(scene, `${path}/${fixed}`);
}

/** The folders, or the file, that a glob names before its first wildcard. */
function fixedPart(glob: string): string {
  return glob.replace(/^\.?\//, "").replace(/\/?[^/]*[*?{[].*|\/$/, "");
}
