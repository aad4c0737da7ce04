// What the host's summariser is told, where a hook can speak to it.
import { easedLearnings, guardsHolding, liftsOf } from "../rules/permits.ts";
import { banOf, instructionsIn, standingOf } from "../rules/standing.ts";
import { describe } from "../shell/check.ts";
import { learningById } from "../store/learnings.ts";
import type { QuotedCheck } from "../store/tables.ts";
import { ERASED } from "../text/eraser.ts";
import { plainForm } from "../text/hash.ts";
import { quoted } from "../text/inert.ts";
import { clip, oneLine } from "../text/strings.ts";
import type { Surroundings } from "./compose.ts";

/** The most that is said of the rules that stand, of those that have ended, and of one rule. */
const MOST_CHARS = { standing: 1_600, ended: 800, rule: 300 };

const CARRY =
  "Not all of the user's messages can be restored after this summary. So carry over, word for word, every " +
  "other rule of theirs that still stands.";

/** Which rules stand and which have ended; empty with nothing to say. `isCrowded`: the block will lack some messages. */
export function steering({ session, now }: Surroundings, isCrowded: boolean): string {
  const standing = standingOf(session), { permits } = standing, instructions = instructionsIn(standing);
  const stand = new Map<string, string>(), ended = new Map<string, string>();
  const note = (list: Map<string, string>, text: string, later: string[]) => {
    const then = later.filter((quote) => quote && !quote.includes(ERASED)).map(words).join(", ");
    if (!text.includes(ERASED)) list.set(plainForm(text), words(text) + (then && ` (later the user said: ${then})`));
  };
  const saved = easedLearnings(session, permits, now);
  const overruled = new Set(standing.overruled.map(({ learning }) => learning));
  // A ban that was lifted may have been given again in other words, or be saved too.
  const inForce = new Set([
    ...guardsHolding(standing.rules, permits),
    ...saved.flatMap(({ id, holding }) => overruled.has(id) ? [] : holding),
  ].map(({ check }) => describe(check)));
  const holdsAgain = (guards: QuotedCheck[]) => guards.some(({ check }) => inForce.has(describe(check)));
  for (const rule of standing.rules) {
    // A rule whose learning was only reworded, or was restored, has not ended.
    const learning = rule.state === "dropped" ? rule.learning : rule.state === "lifted" && rule.isUndone && rule.id;
    if (learning && !overruled.has(rule.id) && learningById(session.db, learning)?.state === "active") continue;
    if (rule.isInstruction && rule.state === "standing" && !instructions.includes(rule)) continue;
    // A sentence that only gave a guard may also ask for some work, which must not be handed on as a rule.
    const parts = rule.isInstruction ? [[rule.quote, rule.guards] as const] : Map.groupBy(rule.guards, banOf);
    for (const [text, guards] of parts) {
      const { later, isLifted } = liftsOf({ ...rule, guards }, permits);
      const hasEnded = rule.state !== "standing" || (isLifted && !rule.isInstruction);
      const because = rule.state === "lifted" && rule.because ? [rule.because] : later.map(({ quote }) => quote);
      if (hasEnded && !holdsAgain(guards)) note(ended, text, because);
      else if (!hasEnded && (rule.isInstruction || guards.some(({ removed }) => !removed))) note(stand, text, because);
    }
  }
  for (const { id, guards, later } of saved.filter(({ isLifted }) => isLifted)) {
    if (standing.rules.some((rule) => rule.id === id) || holdsAgain(guards)) continue;
    for (const guard of guards) note(ended, banOf(guard), later.map(({ quote }) => quote));
  }
  const stillEnded = [...ended].filter(([said]) => !stand.has(said)).map(([, line]) => line);
  return [
    ...listed(
      "These rules of the user's stand. Keep them in the summary, word for word:",
      [...stand.values()],
      MOST_CHARS.standing,
    ),
    ...listed(
      "The user has lifted or dropped these. Don't give them as rules that hold:",
      stillEnded,
      MOST_CHARS.ended,
    ),
    ...isCrowded ? [CARRY] : [],
  ].join("\n");
}

function words(text: string): string {
  return quoted(clip(oneLine(text), MOST_CHARS.rule).toWellFormed());
}

/** A heading and the latest of some lines that fit; nothing if there are none. */
function listed(heading: string, lines: string[], room: number): string[] {
  const fitting = lines.toReversed().filter((line) => (room -= line.length + 3) >= 0).reverse();
  return fitting.length > 0 ? [heading, ...fitting.map((line) => `- ${line}`)] : [];
}
