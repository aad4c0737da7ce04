import { hash } from "../text/hash.ts";
import { readHead, realPath, stat } from "./files.ts";
import { parent, resolve, slashed } from "./paths.ts";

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
}

/** The lineage of a repository that has no reflog yet. */
export const UNBORN = "unborn";

/** Finds the project of a folder by reading git's files: a hook never waits for git itself. */
export function locate(cwd: string): Place {
  const start = realPath(cwd);
  for (let root = start;; root = parent(root)) {
    const gitDir = gitDirOf(root);
    if (gitDir) {
      // Only a linked worktree or a submodule keeps its git directory elsewhere.
      const link = gitDir === `${root}/.git` ? "" : readHead(`${gitDir}/commondir`, 4_096).trim();
      const common = realPath(resolve(gitDir, slashed(link) || "."));
      const reflog = readHead(`${common}/logs/HEAD`, 200).split("\t")[0];
      return {
        path: common.replace(/\/\.git$/, "") || "/",
        inode: inodeOf(common),
        lineage: reflog ? hash(reflog) : UNBORN,
        remote: normaliseRemote(mainRemote(readHead(`${common}/config`, 65_536))),
        root,
        gitDir,
      };
    }
    if (parent(root) === root) return { path: start, inode: inodeOf(start), lineage: "", remote: "", root: start };
  }
}

/** The checked-out branch, or an empty string. */
export function branchOf(place: Place): string {
  const head = place.gitDir ? readHead(`${place.gitDir}/HEAD`, 512).trim() : "";
  return head.startsWith("ref: refs/heads/") ? head.slice("ref: refs/heads/".length) : "";
}

/** One spelling for every address of a repository, without credentials: `example.com/team/app`. */
export function normaliseRemote(url: string): string {
  const bare = url.trim().replace(/\/$/, "").replace(/\.git$/, "").replace(/^file:\/\//, "");
  // A relative path means something else in each clone. An absolute one may hold a user's name, and this gets shared.
  if (!bare.includes(":") || /^[a-zA-Z]:[\\/]/.test(bare)) {
    return resolve(".", bare) === bare ? `local/${hash(bare)}` : "";
  }
  const parts = /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.*)$/.exec(bare) ??
    /^(?:[^/@]*@)?([^/:]+):\/?(.*)$/.exec(bare);
  return parts ? `${parts[1]}/${parts[2]}`.toLowerCase() : "";
}

function gitDirOf(folder: string): string | undefined {
  const path = `${folder}/.git`;
  const info = stat(path);
  if (!info) return undefined;
  if (info.isDirectory) return path;
  const link = readHead(path, 4_096).trim();
  return link.startsWith("gitdir: ") ? resolve(folder, slashed(link.slice("gitdir: ".length))) : undefined;
}

function inodeOf(path: string): string {
  const info = stat(path);
  // Inode numbers are reused at once, so one means nothing without its birth time.
  return info?.birthtime?.getTime() ? `${info.ino}:${info.birthtime.getTime()}` : "";
}

/** The address of `origin`, else of the first remote. */
function mainRemote(config: string): string {
  const from = config.includes('[remote "origin"]') ? config.indexOf('[remote "origin"]') : config.indexOf('[remote "');
  if (from < 0) return "";
  return /^\s*url\s*=\s*"?([^"\r\n]*)/m.exec(config.slice(from).split("\n[")[0]!)?.[1] ?? "";
}
