import { stat } from "../system/files.ts";
import { type Environment, userHome } from "../system/paths.ts";
import { findProgram, outputOf } from "../system/process.ts";
import type { Host } from "./host.ts";

/** A host's own CLI: on PATH, else where its installer puts it. */
export function cliOf(host: Host, env: Environment): string | undefined {
  return findProgram(host.name, env) ??
    [`${userHome(env)}/.local/bin/${host.name}`, `${host.profile(env)}/local/${host.name}`].find((path) =>
      stat(path)?.isFile
    );
}

/** Whether the user has this host. */
export function isPresent(host: Host, env: Environment): boolean {
  return stat(host.profile(env)) !== undefined || cliOf(host, env) !== undefined;
}

/** The installed version of a host whose events depend on it, if it can be had. */
export async function versionOf(host: Host, env: Environment): Promise<string | undefined> {
  if (!("events" in host.setup && host.setup.events.some(({ since }) => since))) return undefined;
  return /\d+\.\d+\.\d+/.exec(await outputOf(cliOf(host, env), ["--version"], { timeoutMs: 15_000 }))?.[0];
}
