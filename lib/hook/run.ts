import { loadConfig } from "../config/load.ts";
import type { Config } from "../config/settings.ts";
import { messageOf } from "../errors.ts";
import { followFiles } from "../exchange/changes.ts";
import type { HookEvent, Host } from "../hosts/host.ts";
import { hostNamed, HOSTS } from "../hosts/mod.ts";
import { HOOK_MS } from "../limits.ts";
import { noteRoute, routeAt } from "../background/model/route.ts";
import { type Loaded, type Outcome, route } from "../router.ts";
import { catchUp, isUnreadable } from "../session/catch_up.ts";
import { type Context, contextOf } from "../session/context.ts";
import { enter, type Entered } from "./enter.ts";
import { join } from "../session/join.ts";
import type { Arrival } from "./move.ts";
import { readUnread, type Unread } from "../session/unread.ts";
import { openDatabase, StoreError } from "../store/database.ts";
import { projectAt, recordProject, unresolvedClones, updateClones } from "../store/projects.ts";
import { Session } from "../store/sessions.ts";
import { writeAll } from "../system/files.ts";
import { log } from "../system/log.ts";
import { dataFolder, type Environment, userHome } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { NESTED, startDetached } from "../system/self.ts";
import { hash } from "../text/hash.ts";
import { type Json, string } from "../text/json.ts";
import { readPayload } from "./payload.ts";

/** A tool call reads this much of the transcript again and again, rather than take the lock to store it. */
const UNSAVED_BYTES = 192 * 1024;

/** The events before which imported learnings are brought up to date with their files. */
const FOLLOWS_FILES: HookEvent["kind"][] = ["start", "prompt", "compacted", "subagent"];

/** A payload that names no event is a start only if it has nothing but these, as one written by hand does. */
const BARE_KEYS = ["session_id", "cwd", "source", "transcript_path"];

/** Answers one hook call from stdin on stdout. Never throws: whatever goes wrong is logged, and the session goes on. */
export async function runHook(args: string[], env: Environment): Promise<void> {
  let source = "hook";
  try {
    const named = option(args, "--event");
    const hostName = option(args, "--host");
    const payload = await readPayload() ?? (named ? {} : undefined);
    if (!payload || env.get(NESTED)) return;
    const host = hostName ? hostNamed(hostName) : HOSTS.find((host) => host.recognises(payload)) ?? HOSTS[0];
    if (HOSTS.some((other) => other.runsHooksOf === host.name && other.recognises(payload))) return;
    if (host.disowns?.(payload)) return;
    const isBare = Object.keys(payload).every((key) => BARE_KEYS.includes(key));
    const event = host.parse(payload, string(payload.hook_event_name) || named || (isBare ? "SessionStart" : ""), env);
    if (!event) return;
    source = event.name;
    await handle(host, event, payload, option(args, "--via"), env);
  } catch (error) {
    try {
      log(dataFolder(env), "error", source, messageOf(error));
    } catch { /* there is no home folder to log in */ }
  }
}

async function handle(host: Host, given: HookEvent, payload: Json, via: string, env: Environment): Promise<void> {
  const home = dataFolder(env);
  const now = Date.now();
  const { config, ...settings } = await loadConfig(home);
  const isStart = given.kind === "start";
  for (const problem of isStart ? settings.problems : []) log(home, "error", "config", problem);
  const db = openDatabase(home, "hook");
  const entered = enterEvenIfLocked({ db, host, env, event: given, now }, home);
  if (!entered) return;
  const { place, visited } = entered, event = { ...given, session: entered.id };
  const remarks = isStart ? settings.problems.map((problem) => `holdfast: ${problem}`) : [];
  const known = new Session(db, event.session);
  const unread = entered.unstored ? undefined : unreadFor(host, event, known, home);
  const loaded = await load(event, config, unread);
  const leftOver = FOLLOWS_FILES.includes(event.kind) ? await follow(known, place, home, isStart) : [];
  const way = routeAt({ host, env, event, payload }, known);
  let remembers = !db.readOnly;

  const decide = (): { session: Session; outcome?: Outcome } => {
    const session = new Session(db, event.session);
    const project = join(session, host, env, place, now);
    const entries = (unread && catchUp(session, unread, now)) ?? [];
    if (unread && !db.readOnly && isUnreadable(session, unread)) {
      log(
        home,
        "error",
        "transcript",
        `found no message of the user's in ${event.transcript}, which has turns; ${host.title} may have changed its format`,
      );
    }
    const context = contextOf(session, event.agent);
    if (isTwin(context, event, via)) return { session };
    session.about.updated = now;
    if (way) noteRoute(session, way);
    const read = {
      entries,
      hasTranscript: unread !== undefined,
      readAgain: Boolean(unread?.afresh && unread.after.cursor),
    };
    const call = { db, config, host, place, project, session, context, event, now, remembers, userHome: userHome(env) };
    return { session, outcome: route({ ...call, ...read, ...loaded, remarks, visited }) };
  };
  const print = (outcome: Outcome | undefined) => {
    if (outcome && !isSilent(outcome)) writeAll(Deno.stdout, host.reply(event, outcome, payload) + "\n");
  };

  // Tool calls are many, and most get no answer. Those take no lock.
  const unwritable = db.readOnly;
  if (event.kind === "tool") {
    db.readOnly = true;
    const { outcome } = decide();
    const idle = !outcome || (isSilent(outcome) && !outcome.changed && !entered.leftDue);
    if (idle && (unread?.bytes ?? 0) < UNSAVED_BYTES) return;
    if (idle) db.waitForLock(0);
    db.readOnly = unwritable;
  }
  let done: Outcome | undefined;
  try {
    db.transaction(() => {
      const { session, outcome } = decide();
      // The reply is printed before the commit: a hook killed in between leaves its block owed, not lost.
      print(done = outcome);
      if (!unwritable) session.save();
    });
  } catch (error) {
    if (!(error instanceof StoreError) || done) throw error;
    // What can't be written can often still be read, and the block matters more than the bookkeeping.
    log(home, "error", event.name, error.message);
    [db.readOnly, remembers] = [true, false];
    return print(decide().outcome);
  }
  const jobs = [...new Set([...(entered.leftDue ? ["learn"] : []), ...leftOver, ...done?.jobs ?? []])];
  if (jobs.length > 0) startDetached(home, ["background", "--host", host.name, ...jobs]);
  db.leave();
}

/** Where a move can't be stored, the call goes on without writing, so that guards still hold and the block still comes. */
function enterEvenIfLocked(arrival: Arrival, home: string): Entered | undefined {
  try {
    return enter(arrival);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    log(home, "error", arrival.event.name, error.message);
    arrival.db.readOnly = true;
    return enter(arrival);
  }
}

function isSilent({ context, notice }: Outcome): boolean {
  return !context && !notice;
}

async function load(event: HookEvent, config: Config, unread: Unread | undefined): Promise<Loaded> {
  const replies = (unread?.entries ?? []).flatMap((entry) => entry.type === "reply" ? entry.text : []);
  if (event.kind === "turnEnd") replies.push(event.reply);
  const isAddressed = config["learn.fromAgent"] && replies.some((reply) => reply.includes("holdfast:"));
  const isChecked = event.kind === "tool" && event.call.kind !== "read";
  const prepares = config["guard.enabled"] && (event.kind === "prompt" || event.kind === "start");
  return {
    ...(isAddressed &&
      {
        agent: {
          ...await import("../rules/learnings/from_agent.ts"),
          ...await import("../rules/learnings/closing_lines.ts"),
        },
      }),
    ...(isChecked && { tool: { ...await import("../guard/call.ts"), ...await import("../guard/check.ts") } }),
    ...(event.kind === "prompt" && event.text && { prompt: await import("../recall/prompt.ts") }),
    ...(prepares && { guards: await import("../guard/prepare.ts") }),
  };
}

/** The block matters more than its being up to date. */
async function follow({ db, about }: Session, place: Place, home: string, isStart: boolean): Promise<string[]> {
  const jobs: string[] = [];
  try {
    if (!db.readOnly) recordProject(db, place);
    if (isStart && !db.readOnly) updateClones(db, about.scope || projectAt(db, place).scope);
    if (unresolvedClones(db).length > 0) jobs.push("clones");
    const scope = about.checkout === place.path ? about.scope : projectAt(db, place).scope;
    if (await followFiles(db, scope, place.root, true)) jobs.push(`follow:${place.root}`);
  } catch (error) {
    log(home, "error", "import", `cannot follow a changed file: ${messageOf(error)}`);
  }
  return jobs;
}

/** Reads the main transcript onward. A subagent's own events leave it alone, unless they need the user's latest words. */
function unreadFor(host: Host, event: HookEvent, session: Session, home: string): Unread | undefined {
  if (!event.session || (event.agent && event.kind !== "subagent" && event.kind !== "tool")) return undefined;
  try {
    return readUnread(host, event.transcript, session, performance.now() + HOOK_MS.transcript);
  } catch (error) {
    log(home, "error", event.name, `cannot read the transcript: ${messageOf(error)}`);
  }
}

/** Registered both in settings and as a plugin, we are called twice for each event. The second call does nothing. */
function isTwin(context: Context, event: HookEvent, via: string): boolean {
  const about = event.kind === "prompt" ? event.text : event.kind === "tool" ? JSON.stringify(event.call) : "";
  const digest = hash(`${event.label} ${about.length} ${about.slice(0, 100)}`);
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
