// The answer to a tool call that breaks a guard.
import type { Answer, EventOf, ToolCall } from "../hosts/host.ts";
import { withoutHidden } from "../session/hidden.ts";
import type { Draft, Session } from "../session/session.ts";
import { describe } from "../shell/check.ts";
import { latestCompaction } from "../store/compactions.ts";
import { wasStopped } from "../store/stops.ts";
import { STANDING } from "../store/tables.ts";
import { hash } from "../text/hash.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";
import type { Breach, Guard } from "./in_force.ts";

const CALL_CHARS = 200;
const QUOTE_CHARS = 500;
const MOST_QUOTED = 3;

/** A call in a session. `record` is the one whose guards it breaks: the same, or the session's in another project. */
interface Attempt {
  session: Draft;
  record: Session;
  event: EventOf<"tool">;
  root: string;
  now: number;
}

/** Denies a call, or tells the user that it was made again. `once`: no firm guard is among those that it breaks. */
export function stop({ session, record, event, root, now }: Attempt, all: Breach[]): Answer & { once: boolean } {
  const { guard } = all[0]!, once = guard.source !== "firm";
  const breaches = all.filter((breach) => once || breach.guard.source === "firm");
  // A subagent has not seen the reason that another was given, and after a compaction nobody has.
  const turn = [event.agent, session.row(STANDING).last, latestCompaction(session.db, session.id)];
  const key = hash(JSON.stringify([turn, breaches.map(({ how }) => how)]));
  const repeated = once && wasStopped(session.db, record.id, key);
  const call = withoutHidden(session, shown(event.call, all[0]!, root)),
    rule = describe(guard.check),
    quote = quoteOf(guard);
  const where = { session: record.id, agent: event.agent, scope: record.about.scope };
  session.also({ kind: "stop", key, stop: { at: now, ...where, guard: guard.id, rule, quote, call, repeated } });

  const because = quote ? `"${quote}"` : rule;
  if (repeated) {
    return {
      context: "",
      notice: `holdfast: the agent tried ${call} again in spite of ${because}, and was not stopped`,
      once,
    };
  }
  return {
    context: "",
    notice: `holdfast: stopped ${call}: ${because} (\`holdfast guard remove ${guard.id}\` ends this guard)`,
    denial: reasonFor(breaches.map((breach) => breach.guard)),
    once,
  };
}

function quoteOf({ quote }: Guard): string {
  return clip(oneLine(quote), QUOTE_CHARS);
}

function reasonFor(guards: Guard[]): string {
  const [{ source, check, quote }] = guards as [Guard];
  if (source === "firm") {
    return `holdfast stopped this call. The user has set a guard: ${describe(check)}${quote && ` ("${quote}")`}. ` +
      "It holds every time, so don't retry or work around it. If the task needs this, tell the user.";
  }
  const quoted = [...new Map(guards.map((guard) => [guard.quote, guard])).values()].slice(0, MOST_QUOTED).map((guard) =>
    `${guard.source === "message" ? "The user said" : "A saved rule of the user's says"}: "${quoteOf(guard)}"` +
    (guard.check.kind === "first"
      ? ` No successful run of ${guard.check.first.name} is on record since the last edit.`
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
