import { hash } from "../text/hash.ts";
import { readHead, readWhole, realPath, stat } from "./files.ts";
import { homeIfSet, inside, parent, processEnvironment, resolve, slashed } from "./paths.ts";
import { normaliseRemote } from "./remotes.ts";

/** What tells one project from another. Any of these may be empty except the path. */
export interface Identity {
  /** The git common directory without its `/.git`, or the folder itself outside git. */
  path: string;
  /** The folder's inode and birth time, which survive a rename. */
  inode: string;
  /** A hash of the first reflog line, which survives a move to another disk. Outside git, empty. */
  lineage: string;
  /** The normalised address of the main remote, which survives a new clone. */
  remote: string;
}

/** A working directory's project, as the disk shows it. */
export interface Place extends Identity {
  /** The top of the working tree. */
  root: string;
  /** This working tree's own git directory. */
  gitDir?: string;
  /** The main remote's address as it is written, and git's name for it, such as `origin`. */
  url: string;
  remoteName: string;
}

/** The lineage of a repository that has no reflog yet. */
export const UNBORN = "unborn";

/** The user's home folder with links resolved, or the root if there is none. */
export function realHome(): string {
  return realPath(homeIfSet(processEnvironment) ?? "/");
}

/** Whether a folder is the system's own for temporary files. */
export function isInTempFolder(folder: string): boolean {
  return ["/tmp", "/private/tmp", "/var/tmp", processEnvironment.get("TMPDIR")?.replace(/\/$/, "")].includes(folder);
}

/** A folder, then those that it could be a part of: not the temporary folder, the home folder, or any above these. */
export function* upwards(folder: string): Generator<string> {
  yield folder;
  const home = realHome();
  for (let above = parent(folder); above !== parent(above); above = parent(above)) {
    if (inside(above, home) !== undefined || isInTempFolder(above)) return;
    yield above;
  }
}

/** Finds a folder's repository by reading git's files, since a hook never waits for git. Else, the folder itself. */
export function locate(cwd: string): Place {
  const start = realPath(cwd);
  for (const root of upwards(start)) {
    const gitDir = gitDirOf(root);
    if (gitDir) {
      // Only a linked worktree or a submodule keeps its git directory elsewhere.
      const link = gitDir === `${root}/.git` ? "" : readHead(`${gitDir}/commondir`, 4_096).trim();
      const own = realPath(resolve(gitDir, slashed(link) || "."));
      // Each linked worktree has its own repository for a submodule. They are one, at the main worktree's path for it.
      const main = own.replace(/\/worktrees\/[^/]+(?=\/modules\/)/, ""),
        common = main === own || stat(main) ? main : own;
      const { url, remoteName } = mainRemote(readHead(`${common}/config`, 65_536));
      const reflog = readHead(`${common}/logs/HEAD`, 200).split("\t")[0];
      return {
        path: main.replace(/\/\.git$/, "") || "/",
        inode: inodeOf(common),
        lineage: reflog ? hash(reflog) : UNBORN,
        remote: normaliseRemote(url),
        url,
        remoteName,
        root,
        gitDir,
      };
    }
  }
  return plainFolder(start);
}

/** A folder without git, as a place of its own. */
export function plainFolder(path: string): Place {
  return { path, inode: inodeOf(path), lineage: "", remote: "", root: path, url: "", remoteName: "" };
}

/** Whether a place's repository was made by `git clone`. */
export function isCloned({ gitDir }: Place): boolean {
  return gitDir !== undefined && /^[^\t\n]*\tclone: /.test(readHead(`${gitDir}/logs/HEAD`, 1_000));
}

/** The checked-out branch, or an empty string. */
export function branchOf({ gitDir }: Place): string {
  const branch = gitDir && /^ref: refs\/heads\/(.*)/.exec(readHead(`${gitDir}/HEAD`, 512))?.[1]?.trim();
  return branch === ".invalid" ? reftableBranch(`${gitDir}/reftable`) : branch ?? "";
}

/** The newest table with a record for HEAD decides. Records are sorted and not compressed, so it is near the start. */
function reftableBranch(folder: string): string {
  for (const name of readHead(`${folder}/tables.list`, 65_536).trim().split("\n").reverse()) {
    const table = String.fromCharCode(...readWhole(`${folder}/${name}`, 2 ** 26)?.subarray(0, 4_096) ?? []);
    // No shared prefix, a byte for the name's length and the record's type, the name, a varint, the target's length.
    const head = /\0([!#])HEAD[\x80-\xff]*[^\x80-\xff]([^])/.exec(table);
    if (!head) continue;
    const start = head.index + head[0].length, target = table.slice(start, start + head[2]!.charCodeAt(0));
    const bytes = Uint8Array.from(target.slice("refs/heads/".length), (unit) => unit.charCodeAt(0));
    return head[1] === "#" && target.startsWith("refs/heads/") ? new TextDecoder().decode(bytes) : "";
  }
  return "";
}

function gitDirOf(folder: string): string | undefined {
  const path = `${folder}/.git`;
  const info = stat(path);
  if (!info) return undefined;
  if (info.isDirectory) return path;
  const link = readHead(path, 4_096).trim();
  return link.startsWith("gitdir: ") ? resolve(folder, slashed(link.slice("gitdir: ".length))) : undefined;
}

/** Returns an id that a folder keeps when renamed and a new one at its path lacks; empty if the disk has none. */
export function inodeOf(path: string): string {
  const info = stat(path);
  // Inode numbers are reused at once, so one means nothing without its birth time.
  return info?.birthtime?.getTime() ? `${info.ino}:${info.birthtime.getTime()}` : "";
}

/** `origin`, else the first remote. */
function mainRemote(config: string): Pick<Place, "url" | "remoteName"> {
  const header = /\[remote "(origin)"\]/.exec(config) ?? /\[remote "(.*?)"\]/.exec(config);
  const section = header ? config.slice(header.index).split("\n[")[0]! : "";
  const [, quoted, bare = ""] = /^\s*url\s*=\s*(?:"([^"\r\n]*)|([^#;\r\n]*))/im.exec(section) ?? [];
  return { url: quoted ?? bare.trim(), remoteName: header?.[1] ?? "" };
}
