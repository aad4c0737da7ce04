import { versionOf } from "../hosts/find.ts";
import type { Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { readHead } from "../system/files.ts";
import { awaitLock } from "../system/lock.ts";
import type { Environment } from "../system/paths.ts";
import { applyEdit, type Edit, editJson, jsonOf, readSettings } from "../system/settings_file.ts";
import { hookCommand } from "./command.ts";
import { stablePath } from "./executable.ts";
import { addHooks, eventsFor, findHandlers, removeHandlers } from "./hooks.ts";
import { editMcp } from "./mcp.ts";
import { readReceipts, writeReceipt } from "./receipts.ts";

/** The file that holds a host's hooks. */
export function settingsFileOf(host: Host, env: Environment): string {
  return `${host.profile(env)}/${host.setup.file}`;
}

/** Whether holdfast is, or was meant to be, in a host's settings. */
export function isRegistered(host: Host, env: Environment, home: string): boolean {
  const file = settingsFileOf(host, env);
  try {
    return file in readReceipts(home) || findHandlers(jsonOf(readSettings(file))).length > 0;
  } catch {
    return readHead(file, LIMITS.settingsBytes).includes("holdfast");
  }
}

/** Works out what registering with a host would change. Throws, having changed nothing, if a file can't be edited. */
export async function planInstall(
  host: Host,
  env: Environment,
  home: string,
  withMcp: boolean,
): Promise<{ edits: Edit[]; events: string[]; version: string | undefined }> {
  const version = await versionOf(host, env);
  const events = eventsFor(host, version);
  const executable = stablePath(env);
  const command = hookCommand(executable, host, env.os);
  const file = settingsFileOf(host, env);
  const hooks = editJson(
    file,
    readSettings(file),
    readReceipts(home)[file],
    (json, empties) => addHooks(json, empties, { host, events, command }),
  );
  return { edits: withMcp ? andMcp(hooks, host.setup.mcpFile(env), home, executable) : [hooks], events, version };
}

/** Works out what taking our entries out of a host's files would change. */
export function planUninstall(host: Host, env: Environment, home: string): Edit[] {
  const file = settingsFileOf(host, env);
  const mcpFile = host.setup.mcpFile(env);
  const old = readSettings(file);
  // A file that never names us is none of our business, whatever state it is in.
  if (!old?.includes("holdfast") && !readSettings(mcpFile)?.includes("holdfast")) return [];
  const hooks = editJson(
    file,
    old,
    readReceipts(home)[file],
    (json, empties) => removeHandlers(json, empties, host, findHandlers(json)),
  );
  return readSettings(mcpFile)?.includes("holdfast") ? andMcp(hooks, mcpFile, home, undefined) : [hooks];
}

/** Makes an install's edits. Each receipt goes first: without its edit it is harmless. */
export function applyInstall(edits: Edit[], home: string): void {
  for (const edit of edits) {
    writeReceipt(home, edit.file, edit.before);
    applyEdit(edit);
  }
}

/** Makes an uninstall's edits. */
export function applyUninstall(edits: Edit[], home: string): void {
  for (const edit of edits) {
    applyEdit(edit);
    writeReceipt(home, edit.file, undefined);
  }
}

/** Keeps two installers from editing at once. */
export function lockInstaller(home: string): Disposable {
  return awaitLock(home, "install", 60_000);
}

/** Where hooks and servers share a file, both changes are one write. */
function andMcp(hooks: Edit, file: string, home: string, executable: string | undefined): Edit[] {
  if (file === hooks.file) return [{ ...editMcp(file, hooks.text, hooks.before, executable), old: hooks.old }];
  return [hooks, editMcp(file, readSettings(file), readReceipts(home)[file], executable)];
}
