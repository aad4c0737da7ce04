import { markStarted } from "../../store/state.ts";
import { messageOf } from "../../errors.ts";
import { versionOf } from "../../hosts/find.ts";
import type { HookSetup, Host, PluginSetup } from "../../hosts/host.ts";
import { stablePath } from "../executable.ts";
import { lineOf, shellOf } from "../command.ts";
import { eventsFor, findHandlers, matcherFor } from "../hooks.ts";
import { settingsFileOf } from "../install.ts";
import { remember } from "../../rules/learnings/remember.ts";
import { openDatabase } from "../../store/database.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { remove } from "../../system/files.ts";
import { readLog } from "../../system/log.ts";
import { type Environment, parent } from "../../system/paths.ts";
import { findProgram, run } from "../../system/process.ts";
import { jsonOf, readSettings } from "../../system/settings_file.ts";
import { parseDocument } from "../../text/jsonc.ts";
import { clip, count, oneLine } from "../../text/strings.ts";
import type { Diagnosis } from "./data.ts";

const REPAIR = "run `holdfast doctor --fix`";
const SAMPLE_LEARNING = "This sample learning shows that the hook works";

/** A way into holdfast, and how to run it as the host would. */
interface Entrance {
  /** Such as "the command of 7 hooks". */
  what: string;
  command: string;
  words: [string, ...string[]];
  isOurs: boolean;
}

/** Checks a host's settings or plugin, and runs each command registered there. */
export async function checkHost(host: Host, env: Environment): Promise<Diagnosis[]> {
  const obstacle = host.setup.obstacle?.(env);
  const checks = await ("plugin" in host.setup ? checkPlugin(host, host.setup, env) : checkHooks(host, host.setup, env))
    .catch((error): Diagnosis[] => [
      { name: host.title, status: "failed", detail: messageOf(error), fix: `correct the file, then ${REPAIR}` },
    ]);
  return [...(obstacle ? [{ name: host.title, status: "action", ...obstacle } as const] : []), ...checks];
}

/** One host after another: a hook waits only briefly for its payload, and setting up the next sample would hold that up. */
export async function checkHosts(hosts: Host[], env: Environment): Promise<Diagnosis[]> {
  const checks: Diagnosis[] = [];
  for (const host of hosts) checks.push(...await checkHost(host, env));
  return checks;
}

/** Whether a host's settings have any entry of holdfast's now. Nothing is run, so that entry may still not work. */
export function hasEntries(host: Host, env: Environment): boolean {
  try {
    const text = readSettings(settingsFileOf(host, env));
    return "plugin" in host.setup ? text !== undefined : findHandlers(jsonOf(text)).length > 0;
  } catch {
    return false;
  }
}

async function checkPlugin(host: Host, setup: PluginSetup, env: Environment): Promise<Diagnosis[]> {
  const file = settingsFileOf(host, env);
  const words: Entrance["words"] = [stablePath(env), "hook", "--host", host.name];
  if (readSettings(file) !== setup.plugin(words[0])) {
    return [{ name: host.title, status: "failed", detail: `${file} is missing, changed or out of date`, fix: REPAIR }];
  }
  return [
    await checkCommand(host, env, { what: "the plugin's command", command: words.join(" "), words, isOurs: true }),
  ];
}

async function checkHooks(host: Host, setup: HookSetup, env: Environment): Promise<Diagnosis[]> {
  const name = host.title;
  const file = settingsFileOf(host, env);
  const checks: Diagnosis[] = [];
  const json = jsonOf(readSettings(file));
  let document;
  try {
    document = parseDocument(json);
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
  const found = findHandlers(json);
  const version = await versionOf(host, env);
  const events = eventsFor(setup, version);
  const add = (status: Diagnosis["status"], detail: string, fix: string) => checks.push({ name, status, detail, fix });

  if (document.looseLine && !setup.allowsComments) {
    add(
      "action",
      `${file} has a comment or trailing comma on line ${document.looseLine}`,
      `remove it: ${name} ignores such a file, and runs no hook in it`,
    );
  }
  const disabled = setup.disabledBy?.(document.value);
  if (disabled) add("action", `${disabled} in ${file} turns the hooks off`, "remove that setting");
  const missing = events.filter((event) => !found.some((handler) => handler.event === event));
  if (missing.length > 0) add("failed", `no hook for ${missing.join(", ")} in ${file}`, REPAIR);
  const unknown = found.filter(({ event, owner }) => version && owner === "ours" && !events.includes(event));
  if (unknown.length > 0) {
    add("failed", `version ${version} does not know ${unknown[0]!.event}, and then runs no hook`, REPAIR);
  }
  for (
    const { event, matcher } of found.filter(({ event, matcher }) =>
      !["", "*", ".*", matcherFor(setup, event)].includes(matcher)
    )
  ) {
    add("warning", `${event} runs holdfast only for "${matcher}"`, `remove that matcher from ${file}`);
  }
  const unapproved = found.filter(({ event, group, handler }) =>
    setup.approval?.given(host.profile(env), event, group, handler) === false
  );
  if (unapproved.length > 0) {
    add("action", `${count(unapproved.length, "hook")} not yet trusted`, setup.approval!.advice);
  }

  const [shell, flag] = shellOf(setup, env.os) === "sh" ? [posixShell(env), "-c"] : ["powershell", "-Command"];
  for (const [command, handlers] of Map.groupBy(found, lineOf)) {
    const what = `the command of ${count(handlers.length, "hook")}`;
    const { owner, command: program, args } = handlers[0]!;
    const words: Entrance["words"] = args ? [program, ...args] : [shell, flag, command];
    checks.push(await checkCommand(host, env, { what, command, words, isOurs: owner === "ours" }));
  }
  return checks;
}

async function checkCommand(
  host: Host,
  env: Environment,
  { what, command, words, isOurs }: Entrance,
): Promise<Diagnosis> {
  const name = host.title;
  const scratch = Deno.makeTempDirSync({ prefix: "holdfast-doctor-" });
  const failure = (status: Diagnosis["status"], problem: string): Diagnosis => ({
    name,
    status,
    detail: `\`${command}\` ${clip(oneLine(problem), 300)}`,
    fix: isOurs ? REPAIR : `this command is your own; correct it in ${settingsFileOf(host, env)}`,
  });
  try {
    {
      using db = openDatabase(scratch, "write");
      remember(db, { text: SAMPLE_LEARNING, scope: GLOBAL, origin: "user", checkout: "" }, Date.now());
      markStarted(db, ["backup", "curate"], Date.now());
    }
    const ran = await run(words[0], words.slice(1), {
      input: JSON.stringify({ ...host.setup.sample, session_id: "doctor", cwd: scratch }),
      cwd: scratch,
      env: { HOLDFAST_HOME: scratch },
      timeoutMs: 20_000,
    });
    if (ran.code !== 0) return failure(isOurs ? "failed" : "action", `exited with ${ran.code}: ${ran.stderr}`);
    if (!ran.text.includes(SAMPLE_LEARNING)) {
      return failure(
        isOurs ? "failed" : "warning",
        `gave no block: ${readLog(scratch).at(-1)?.message ?? "is the executable gone?"}`,
      );
    }
    return { name, status: "ok", detail: `${what} answers a sample payload` };
  } catch (error) {
    return failure("failed", messageOf(error));
  } finally {
    remove(scratch);
  }
}

/** Git for Windows brings the shell that hosts use there, and keeps it off PATH. */
function posixShell(env: Environment): string {
  const git = env.os === "windows" && findProgram("git", env);
  return findProgram("sh", env) ?? (git ? `${parent(parent(git))}/bin/sh.exe` : "/bin/sh");
}
