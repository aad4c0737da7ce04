import { LIMITS } from "../limits.ts";
import { stat } from "./files.ts";
import { type Environment, processEnvironment, slashed, systemProgram } from "./paths.ts";

/** How to run another program. */
export interface RunOptions {
  timeoutMs: number;
  cwd?: string;
  input?: string;
  /** Changes to our own environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /** The most output to accept on each stream. */
  maxBytes?: number;
  /** Takes stdout as it comes, in place of the result, and with no limit. */
  output?: WritableStream<Uint8Array<ArrayBuffer>> | undefined;
}

/** What a program that ended by itself left behind. */
export interface Ran {
  code: number;
  stdout: Uint8Array;
  text: string;
  stderr: string;
}

/** Removes the variables that git sets for its own hooks, which would point another git at that repository. */
export const OUTSIDE_REPOSITORY: Record<string, undefined> = Object.fromEntries(
  ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE"]
    .map((name) => [`GIT_${name}`, undefined]),
);

/** The first program of that name on PATH. Relative entries are skipped: they would run a repository's files. */
export function findProgram(name: string, env: Environment): string | undefined {
  const windows = env.os === "windows";
  return (env.get("PATH") ?? "").split(windows ? ";" : ":")
    .filter((folder) => windows ? /^([a-z]:|\\\\)/i.test(folder) : folder.startsWith("/"))
    .flatMap((folder) => (windows ? [".exe", ".cmd"] : [""]).map((end) => `${slashed(folder, env.os)}/${name}${end}`))
    .find((path) => {
      const info = stat(path);
      return info?.isFile && (windows || ((info.mode ?? 0) & 0o111) !== 0);
    });
}

/**
 * Runs a program with no terminal, in a process group of its own that is gone when this returns or we are stopped.
 * Throws if it can't start, outlasts its time or prints too much.
 */
export async function run(program: string, args: string[], options: RunOptions): Promise<Ran> {
  const env = Object.entries({ ...Deno.env.toObject(), ...options.env }).filter(([, value]) => value !== undefined);
  const child = new Deno.Command(program, {
    args,
    ...(options.cwd && { cwd: options.cwd }),
    env: Object.fromEntries(env) as Record<string, string>,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
    detached: Deno.build.os !== "windows",
  }).spawn();
  let running = true;
  const status = child.status.finally(() => running = false);
  // Windows has no process groups, and soon gives the id of a process that has ended to another.
  const end = () => (running || Deno.build.os !== "windows") && endTree(child.pid, processEnvironment);
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  const stop = () => Deno.exit(130);
  for (const signal of signals) Deno.addSignalListener(signal, stop);
  addEventListener("unload", end);
  const timeout = Promise.withResolvers<never>();
  const late = new Error(`${program} did not finish within ${options.timeoutMs / 1000} s`);
  const timer = setTimeout(() => timeout.reject(late), options.timeoutMs);
  try {
    // A program may exit without reading its input, which its exit code reports better than a broken pipe.
    new Blob([options.input ?? ""]).stream().pipeTo(child.stdin).catch(() => {});
    const max = options.maxBytes ?? LIMITS.modelReplyBytes;
    const printed = options.output
      ? child.stdout.pipeTo(options.output).then(() => new Uint8Array())
      : collect(child.stdout, max);
    const [{ code }, stdout, stderr] = await Promise.race([
      // Whatever the program left running would hold its pipes open.
      Promise.all([status.finally(end), printed, collect(child.stderr, max)]),
      timeout.promise,
    ]);
    return { code, stdout, text: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  } finally {
    end();
    clearTimeout(timer);
    removeEventListener("unload", end);
    for (const signal of signals) Deno.removeSignalListener(signal, stop);
  }
}

/** What a program prints; empty if it is missing or fails. */
export async function outputOf(program: string | undefined, args: string[], options: RunOptions): Promise<string> {
  const ran = program ? await run(program, args, options).catch(() => undefined) : undefined;
  return ran?.code === 0 ? ran.text.trim() : "";
}

/** Ends a process that `run` started, with all that it started. */
export function endTree(pid: number, env: Environment): void {
  try {
    if (env.os !== "windows") Deno.kill(-pid, "SIGKILL");
    else new Deno.Command(systemProgram(env, "taskkill"), { args: ["/PID", String(pid), "/T", "/F"] }).outputSync();
  } catch { /* already gone */ }
}

/** All of a stream. Throws as soon as it passes `maxBytes`. */
export async function collect(stream: ReadableStream<Uint8Array<ArrayBuffer>>, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`the data is over the limit of ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return await new Blob(chunks).bytes();
}
