import { LIMITS } from "../limits.ts";
import { namesIn, remove, stat } from "../system/files.ts";
import { processEnvironment } from "../system/paths.ts";
import { findProgram, OUTSIDE_REPOSITORY, type Ran, run } from "../system/process.ts";
import { hash } from "../text/hash.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";

/** A file in a commit. */
export interface TreeFile {
  path: string;
  blob: string;
  regular: boolean;
  size: number;
}

/** Files to write, or with null to delete, by path. */
export type Changes = Record<string, string | null>;

const ENVIRONMENT = {
  // Nothing may ask: there is no one to answer in the background.
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  LC_ALL: "C",
  ...OUTSIDE_REPOSITORY,
  // The key says who shared an entry; the commit gives away no name.
  GIT_AUTHOR_NAME: "holdfast",
  GIT_AUTHOR_EMAIL: "holdfast@invalid",
  GIT_COMMITTER_NAME: "holdfast",
  GIT_COMMITTER_EMAIL: "holdfast@invalid",
};

const SETTINGS = [
  "gc.autoDetach=false",
  "maintenance.autoDetach=false",
  "protocol.ext.allow=never",
  // The user's hooks and signing are for their code. Entries have signatures of their own.
  "core.hooksPath=/dev/null",
  "push.gpgSign=false",
];

/** A bare clone of the pool. With no working tree, no link in the repository is ever followed. */
export class Clone {
  readonly folder: string;

  constructor(home: string, tag: string, readonly url: string) {
    this.folder = cloneFolder(home, tag);
  }

  /** Clones afresh, and returns the main branch: the remote's own, even while it has no commit. */
  async create(): Promise<string> {
    const draft = `${this.folder}.new`;
    remove(draft);
    const cloned = await git(["clone", "--bare", "--quiet", "--no-local", "--template=", "--", this.url, draft]);
    check(cloned, `cannot reach ${this.url}`);
    remove(this.folder);
    Deno.renameSync(draft, this.folder);
    const head = await this.#text(["symbolic-ref", "--short", "HEAD"]);
    const branches = (await this.#text(["for-each-ref", "--format=%(refname:short)", "refs/heads"])).split("\n").filter(
      Boolean,
    );
    return [head, "main"].find((name) => branches.includes(name)) ?? branches[0] ?? head;
  }

  /** The remote's tip of a branch, now in the clone; undefined if it has no such branch. */
  async fetch(branch: string, isFresh = false): Promise<string | undefined> {
    if (!stat(`${this.folder}/HEAD`)) await this.create();
    // We hold the pool's lock, so any lock of git's is left from a kill.
    for (const folder of [this.folder, `${this.folder}/refs`]) {
      for (const name of namesIn(folder)) if (name.endsWith(".lock")) remove(`${folder}/${name}`);
    }
    const ref = `refs/fetched-${hash(branch)}`;
    const fetched = await this.#run(["fetch", "--quiet", "--no-tags", "--", this.url, `+refs/heads/${branch}:${ref}`]);
    if (fetched.stderr.includes("couldn't find remote ref")) return undefined;
    if (fetched.stderr.includes("mismatched algorithms") && !isFresh) {
      await this.create();
      return await this.fetch(branch, true);
    }
    check(fetched, `cannot reach ${this.url}`);
    return await this.#text(["rev-parse", ref]);
  }

  /** Whether history was rewritten between two tips. If it was not, the new one brought the old one with it. */
  async wasRewritten(old: string, tip: string): Promise<boolean> {
    return (await this.#run(["merge-base", "--is-ancestor", old, tip])).code !== 0;
  }

  /** Every file in a commit. */
  async list(commit: string): Promise<TreeFile[]> {
    return (await this.#text(["ls-tree", "-r", "-l", "-z", commit])).split("\0").filter(Boolean).map((line) => {
      const tab = line.indexOf("\t");
      const [mode, , blob, size] = line.slice(0, tab).split(/ +/);
      return { path: line.slice(tab + 1), blob: blob!, regular: mode!.startsWith("100"), size: Number(size) };
    });
  }

  /** The contents of listed files, in one run of git. */
  async read(files: TreeFile[]): Promise<Uint8Array[]> {
    if (files.length === 0) return [];
    const ran = await this.#run(["cat-file", "--batch"], files.map(({ blob }) => `${blob}\n`).join(""));
    const { stdout } = check(ran, "cannot read the clone");
    let at = 0;
    return files.map(({ size }) => {
      const start = stdout.indexOf(10, at) + 1;
      at = start + size + 1;
      return stdout.subarray(start, start + size);
    });
  }

  /** Commits changes on top of `base` and pushes that. False if someone else got there first. */
  async push(
    base: string | undefined,
    changes: Changes,
    branch: string,
    message: string,
    isFresh = false,
  ): Promise<boolean> {
    await this.#text(["read-tree", base ?? "--empty"]);
    const none = "0".repeat((await this.#text(["hash-object", "--stdin"])).length);
    let index = "";
    for (const [path, content] of Object.entries(changes)) {
      index += content === null
        ? `0 ${none}\t${path}\n`
        : `100644 ${await this.#text(["hash-object", "-w", "--stdin"], content)}\t${path}\n`;
    }
    await this.#text(["update-index", "--index-info"], index);
    const tree = await this.#text(["write-tree"]);
    if (base && tree === await this.#text(["rev-parse", `${base}^{tree}`])) return true;
    const commit = await this.#text([
      "commit-tree",
      "--no-gpg-sign",
      ...(base ? ["-p", base] : []),
      "-m",
      message,
      tree,
    ]);
    const pushed = await this.#run(["push", "--quiet", "--", this.url, `${commit}:refs/heads/${branch}`]);
    if (/fetch first|non-fast-forward|cannot lock ref|failed to update ref|incorrect old value/.test(pushed.stderr)) {
      return false;
    }
    // An empty remote doesn't tell an older git that it uses SHA-256.
    if (pushed.stderr.includes("hash algorithm") && !base && !isFresh) {
      remove(this.folder);
      const format = `--object-format=${none.length === 40 ? "sha256" : "sha1"}`;
      check(await git(["init", "--bare", "--quiet", "--template=", format, this.folder]), "cannot make the clone");
      return await this.push(base, changes, branch, message, true);
    }
    check(pushed, `the push to ${branch} was refused`);
    return true;
  }

  async #text(args: string[], input = ""): Promise<string> {
    return check(await this.#run(args, input), `git ${args[0]} failed in ${this.folder}`).text.trimEnd();
  }

  #run(args: string[], input = ""): Promise<Ran> {
    return git([`--git-dir=${this.folder}`, ...args], input);
  }
}

/** Where a pool's clone is kept. */
export function cloneFolder(home: string, tag: string): string {
  return `${home}/holdfast-pool${tag && `-${tag}`}.git`;
}

/** Runs the user's own git. */
async function git(args: string[], input = ""): Promise<Ran> {
  const program = findProgram("git", processEnvironment);
  if (!program) throw new Error("the pool needs git, which is not on PATH");
  return await run(program, [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    input,
    env: ENVIRONMENT,
    timeoutMs: LIMITS.gitSeconds * 1_000,
    maxBytes: 2 ** 28,
  });
}

/** Returns a run that succeeded. Throws otherwise, with `failure` to start the message. */
function check(ran: Ran, failure: string): Ran {
  if (ran.code === 0) return ran;
  throw new Error(`${failure}: ${clip(oneLine(redact(ran.stderr.replace(/\n\n[^]*/, ""))), 400)}`);
}
