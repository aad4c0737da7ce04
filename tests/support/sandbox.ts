// The benchmarks use this too, which is why it has types.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { namesIn, stat } from "../../lib/system/files.ts";
import { processEnvironment } from "../../lib/system/paths.ts";
import { findProgram } from "../../lib/system/process.ts";

/** The top of the checkout. */
export const ROOT = Deno.realPathSync(`${import.meta.dirname}/../..`);
/** The build under test. */
export const EXECUTABLE = Deno.realPathSync(Deno.env.get("HOLDFAST_BIN") ?? `${ROOT}/dist/holdfast`);

/** All that a sandbox's PATH holds, so that no test can reach a host CLI, Deno or Node that it didn't put there. */
const TOOLS =
  "sh bash env git cat cp mv rm mkdir mktemp chmod ls head tail sed grep cut tr sleep uname tar gzip curl " +
  "cksum sha256sum shasum id find xargs dirname basename true tee";

const HINDRANCE = /^holdfast: (no model can read|a model call failed|the daily cap|the rest of today)/;

interface Options extends Omit<Deno.CommandOptions, "env"> {
  /** Changes to the sandbox's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
}
type HookOptions = Options & { host?: string; flags?: string[] };

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
/** How often a text holds a part. */
export const times = (text: string, part: string) => text.split(part).length - 1;
/** A program on the developer's own PATH. */
export const onPath = (name: string) => findProgram(name, processEnvironment);

/** Polls until a check gives something, and returns that. */
export async function until<Value>(what: string, check: () => Value | Promise<Value>, ms = 60_000) {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}

/** A test that gets a sandbox of its own. */
export function test(name: string, body: (box: Sandbox) => unknown, { home = "home", ignore = false } = {}) {
  Deno.test({
    name,
    ignore,
    sanitizeOps: false,
    sanitizeResources: false,
    async fn() {
      await using box = new Sandbox(home);
      await body(box);
    },
  });
}

/** A scratch home, data folder and project, and an environment built from nothing. */
export class Sandbox {
  root: string;
  home: string;
  data: string;
  bin: string;
  project: string;
  installed: string;
  env: Record<string, string | undefined>;
  /** The lines in which hooks have told that no model reads a session. */
  hindrances: string[] = [];

  constructor(homeName = "home") {
    this.root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "holdfast-test-" }));
    this.home = this.folder(homeName);
    this.data = `${this.home}/data`;
    this.bin = this.folder("bin");
    this.project = this.folder("project");
    this.installed = `${this.home}/.local/bin/holdfast`;
    this.env = {
      HOME: this.home,
      HOLDFAST_HOME: this.data,
      PATH: this.bin,
      TMPDIR: this.folder("tmp"),
      // Shared, so that the self-unpacking build unpacks once and not for each test.
      XDG_CACHE_HOME: `${ROOT}/.cache/unpacked`,
      GIT_CONFIG_NOSYSTEM: "1",
      LANG: "C.UTF-8",
    };
    for (const tool of TOOLS.split(" ").filter(onPath)) this.link(tool, onPath(tool)!);
  }

  folder(name: string) {
    Deno.mkdirSync(`${this.root}/${name}`, { recursive: true });
    return `${this.root}/${name}`;
  }

  link(name: string, target: string) {
    Deno.symlinkSync(target, `${this.bin}/${name}`);
  }

  /** Writes a file, by an absolute path or one in the project, and returns its path. */
  write(path: string, content: string | Uint8Array, mode = 0o644) {
    const file = path.startsWith("/") ? path : `${this.project}/${path}`;
    Deno.mkdirSync(file.slice(0, file.lastIndexOf("/")), { recursive: true });
    Deno.writeFileSync(file, typeof content === "string" ? new TextEncoder().encode(content) : content, { mode });
    return file;
  }

  /** A file's text, byte order mark and all; undefined if there is none. */
  read(file: string) {
    return stat(file) && new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(file));
  }

  /** Puts a shell script on PATH. */
  script(name: string, body: string) {
    return this.write(`${this.bin}/${name}`, `#!/bin/sh\n${body}\n`, 0o755);
  }

  spawn(program: string, args: string[], { cwd = this.project, env = {}, ...rest }: Options = {}) {
    const all = Object.fromEntries(Object.entries({ ...this.env, ...env }).filter(([, value]) => value !== undefined));
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    return new Deno.Command(program, {
      args,
      cwd,
      env: all as Record<string, string>,
      clearEnv: true,
      ...pipes,
      ...rest,
    }).spawn();
  }

  async exec(program: string, args: string[], { input = "", ...options }: Options = {}) {
    const child = this.spawn(program, args, options);
    new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
  }

  run(args: string[], options?: Options) {
    return this.exec(EXECUTABLE, args, options);
  }

  /** Runs holdfast, which must succeed, and returns its stdout. */
  async ok(args: string[], options?: Options) {
    const { code, out, err } = await this.run(args, options);
    assert.equal(code, 0, `holdfast ${args.join(" ")}: ${err}${out}`);
    return out;
  }

  /** Runs holdfast, which must exit with `code` and say something that matches. */
  async fails(args: string[], code: number, pattern: RegExp, options?: Options) {
    const ran = await this.run(args, options);
    assert.equal(ran.code, code, `holdfast ${args.join(" ")}: ${ran.err}${ran.out}`);
    assert.match(ran.err + ran.out, pattern);
  }

  async json(args: string[], options?: Options) {
    return JSON.parse(await this.ok([...args, "--json"], options));
  }

  /** Adds a learning, and returns its id. */
  async add(text: string, ...flags: string[]) {
    return (await this.json(["add", text, ...flags])).id;
  }

  import(rows: object[], ...flags: string[]) {
    return this.json(["import", "-", ...flags], { input: rows.map((row) => JSON.stringify(row)).join("\n") });
  }

  async texts(args = ["list"], options?: Options) {
    return (await this.json(args, options)).map(({ text }: { text: string }) => text);
  }

  /** Calls the hook, which must exit 0 and keep off stderr. `context` is what the model would get. */
  async hook(event: string, fields = {}, { host = "claude", flags = [], ...options }: HookOptions = {}) {
    const [name, source] = event.split(":");
    const payload = { hook_event_name: name, source, session_id: "s1", cwd: this.project, ...fields };
    const { code, out, err } = await this.run(["hook", "--host", host, ...flags], {
      input: JSON.stringify(payload),
      ...options,
    });
    assert.deepEqual({ code, err }, { code: 0, err: "" });
    const reply = out.startsWith("{") ? JSON.parse(out) : undefined, given = reply?.hookSpecificOutput;
    // Most sandboxes have no model. Which hook is the first to know that is a race with the worker, so it is set apart.
    const lines: string[] = reply?.systemMessage?.split("\n") ?? [],
      rest = lines.filter((line) => !HINDRANCE.test(line));
    this.hindrances.push(...lines.filter((line) => !rest.includes(line)));
    if (rest.length > 0) reply.systemMessage = rest.join("\n");
    else if (lines.length > 0) delete reply.systemMessage;
    const isSilent = lines.length > 0 && rest.length === 0 && !given?.additionalContext && !given?.permissionDecision &&
      !reply.decision;
    return {
      out: isSilent ? "" : rest.length < lines.length ? `${JSON.stringify(reply)}\n` : out,
      reply: isSilent ? undefined : reply,
      context: given?.additionalContext ?? given?.llm_request?.messages[0].content ?? (reply ? "" : out),
    };
  }

  async context(event: string, fields?: object, options?: HookOptions) {
    return (await this.hook(event, fields, options)).context;
  }

  async git(cwd: string, ...args: string[]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "init.defaultBranch=main"];
    const { code, out, err } = await this.exec(onPath("git")!, [...identity, ...args], { cwd });
    assert.equal(code, 0, err);
    return out;
  }

  /** A git repository with one commit. */
  async repository(name: string, remote?: string) {
    const folder = this.folder(name);
    await this.git(folder, "init");
    await this.git(folder, "commit", "--allow-empty", "-m", name);
    if (remote) await this.git(folder, "remote", "add", "origin", remote);
    return folder;
  }

  sql(statement: string, ...values: (string | number)[]) {
    const db = new DatabaseSync(`${this.data}/holdfast.db`);
    try {
      db.exec("PRAGMA busy_timeout = 10000");
      return db.prepare(statement).all(...values).map((row) => ({ ...row }));
    } finally {
      db.close();
    }
  }

  /** The files under a folder whose bytes hold a text. */
  filesHolding(text: string, folder = this.data): string[] {
    return namesIn(folder).map((name) => `${folder}/${name}`).flatMap((path) =>
      stat(path)?.isDirectory ? this.filesHolding(text, path) : this.read(path)?.includes(text) ? [path] : []
    );
  }

  /** The ids of processes at work in the data folder: workers, and the model calls that they make. */
  async workers() {
    if (!stat("/proc/self")) {
      const { out } = await this.exec(onPath("lsof")!, ["-d", "cwd", "-Fpn"]);
      return out.split(/^p/m).filter((entry) => entry.includes(`\nn${this.data}`)).map((entry) => parseInt(entry));
    }
    return namesIn("/proc").filter((pid) => {
      try {
        return Deno.readLinkSync(`/proc/${pid}/cwd`).startsWith(this.data);
      } catch {
        return false;
      }
    }).map(Number);
  }

  /** Waits for background work to end. */
  settle() {
    return until("background work", async () => (await this.workers()).length === 0);
  }

  async [Symbol.asyncDispose]() {
    await this.settle();
    await until(
      "the sandbox to empty",
      () => Deno.remove(this.root, { recursive: true }).then(() => true, () => false),
    );
  }
}
