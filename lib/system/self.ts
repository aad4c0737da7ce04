import { realPath } from "./files.ts";
import { type Environment, processEnvironment, systemProgram } from "./paths.ts";

/** Set for the model calls that we make, so that any hook they fire does nothing. */
export const NESTED = "HOLDFAST_NESTED";

/** The single file that is running, or undefined when run from source. */
export function ownExecutable(): string | undefined {
  // In the self-unpacking build the process is Deno, and the shell header names the file.
  const path = Deno.build.standalone ? Deno.execPath() : Deno.env.get("HOLDFAST_PACKED");
  return path ? realPath(path) : undefined;
}

/** The words that start this very holdfast. */
export function ownCommand(): [string, ...string[]] {
  const executable = ownExecutable();
  return executable ? [executable] : [Deno.execPath(), "run", "--allow-all", Deno.mainModule];
}

/** Starts another holdfast that outlives this one and shares no pipe with it. */
export function startDetached(home: string, args: string[]): void {
  const [program, ...rest] = withoutWindow([...ownCommand(), ...args], processEnvironment);
  new Deno.Command(program!, {
    args: rest,
    cwd: home,
    env: { HOLDFAST_HOME: home },
    stdin: "null",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn().unref();
}

/** On Windows a detached process has no console, so each of its children would open one. This gives it one unseen. */
export function withoutWindow(command: string[], env: Environment): string[] {
  return env.os === "windows" ? [systemProgram(env, "conhost"), "--headless", ...command] : command;
}
