import { loadConfig } from "../config/load.ts";
import { messageOf } from "../errors.ts";
import type { HookEvent, Host } from "../hosts/host.ts";
import { hostNamed, HOSTS } from "../hosts/mod.ts";
import { HOOK_MS } from "../limits.ts";
import { type Outcome, route } from "../router.ts";
import { join } from "../session/join.ts";
import type { Session } from "../session/session.ts";
import { readUnread } from "../session/unread.ts";
import { openDatabase, StoreError } from "../store/database.ts";
import { loadSession, saveSession } from "../store/sessions.ts";
import { writeAll } from "../system/files.ts";
import { log } from "../system/log.ts";
import { dataFolder, type Environment } from "../system/paths.ts";
import { NESTED, startDetached } from "../system/self.ts";
import { hash } from "../text/hash.ts";
import { type Json, string } from "../text/json.ts";
import { readPayload } from "./payload.ts";

/** Answers one hook call from stdin on stdout. Never throws: whatever goes wrong is logged, and the session goes on. */
export async function runHook(args: string[], env: Environment): Promise<void> {
  let source = "hook";
  try {
    const named = option(args, "--event");
    const hostName = option(args, "--host");
    const payload = await readPayload() ?? (named ? {} : undefined);
    if (!payload || env.get(NESTED)) return;
    const host = hostName ? hostNamed(hostName) : HOSTS.find((host) => host.recognises(payload)) ?? HOSTS[0];
    const event = host.parse(payload, string(payload.hook_event_name) || named || "SessionStart");
    if (!event) return;
    source = event.name;
    await handle(host, event, payload, option(args, "--via"), env);
  } catch (error) {
    try {
      log(dataFolder(env), "error", source, messageOf(error));
    } catch { /* there is no home folder to log in */ }
  }
}

async function handle(host: Host, event: HookEvent, payload: Json, via: string, env: Environment): Promise<void> {
  const home = dataFolder(env);
  const now = Date.now();
  const { config, problems } = await loadConfig(home);
  if (event.kind === "start") { for (const problem of problems) log(home, "error", "config", problem); }
  const db = openDatabase(home, "hook");
  const unread = await unreadFor(host, event, loadSession(db, event.session, "", now), home);
  const spoke = event.prompt || unread?.sightings.some(({ entry }) => entry.type === "said");
  const listener = spoke ? await import("../session/listener.ts") : undefined;

  let outcome: Outcome | undefined;
  // The reply is printed before the commit: a hook killed in between leaves its block owed, not lost.
  const answer = () => {
    const session = loadSession(db, event.session, "", now);
    const context = event.agent ? loadSession(db, event.session, event.agent, now) : session;
    const place = join(db, session, host, env, event);
    if (!isTwin(context, event, via)) {
      outcome = route({ db, config, host, place, session, context, event, unread, listener, now });
      if (outcome.context) writeAll(Deno.stdout, host.reply(event, outcome, payload) + "\n");
    }
    if (context !== session && unread) saveSession(db, session, now);
    saveSession(db, context, now);
  };
  try {
    db.transaction(answer);
  } catch (error) {
    if (!(error instanceof StoreError) || outcome) throw error;
    // What can't be written can often still be read, and the block matters more than the bookkeeping.
    log(home, "error", event.name, error.message);
    db.readOnly = true;
    return answer();
  }
  const jobs = outcome?.jobs ?? [];
  if (jobs.length > 0) startDetached(home, ["background", "--host", host.name, ...jobs]);
  db.leave();
}

/** Reads the main transcript onward. Events inside a subagent leave the main session's state alone. */
async function unreadFor(host: Host, event: HookEvent, session: Session, home: string): ReturnType<typeof readUnread> {
  if (!event.session || (event.agent && event.kind !== "subagent")) return undefined;
  // The user is waiting at a prompt. The worker reads what is left.
  const share = event.kind === "beforeCompaction" || event.kind === "compacted" ? 1 : 0.5;
  try {
    return await readUnread(host, event.transcript, session, performance.now() + HOOK_MS.transcript * share);
  } catch (error) {
    log(home, "error", event.name, `cannot read the transcript: ${messageOf(error)}`);
  }
}

/** Registered both in settings and as a plugin, we are called twice for each event. The second call does nothing. */
function isTwin(context: Session, { name, source, prompt }: HookEvent, via: string): boolean {
  const digest = hash(`${name} ${source} ${prompt.length} ${prompt.slice(0, 100)}`);
  const last = context.lastCall;
  const twin = last?.digest === digest && last.via !== via;
  context.lastCall = twin ? null : { digest, via };
  return twin;
}

/** node:util's parser would add a third to a hook's time. */
function option(args: string[], name: string): string {
  const at = args.findIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return at < 0 ? "" : args[at] === name ? args[at + 1] ?? "" : args[at]!.slice(name.length + 1);
}
