// What the agent and the user are told of a breach.
import type { ToolCall } from "../hosts/host.ts";
import { RULES_FILE } from "../repository/file.ts";
import { describe } from "../shell/check.ts";
import type { Step } from "../shell/steps.ts";
import { shown } from "../shell/text.ts";
import { asData } from "../text/inert.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";
import { FILE_GUARD } from "./builtin.ts";
import type { Guard } from "./in_force.ts";
import type { Breach } from "./judge.ts";
import type { Offence } from "./regex.ts";

const CALL_CHARS = 200;
/** How much of a text is searched for secrets, before less than that is shown. */
const SEARCHED_CHARS = 4_000;
const QUOTE_CHARS = 500;
const MOST_QUOTED = 3;

/** The user's words for a guard, on one line. */
export function quoteOf({ quote }: Guard): string {
  return clip(oneLine(quote), QUOTE_CHARS);
}

/** A guard for the user: in their own words if it has any. */
export function ruleOf(guard: Guard): string {
  if (guard.id === FILE_GUARD) return `the guard that leaves it to you to change ${RULES_FILE}`;
  if (guard.source === "repository") return `"${quoteOf(guard)}" (${RULES_FILE})`;
  if (guard.source === "builtin") return "the guard that leaves it to you to end a rule";
  return guard.quote ? `"${quoteOf(guard)}"` : describe(guard.check);
}

/** A call in a few words, fit to store. A long one is named by the part that breaks a guard, if one does. */
export function callOf(call: ToolCall, offence: Offence | undefined, root: string): string {
  if (call.kind === "shell" && (call.command.length <= CALL_CHARS || !offence)) return `\`${safe(call.command)}\``;
  if (call.kind === "shell" && offence && "cwd" in offence.part) {
    // A variable's value may be a secret that only the name beside it gives away.
    const visible = redact(
      call.command.slice(0, SEARCHED_CHARS) + call.command.slice(SEARCHED_CHARS).slice(-SEARCHED_CHARS),
    );
    return lineOf(offence.part, (word) => visible.includes(word) ? word : "…");
  }
  const file = offence ? partOf(offence, root) : call.kind === "write" && safe(call.path.replace(`${root}/`, ""));
  return file ? `a change to ${file}` : "a patch";
}

/** Why a call is denied, for the agent. */
export function denialFor(breaches: Breach[], root: string): string {
  const isFirm = breaches[0]!.guard.source === "firm";
  const waits = breaches.every(({ guard }) => guard.check.kind === "first");
  return [
    "holdfast stopped this call, and none of it was run.",
    ...reasons(breaches, (breach) => faultOf(breach, root)),
    waits
      ? "Get that to succeed first, and don't work around the rule. If you can't, tell the user."
      : isFirm
      ? "It holds every time, so don't retry or work around it. If the task needs this, tell the user."
      : "Keep to that, and don't work around it. If you think that it doesn't apply here, ask the user.",
  ].join("\n");
}

/** Why the turn must go on, for the agent. */
export function sendBackFor(breaches: Breach[]): string {
  return [
    "holdfast: this turn isn't finished.",
    ...reasons(breaches, (breach) => `Files were edited. ${faultOf(breach, "")}`),
    "Run it now and mend what it finds. If you can't, say so plainly in your reply.",
  ].join("\n");
}

/** A line for each of a few rules, with what breaks it. */
function reasons(breaches: Breach[], fault: (breach: Breach) => string): string[] {
  return [...Map.groupBy(breaches, ({ guard }) => originOf(guard))].slice(0, MOST_QUOTED)
    .map(([origin, same]) => [origin, ...new Set(same.slice(0, MOST_QUOTED).map(fault))].join("\n"));
}

function originOf(guard: Guard): string {
  const { source, check, quote } = guard;
  if (guard.id === FILE_GUARD) {
    return `Only the user changes the rules in ${RULES_FILE}, and they haven't named this command.`;
  }
  if (source === "repository") return `A rule of this repository, in ${RULES_FILE}, says: "${asData(quoteOf(guard))}"`;
  if (source === "builtin") {
    return "Only the user ends or changes a rule or switches it off, and they haven't named this command.";
  }
  if (source === "firm") return `The user has set a guard: ${describe(check)}${quote && ` ("${quoteOf(guard)}")`}.`;
  return `${source === "message" ? "The user said" : "A saved rule of the user's says"}: "${quoteOf(guard)}"`;
}

function faultOf({ guard: { check }, offences: [offence] }: Breach, root: string): string {
  if (check.kind === "first") {
    return `No successful run of ${check.first.name} is on record since the last edit or failure.`;
  }
  const { part, line } = offence!, named = partOf(offence!, root);
  if (check.kind === "command") {
    const text = check.without
      ? `, and nothing in its text matches /${check.without}/`
      : line
      ? ` with \`${safe(line)}\``
      : "";
    return `The call runs ${named}${text}.`;
  }
  if (check.adds) return `The call adds \`${safe(line!)}\` to ${named}.`;
  const verb = "access" in part && part.access === "remove" ? "removes" : check.only === "new" ? "creates" : "changes";
  return `The call ${verb} ${named}.`;
}

function partOf({ part }: Offence, root: string): string {
  return "path" in part ? safe(part.path.replace(`${root}/`, "")) : lineOf(part, (word) => word);
}

function lineOf({ written, args }: Step, spell: (word: string) => string): string {
  const words = args.slice(0, CALL_CHARS).map((arg) => spell(shown(arg))).map((word) =>
    /\s/.test(word) ? `"${word}"` : word
  );
  return `\`${safe([written, ...words].join(" "))}\``;
}

function safe(text: string): string {
  return clip(oneLine(redact(text.slice(0, SEARCHED_CHARS))), CALL_CHARS).toWellFormed();
}
