// Asking git about a working tree. Only its plumbing is used, which writes nothing and ignores most settings.
import { LIMITS } from "../limits.ts";
import { type Environment, folderFrom, slashed } from "../system/paths.ts";
import { findProgram, run, type RunOptions } from "../system/process.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";

/** A working tree. */
export interface Tree {
  root: string;
  /** Runs git at the top of it, and returns what that prints. Throws if it exits with more than `mostCode`. */
  git(args: string[], options?: Pick<RunOptions, "input" | "output"> & { mostCode?: number }): Promise<string>;
}

/** A commit and its message. */
export interface Commit {
  id: string;
  message: string;
}

/** Quoted names are plain ASCII on one line. A file system monitor would be started, and would write. */
const SETTINGS = ["-c", "core.quotePath=true", "-c", "core.fsmonitor="];
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
const DEEPEN = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";

/** The working tree that holds the working folder. */
export async function treeHere(environment: Environment): Promise<Tree> {
  const program = findProgram("git", environment);
  if (!program) throw new Error("check needs git, which is not on PATH; install it");
  const workTree = folderFrom(environment, "GIT_WORK_TREE");
  const env = {
    LC_ALL: "C",
    GIT_DIFF_OPTS: undefined,
    GIT_WORK_TREE: workTree,
    // A hook in a linked worktree gets GIT_DIR alone, with which git would take any subfolder for the top.
    GIT_DIR: workTree && folderFrom(environment, "GIT_DIR"),
  };
  const gitIn = (cwd: string): Tree["git"] => async (args, { mostCode = 0, ...options } = {}) => {
    const limits = { timeoutMs: LIMITS.gitSeconds * 1_000, maxBytes: LIMITS.importBytes };
    const { code, text, stderr } = await run(program, [...SETTINGS, ...args], { cwd, env, ...limits, ...options });
    if (code <= mostCode) return text.replace(/\n$/, "");
    if (/not a git repository \(or any|must be run in a work tree/.test(stderr)) {
      throw new Error("this folder is not in the working tree of a git repository; go to one, or run `git init`");
    }
    throw new Error(`git ${args[0]} failed: ${clip(oneLine(redact(stderr)), 400)}`);
  };
  const root = slashed(await gitIn(".")(["rev-parse", "--show-toplevel"]));
  return { root, git: gitIn(root) };
}

/** What to compare with, and the commits since then, oldest first and without merges. With no `ref`, that is HEAD. */
export async function historyOf(tree: Tree, ref = "HEAD"): Promise<{ base: string; commits: Commit[] }> {
  const head = await commitNamed(tree, "HEAD");
  if (ref === "HEAD") return { base: head ?? await emptyTree(tree), commits: [] };
  const since = await commitNamed(tree, ref), name = JSON.stringify(clip(ref, 100));
  const isShallow = await tree.git(["rev-parse", "--is-shallow-repository"]) === "true";
  if (!since) {
    const remedy = isShallow ? `this clone is shallow, so ${DEEPEN}` : "check its spelling, or fetch it";
    throw new Error(`git knows no commit ${name}; ${remedy}`);
  }
  if (!head) return { base: await emptyTree(tree), commits: [] };
  const base = await tree.git(["merge-base", since, head], { mostCode: 1 }), range = [`${since}..${head}`, "--"];
  // Where a shallow clone's history is cut, a commit seems to have no parent.
  if (isShallow && (!base || await tree.git(["rev-list", "--max-parents=0", ...range]))) {
    throw new Error(`this shallow clone lacks the history back to where HEAD left ${name}; ${DEEPEN}`);
  }
  if (!base) throw new Error(`HEAD and ${name} have no commit in common; name the branch that this one started from`);
  const log = await tree.git(["rev-list", "--no-merges", "--reverse", "--encoding=UTF-8", "--format=%B%x00", ...range]);
  const found = log.matchAll(/commit (\w+)\n([^\0]*)\0/g);
  return { base, commits: Array.from(found, ([, id, message]) => ({ id: id!, message: message!.trimEnd() })) };
}

/** A file's name, from the form in which git prints it. */
export function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = name.slice(1, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code: string) => code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : CONTROLS[code] ?? code,
  );
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** The text of a file in a commit, or with no commit in the index; undefined if it isn't there. */
export async function fileIn(tree: Tree, commit: string, path: string): Promise<string | undefined> {
  const answer = await tree.git(["cat-file", "--batch"], { input: `${commit}:${path}\n` });
  return /^\w+ blob \d+\n([^]*)/.exec(answer)?.[1];
}

/** The id of a commit, if there is one of that name. The name goes in on stdin, where nothing is an option. */
export async function commitNamed(tree: Tree, ref: string): Promise<string | undefined> {
  const answer = await tree.git(["cat-file", "--batch-check"], { input: `${ref}^{commit}\n`, mostCode: 128 });
  return /^(\w+) commit \d+$/.exec(answer)?.[1];
}

function emptyTree(tree: Tree): Promise<string> {
  return tree.git(["hash-object", "-t", "tree", "--stdin"]);
}
