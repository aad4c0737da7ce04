// One hook call, from top to bottom: parse the payload, load the state, decide, store, print.
import { routeAt } from "../background/model/route.ts";
import { loadConfig } from "../config/load.ts";
import { messageOf } from "../errors.ts";
import { followFiles } from "../exchange/changes.ts";
import { callerOf } from "../hosts/callers.ts";
import type { EventKind, HookEvent, Host } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import { repositoryAt } from "../repository/current.ts";
import { decide, handlerOf } from "../router.ts";
import { apply } from "../rules/apply.ts";
import { Session } from "../session/session.ts";
import { notYetWritten, readUnread, type Unread } from "../session/unread.ts";
import { type Database, openDatabase, StoreError } from "../store/database.ts";
import { unresolvedClones, updateClones } from "../store/projects.ts";
import { writeAll } from "../system/files.ts";
import { log } from "../system/log.ts";
import { dataFolder, type Environment } from "../system/paths.ts";
import { NESTED, startDetached } from "../system/self.ts";
import { type Json, string } from "../text/json.ts";
import { enter, type Entered } from "./enter.ts";
import { readPayload } from "./payload.ts";
import { SILENCE, type State } from "./state.ts";

/** The events before which imported learnings are brought up to date with their files. */
const FOLLOWS_FILES: EventKind[] = ["start", "prompt", "compacted", "subagent"];

/** A payload that names no event is a start only if it has nothing but these, as one written by hand does. */
const BARE_KEYS = ["session_id", "cwd", "source", "transcript_path"];

/** One call, as the host made it. */
interface Request {
  host: Host;
  event: HookEvent;
  payload: Json;
  via: string;
  env: Environment;
}

/** Answers one hook call from stdin on stdout. Never throws: whatever goes wrong is logged, and the session goes on. */
export async function runHook(args: string[], env: Environment): Promise<void> {
  let source = "hook";
  try {
    const request = await parse(args, env);
    if (!request) return;
    source = request.event.name;
    await answer(request);
  } catch (error) {
    try {
      log(dataFolder(env), "error", source, messageOf(error));
    } catch { /* there is no home folder to log in */ }
  }
}

/** Nothing for a caller or an event that holdfast has no use for. */
async function parse(args: string[], env: Environment): Promise<Request | undefined> {
  const named = option(args, "--event");
  const payload = await readPayload() ?? (named ? {} : undefined);
  const host = payload && !env.get(NESTED) && await callerOf(payload, option(args, "--host"));
  if (!host) return undefined;
  const isBare = Object.keys(payload).every((key) => BARE_KEYS.includes(key));
  const event = host.parse(payload, string(payload.hook_event_name) || named || (isBare ? "SessionStart" : ""), env);
  return event && { host, event, payload, via: option(args, "--via"), env };
}

async function answer(request: Request): Promise<void> {
  const { host, payload, env } = request, home = dataFolder(env), now = Date.now();
  const { config, ...settings } = await loadConfig(home);
  const mistakes = request.event.kind === "start" ? settings.problems : [];
  for (const mistake of mistakes) log(home, "error", "config", mistake);
  const db = openDatabase(home, "hook");

  /** What can't be written can often still be read, and the answer matters more than the bookkeeping. */
  const tryWriting = <Result>(write: () => Result): Result | undefined => {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      log(home, "error", request.event.name, error.message);
      db.rollBack();
      db.waitForLock(0);
    }
  };

  const entered = enter({ db, host, env, event: request.event, now }, tryWriting);
  if (!entered) return;
  const event = { ...request.event, session: entered.id };
  const leftOver = FOLLOWS_FILES.includes(event.kind) ? await follow(db, event, entered, home) : [];
  const state = {
    db,
    config,
    host,
    env,
    now,
    via: request.via,
    ...await load(db, { ...request, event }, entered, home, now),
  };

  // A tool call seldom has anything that must be stored, so it doesn't wait long for the lock.
  const isLocked = event.kind === "tool" ? db.tryToBegin(HOOK_MS.toolLock) : tryWriting(() => db.begin());
  const { reply, effects, problems, jobs } = await decide(state, event);
  // Without the lock, writing the session's rows could undo another hook's changes. A stop only adds a row of its own.
  const lines = tryWriting(() => apply(db, isLocked ? effects : effects.filter(({ kind }) => kind === "stop")));

  // What is stopped once would be stopped for ever if its stop weren't stored.
  const given = reply.once && !lines ? SILENCE : reply;
  const notice = [given.notice, ...lines ?? [], ...mistakes.map((mistake) => `holdfast: ${mistake}`)].filter(Boolean)
    .join("\n");
  if (given.context || given.question || notice) {
    writeAll(Deno.stdout, `${host.reply(event, { ...given, notice }, payload)}\n`);
  }
  // The commit comes after the reply: a hook that is killed in between leaves its block owed, and not lost.
  db.commit();
  if (!isLocked || !lines) return;
  for (const { source, message } of problems) log(home, "error", source, message);
  const due = [...new Set([...entered.jobs, ...leftOver, ...jobs])];
  if (due.length > 0) startDetached(home, ["background", "--host", host.name, ...due]);
  db.leave();
}

/** Brings a project up to date with its other clones and its imported files. Returns the jobs that are left to the worker. */
async function follow(db: Database, event: HookEvent, { place, scope }: Entered, home: string): Promise<string[]> {
  try {
    if (event.kind === "start") updateClones(db, scope);
    const isLeft = await followFiles(db, scope, place.root, true);
    return [...unresolvedClones(db).length > 0 ? ["clones"] : [], ...isLeft ? [`follow:${place.root}`] : []];
  } catch (error) {
    // The block matters more than its being up to date.
    log(home, "error", "import", `cannot bring the project and its imported files up to date: ${messageOf(error)}`);
    return [];
  }
}

/** The part of the state that takes time to get, and so is got before the lock is taken. */
async function load(
  db: Database,
  request: Request,
  entered: Entered,
  home: string,
  now: number,
): Promise<Pick<State, "place" | "visited" | "repository" | "unread" | "route" | "handle" | "closingLines">> {
  const { event } = request, { place, visited } = entered, session = new Session(db, event.session);
  const unread = entered.ownsTranscript ? unreadFor(request, session, home) : undefined;
  const isAddressed = (event.kind === "turnEnd" && event.reply.includes("holdfast:")) ||
    unread?.entries.some((entry) => entry.type === "reply" && entry.text.includes("holdfast:"));
  const closing = isAddressed ? await import("../rules/learnings/closing_lines.ts") : undefined;
  const route = routeAt(request, session);
  const triesAgain = event.kind === "start" || event.kind === "prompt";
  const repository = await repositoryAt(db, place.root, entered.scope, { now, triesAgain });
  const handle = await handlerOf(event);
  return { place, visited, repository, unread, route, handle, closingLines: closing?.closingLines };
}

/** Reads the main transcript onward. A subagent's own events leave it alone, unless they need the user's latest words. */
function unreadFor({ host, event }: Request, session: Session, home: string): Unread | undefined {
  if (!event.session || (event.agent && event.kind !== "subagent" && event.kind !== "tool")) return undefined;
  try {
    const unread = readUnread(host, event.transcript, session, performance.now() + HOOK_MS.transcript);
    // After a short session's last hook, a command must still find the rows that come late.
    return unread ?? (event.kind === "turnEnd" ? notYetWritten(event.transcript, session) : undefined);
  } catch (error) {
    log(home, "error", event.name, `cannot read the transcript: ${messageOf(error)}`);
  }
}

/** node:util's parser would add a third to a hook's time. */
function option(args: string[], name: string): string {
  const at = args.findIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return at < 0 ? "" : args[at] === name ? args[at + 1] ?? "" : args[at]!.slice(name.length + 1);
}
