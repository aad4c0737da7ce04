// What the host's summariser is told, where a hook can speak to it.
import { liftsOf } from "../guard/permits.ts";
import { instructionsIn, standingOf } from "../rules/standing.ts";
import type { Session } from "../session/session.ts";
import { ERASED } from "../text/eraser.ts";
import { quoted } from "../text/inert.ts";
import { clip, oneLine } from "../text/strings.ts";

/** The most that is said of the rules that stand, of those that have ended, and of one rule. */
const MOST_CHARS = { standing: 1_600, ended: 800, rule: 300 };

const CARRY =
  "Not all of the user's messages can be restored after this summary. So carry over, word for word, every " +
  "other rule of theirs that still stands.";

/** Which rules stand and which have ended; empty with nothing to say. `isCrowded`: the block will lack some messages. */
export function steering(session: Session, isCrowded: boolean): string {
  const standing = standingOf(session), instructions = instructionsIn(standing);
  const words = (text: string) => quoted(clip(oneLine(text), MOST_CHARS.rule).toWellFormed());
  const stand = new Map<string, string>(), ended = new Map<string, string>();
  for (const rule of standing.rules.filter(({ quote }) => !quote.includes(ERASED))) {
    const { later, isLifted } = liftsOf(rule, standing.permits), said = words(rule.quote);
    const because = rule.because && !rule.because.includes(ERASED) ? [rule.because] : later.map(({ quote }) => quote);
    const then = because.length > 0 ? ` (later the user said: ${because.map(words).join(", ")})` : "";
    if (rule.state !== "standing" || (isLifted && !hasMoreToIt(rule))) ended.set(said, said + then);
    else if (instructions.includes(rule) || rule.guards.some(({ removed }) => !removed)) stand.set(said, said + then);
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

/** Whether a rule has a sentence that gave no guard, and so may say something that no lift has reached. */
function hasMoreToIt({ quote, guards }: { quote: string; guards: { quote: string }[] }): boolean {
  return guards.reduce((rest, guard) => rest.replace(guard.quote, ""), quote).trim() !== "";
}

/** A heading and the latest of some lines that fit; nothing if there are none. */
function listed(heading: string, lines: string[], room: number): string[] {
  const fitting = lines.toReversed().filter((line) => (room -= line.length + 3) >= 0).reverse();
  return fitting.length > 0 ? [heading, ...fitting.map((line) => `- ${line}`)] : [];
}
