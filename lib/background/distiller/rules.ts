// The rules that the model finds in the user's words, each with the guards that have proved themselves.
import type { Trial } from "../../guard/proof.ts";
import type { Host } from "../../hosts/host.ts";
import { mayHaltWork, mayHoldRule } from "../../language/cue.ts";
import { isTemporary } from "../../language/forms.ts";
import { LIMITS } from "../../limits.ts";
import { isAbout } from "../../rules/fold.ts";
import { standingOf } from "../../rules/standing.ts";
import { opensTurn } from "../../session/messages.ts";
import type { Session } from "../../session/session.ts";
import { type Done, workOf } from "../../session/work.ts";
import { markOf, stopsEveryChange } from "../../shell/check.ts";
import { type Message, MESSAGES, PROGRESS, UNKNOWN_SPAN, type Verdict } from "../../store/tables.ts";
import { prove, type Proven } from "../proposals.ts";
import type { Digest } from "./digest.ts";
import { ownWords } from "./evidence.ts";
import type { Misread } from "./lifts.ts";
import type { Distilled } from "./prompt.ts";

/** A rule in the model's reply that quotes the user. `quote` is the whole sentences of `cited`. */
export interface Found extends Proven {
  message: Message;
  quote: string;
  cited: string;
  lasts: boolean;
}

/** How many of a session's calls a guard is tried on. */
const MOST_REPLAYED = 200;

/** Tries the rules of a reply. It takes time, and so is done before the write lock is taken. */
export async function rulesFound(
  host: Host,
  trial: Trial,
  proposed: Distilled["rules"],
  digest: Digest,
  misread: Misread[],
): Promise<Found[]> {
  const { session } = trial, { rules } = standingOf(session), found: Found[] = [];
  for (const { quote: cited, lasts, guards } of proposed.slice(0, LIMITS.instructionsPerMessage)) {
    const said = ownWords(digest, cited);
    if (!said || said.quote.length > LIMITS.learningChars) continue;
    const { message, quote } = said;
    const known = rules.filter((rule) => isAbout(rule, { message: message.id, quote })).flatMap((rule) =>
      rule.guards.map(({ check }) => check)
        .filter((check) => !misread.some((one) => one.rule.id === rule.id && one.mark === markOf(check)))
    );
    const proven = await prove(guards, {
      ...{ words: quote, known, trial },
      unopposed: guards.length > 0 ? unopposedBefore(host, session, message) : [],
      objection: (check) =>
        stopsEveryChange(check) && !("except" in check ? mayHoldRule : mayHaltWork)(message.text)
          ? "it stops nearly every change, and no word asks for that"
          : undefined,
    });
    const isForNow = isTemporary(quote) ||
      [...known, ...proven.guards.map(({ check }) => check)].some(stopsEveryChange);
    found.push({ ...said, ...proven, lasts: lasts && !isForNow });
  }
  return found;
}

/** The rules whose words are still evidence. One from which the user has removed a guard gets none in another form. */
export function stillStanding(session: Session, found: Found[], digest: Digest): Found[] {
  const eased = standingOf(session).rules.filter(({ guards }) => guards.some(({ removed }) => removed));
  return found.filter((one) =>
    digest.lines.some(({ message, text }) => message?.id === one.message.id && text.includes(one.cited))
  )
    .map((one) =>
      eased.some((rule) => isAbout(rule, { message: one.message.id, quote: one.quote })) ? { ...one, guards: [] } : one
    );
}

/** The verdicts for some rules. None goes against one of the user's own on the same words. */
export function ruleVerdicts(session: Session, found: Found[]): Omit<Verdict, "id">[] {
  const { rules } = standingOf(session);
  return found.flatMap(({ message: { id, at }, quote, guards }) => {
    const given = { message: id, quote, judge: "model", since: id, because: "", at } as const;
    const same = rules.filter((rule) => isAbout(rule, given));
    if (same.some(({ state }) => state !== "standing")) return [];
    const stands = same.some(({ isInstruction }) => isInstruction) ? [] : [{ act: "stands", learning: "" } as const];
    const forbids = guards.map(({ check, examples }) => (
      { act: "forbids", check, span: UNKNOWN_SPAN, ...(examples && { examples }) } as const
    ));
    return [...stands, ...forbids].map((ruling) => ({ ...given, ruling }));
  });
}

/** What the agent did before the turn that a message answers. The message may well be against what that turn did. */
function unopposedBefore(host: Host, session: Session, message: Message): Done[] {
  const answered = session.rows(MESSAGES).findLast((one) => one.place < message.place && opensTurn(one));
  const { transcript } = session.row(PROGRESS);
  if (!answered || !transcript) return [];
  return workOf(host, transcript, Infinity).filter(({ at }) => at > 0 && at < answered.at).take(MOST_REPLAYED)
    .toArray();
}
