// The decision at a tool call.
import type { Answer, EventOf } from "../hosts/host.ts";
import type { HookCall } from "../hook/delivery.ts";
import { withoutHidden } from "../session/hidden.ts";
import { MESSAGES } from "../session/messages.ts";
import { latestCompaction } from "../store/compactions.ts";
import { projectAt } from "../store/projects.ts";
import { Session } from "../store/sessions.ts";
import { recordStop, wasStopped } from "../store/stops.ts";
import { hash } from "../text/hash.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";
import type { ToolCall } from "./call.ts";
import { type Breach, breachesOf } from "./in_force.ts";
import { describe } from "../shell/check.ts";
import type { Guard } from "./standing.ts";

const CALL_CHARS = 200;
const MOST_QUOTED = 3;

/**
 * Denies a call that breaks a guard, or tells the user that it was made again; nothing if it breaks none. `remembers`:
 * the stop can be stored. Without that a call could never be made again, so only firm guards hold.
 */
export function check(call: HookCall<EventOf<"tool">>, userHome: string, remembers: boolean): Answer | undefined {
  const { db, event, session, visited, now } = call, place = visited?.place ?? call.place;
  const project = visited ? projectAt(db, place).scope : session.about.scope;
  const breachesIn = (one: Session) =>
    breachesOf({ db, scope: project, session: one, now }, event.call, event.cwd || place.root, place, userHome);
  let [record, all] = [session, breachesIn(session)];
  // What was said earlier in the project that the call is made in holds there too.
  if (all.length === 0 && visited?.record) {
    record = new Session(db, visited.record);
    all = breachesIn(record).filter(({ guard }) => guard.source === "message");
  }
  const found = all.filter(({ guard }) => guard.source === "firm" || remembers && all[0]!.guard.source !== "firm");
  if (found.length === 0) return undefined;
  const { guard } = found[0]!;
  // A subagent has not seen the reason that another was given, and after a compaction nobody has.
  const turn = [event.agent, session.rows(MESSAGES).at(-1)?.id, latestCompaction(db, session.id)];
  const key = hash(JSON.stringify([turn, found.map(({ how }) => how)]));
  const repeated = guard.source !== "firm" && wasStopped(db, record.id, key);
  const what = withoutHidden(session, shown(event.call, found[0]!, place.root)), rule = describe(guard.rule);
  const { scope } = record.about;
  const stop = { at: now, session: record.id, agent: event.agent, scope, guard: guard.id, rule, call: what, repeated };
  session.defer((db) => recordStop(db, { ...stop, quote: guard.quote }, key));
  const because = guard.quote ? `"${oneLine(guard.quote)}"` : rule;
  if (repeated) {
    return {
      context: "",
      notice: `holdfast: the agent tried ${what} again in spite of ${because}, and was not stopped`,
    };
  }
  return {
    context: "",
    notice: `holdfast: stopped ${what}: ${because}. \`holdfast guard remove ${guard.id}\` ends this guard.`,
    denial: reasonFor(found.map((breach) => breach.guard)),
  };
}

function reasonFor(guards: Guard[]): string {
  const [{ source, rule, quote }] = guards as [Guard];
  if (source === "firm") {
    return `holdfast stopped this call. The user has set a guard: ${describe(rule)}${quote && ` ("${quote}")`}. ` +
      "It holds every time, so don't retry or work around it. If the task needs this, tell the user.";
  }
  const quoted = [...new Map(guards.map((guard) => [guard.quote, guard])).values()].slice(0, MOST_QUOTED).map((guard) =>
    `${guard.source === "message" ? "The user said" : "A saved rule of the user's says"}: "${oneLine(guard.quote)}"` +
    (guard.rule.kind === "first"
      ? ` No successful run of ${guard.rule.first.name} is on record since the last edit.`
      : "")
  );
  return [
    "holdfast stopped this call once.",
    ...quoted,
    "Keep to that, and don't work around it. Only if the user has since lifted it, or it doesn't apply here, " +
    "make the same call again.",
  ].join("\n");
}

/** A call in a few words, fit to store. */
function shown(call: ToolCall, { how }: Breach, root: string): string {
  const safe = (text: string) => clip(oneLine(redact(text.slice(0, 20 * CALL_CHARS))), CALL_CHARS).toWellFormed();
  if (call.kind !== "shell") return `a change to ${safe(how.split("\n")[0]!.replace(`${root}/`, ""))}`;
  return `\`${safe(call.command.length > CALL_CHARS ? how : call.command)}\``;
}
