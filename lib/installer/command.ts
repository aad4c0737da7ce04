import type { Host } from "../hosts/host.ts";
import type { Environment } from "../system/paths.ts";

/** The shell that a host runs commands in. */
export function shellOf(host: Host, os: Environment["os"]): "sh" | "powershell" {
  return os === "windows" ? host.setup.windowsShell : "sh";
}

/** The command to register. Users' settings hold it and Codex's trust covers it, so its form must not change. */
export function hookCommand(executable: string, host: Host, os: Environment["os"]): string {
  const call = `hook --host ${host.name}`;
  const { mustNotFail } = host.setup;
  if (shellOf(host, os) === "sh") {
    return `${quoteForSh(executable)} ${call}${mustNotFail ? " 2>/dev/null || true" : ""}`;
  }
  // PowerShell takes curly single quotes for straight ones.
  const run = `& '${executable.replace(/['‘’‚‛]/g, "$&$&")}' ${call}`;
  return mustNotFail ? `try { ${run} } catch {}; exit 0` : run;
}

/** One word for a POSIX shell. */
export function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

const OURS =
  /^(?:try \{ )?(?:& )?'(?:[^']|'\\''|'')*\/holdfast(?:\.exe)?' hook --host \w+(?: 2>\/dev\/null \|\| true| \} catch \{\}; exit 0)?$/;

/** Running holdfast as a hook: by a path, or by name with `hook` and then an option or the end of the command. */
const RUNS_US =
  /[\\/]holdfast(?:\.exe)?['"\\]*\s+hook\b|(?:^|[\s;&|('"])holdfast\s+hook(?:\s+--|\s*(?:$|[|;&>)]|2>))|^holdfast$/;

/** `ours`: we wrote it, for whichever path. `wrapped`: the user's own way of running our hook. */
export function ownerOf(command: string, executable: string): "ours" | "wrapped" | "other" {
  if (OURS.test(command)) return "ours";
  // What is merely printed isn't run, but `echo … | holdfast hook` is.
  const run = command.replace(/(^|[;&|]\s*)(?:echo|printf|logger)\s(?:"[^"]*"|'[^']*'|[^;&|])*/g, "$1").trim();
  return RUNS_US.test(run) || [executable, quoteForSh(executable)].includes(run) ? "wrapped" : "other";
}
