import { versionOf } from "../hosts/find.ts";
import type { Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { namesIn, readHead, writeAtomically } from "../system/files.ts";
import { awaitLock } from "../system/lock.ts";
import { type Environment, parent } from "../system/paths.ts";
import { applyEdit, type Before, type Edit, editJson, jsonOf, readSettings } from "../system/settings_file.ts";
import type { Empties } from "../text/jsonc.ts";
import { hookEntry } from "./command.ts";
import { stablePath } from "./executable.ts";
import { addHooks, eventsFor, findHandlers, removeHandlers } from "./hooks.ts";
import { editMcp } from "./mcp.ts";
import { OWN_MARK } from "../hosts/chat_command.ts";
import { object, tryParse } from "../text/json.ts";

/** The file that holds a host's hooks, or our plugin. */
export function settingsFileOf(host: Host, env: Environment): string {
  return `${host.profile(env)}/${host.setup.file}`;
}

/** Whether holdfast is, or was meant to be, in a host's settings. */
export function isRegistered(host: Host, env: Environment, home: string): boolean {
  const file = settingsFileOf(host, env);
  try {
    if (file in readReceipts(home)) return true;
    return "plugin" in host.setup ? isOwnFile(file) : findHandlers(jsonOf(readSettings(file))).length > 0;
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
): Promise<{ edits: Edit[]; events: string[] }> {
  const { setup } = host;
  const version = await versionOf(host, env);
  const events = "plugin" in setup ? [] : eventsFor(setup, version);
  const executable = stablePath(env);
  const file = settingsFileOf(host, env);
  const hooks = "plugin" in setup
    ? editOwnFile(file, setup.plugin(executable))
    : editJson(file, readSettings(file), readReceipts(home)[file], (json, empties) =>
      addHooks(json, empties, { setup, events, runs: hookEntry(executable, host.name, setup, env.os, version) }));
  if ("plugin" in setup && hooks.text !== setup.plugin(executable)) {
    throw new Error(`${file} is not one that holdfast wrote; give it another name`);
  }
  const edits = [hooks, ...commandEdits(host, env, true)];
  return { edits: withMcp ? andMcp(edits, host, env, home, executable) : edits, events };
}

/** Works out what taking our entries out of a host's files would change. */
export function planUninstall(host: Host, env: Environment, home: string): Edit[] {
  const { setup } = host;
  const file = settingsFileOf(host, env);
  // A file that never names us is none of our business, whatever state it is in.
  const namesUs = (file: string) => readSettings(file)?.includes("holdfast");
  const edits = commandEdits(host, env, false);
  if ("plugin" in setup || readSettings(file) === undefined) edits.unshift(editOwnFile(file, undefined));
  else if (namesUs(file)) {
    const remove = (json: string, empties: Empties) => removeHandlers(json, empties, setup, findHandlers(json));
    edits.unshift(editJson(file, readSettings(file), readReceipts(home)[file], remove));
  }
  return namesUs(setup.mcpFile(env)) ? andMcp(edits, host, env, home, undefined) : edits;
}

/** The edits that write the `/holdfast` command, or remove it. None if the user has one of that name. */
function commandEdits(host: Host, env: Environment, wanted: boolean): Edit[] {
  const edits = Object.entries(host.setup.chatCommand(stablePath(env)))
    .map(([name, text]) => editOwnFile(`${host.profile(env)}/${name}`, wanted ? text : undefined));
  return wanted && edits.some(({ file, old }) => old !== undefined && !isOwnFile(file)) ? [] : edits;
}

/** Makes an install's edits. Each receipt is written before its edit, so that a crash leaves no edit unrecorded. */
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
    if (edit.old !== edit.text) removeOwnFolder(edit.file);
    writeReceipt(home, edit.file, undefined);
  }
}

/** Keeps two installers from editing at once. */
export function lockInstaller(home: string): Disposable {
  return awaitLock(home, "install", 60_000);
}

/** Where hooks and servers share a file, both changes are one write. */
function andMcp(edits: Edit[], host: Host, env: Environment, home: string, executable: string | undefined): Edit[] {
  const file = host.setup.mcpFile(env);
  const hooks = edits.find((edit) => edit.file === file);
  const old = readSettings(file);
  const from = hooks ? { old: hooks.text, known: hooks.before } : { old, known: readReceipts(home)[file] };
  return [...edits.filter((edit) => edit !== hooks), {
    ...editMcp({ file, ...from }, host.setup, executable),
    old: hooks ? hooks.old : old,
  }];
}

/** Whether a file is there, and is one that we wrote. */
function isOwnFile(file: string): boolean {
  return readSettings(file)?.includes(OWN_MARK) ?? false;
}

/** The edit that writes a file of ours, or with no text removes it. A file of the user's by that name stays as it is. */
function editOwnFile(file: string, text: string | undefined): Edit {
  const old = readSettings(file);
  return { file, old, text: old === undefined || old.includes(OWN_MARK) ? text : old, before: { empties: {} } };
}

/** Removes the folder of our skill once this file's removal has emptied it. */
function removeOwnFolder(file: string): void {
  for (let folder = parent(file); /\/skills\/holdfast(?:\/\w+)?$/.test(folder); folder = parent(folder)) {
    try {
      if (namesIn(folder).length === 0) Deno.removeSync(folder);
    } catch { /* it was never made */ }
  }
}

/** The file that records which of the user's files we are in. Not the database: uninstalling must work without it. */
export function receiptsFile(home: string): string {
  return `${home}/installed.json`;
}

/** For each file that we have added to, what it was like before. */
export function readReceipts(home: string): Record<string, Before> {
  // An install by version 0.1 wrote `hollows` for `empties`, and must still be undone to the byte.
  const text = readHead(receiptsFile(home), LIMITS.settingsBytes).replaceAll('"hollows":', '"empties":');
  return object(tryParse(text)) as Record<string, Before>;
}

/** Records one file's receipt, or with undefined drops it. */
function writeReceipt(home: string, file: string, before: Before | undefined): void {
  const receipts = readReceipts(home);
  if (JSON.stringify(receipts[file]) === JSON.stringify(before)) return;
  writeAtomically(receiptsFile(home), JSON.stringify({ ...receipts, [file]: before }, null, 2) + "\n");
}
