// Guards that the model proposes for wordings which holdfast can't read by itself.
import { TOOLS } from "../../shell/programs.ts";
import { type Check, type CommandCheck, commandCheck, markOf } from "../../shell/check.ts";
import { wordsOf } from "../../shell/steps.ts";
import { readSavedRule } from "../../language/read.ts";
import { isAbout } from "../../rules/fold.ts";
import { LIMITS } from "../../limits.ts";
import type { Session } from "../../session/session.ts";
import { type Rule, STANDING, UNKNOWN_SPAN, type Verdict } from "../../store/tables.ts";
import { stat } from "../../system/files.ts";
import { plainPart } from "../../text/glob.ts";
import { redact } from "../../text/redact.ts";
import type { Digest } from "./digest.ts";
import { findQuote, sentencesAround } from "./evidence.ts";
import type { Distilled } from "./prompt.ts";

/** A verdict for each proposal that quotes the user's own sentence, can be checked, and names only what is known here. */
export function guardsProposed(
  session: Session,
  proposals: Distilled["guards"],
  digest: Digest,
): Omit<Verdict, "id">[] {
  const seen = digest.lines.filter(({ who }) => who !== "output").map(({ text }) => text).join("\n");
  return proposals.slice(0, LIMITS.lessonsPerReply).flatMap((proposal) => {
    const found = findQuote(digest, "user", proposal.quote), message = found?.line.message?.id ?? 0;
    const quote = found && sentencesAround(found.line.message!.text, found.text);
    if (!quote || quote.length > LIMITS.quoteChars) return [];
    // What the reader made of the words has exceptions that a proposal would undo.
    const isGuarded = session.row(STANDING).rules
      .some((rule) => isAbout(rule, { message, quote }) && rule.guards.some((guard) => quote.includes(guard.quote)));
    const check = !isGuarded && checkOf(proposal, seen, session.about.root);
    if (!check) return [];
    return {
      message,
      quote,
      ruling: { act: "forbids", check, span: UNKNOWN_SPAN },
      judge: "model",
      since: message,
      because: "",
      at: Date.now(),
    };
  });
}

/** The checks of a rule that rest on some of its words, and not on another part of the same sentence. */
export function guardsWithin({ guards }: Rule, words: string): Check[] {
  const marks = readSavedRule(words).map(({ check }) => markOf(check));
  return guards.filter(({ check, quote, removed }) =>
    !removed && (marks.includes(markOf(check)) || words.includes(quote.replace(/\W+$/, "")))
  ).map(({ check }) => check);
}

function checkOf({ command, first, path }: Distilled["guards"][number], seen: string, root: string): Check | undefined {
  const all = command + first + path;
  if (!command === !path || all.length > LIMITS.quoteChars || redact(all) !== all) return undefined;
  if (path) {
    const name = plainPart(path), fixed = path.replace(/\/?[^/]*[*?{[].*/, "");
    const isKnown = name.length > 1 && (seen.includes(name) || fixed && stat(`${root}/${fixed}`));
    return isKnown && !/^[~/]|\.\.|\n/.test(path) ? { kind: "path", glob: path, spoken: true } : undefined;
  }
  const [before, check] = [command, first].map((line) => checkable(line, seen));
  return first ? before && check && { kind: "first", first: check, before } : before;
}

function checkable(line: string, seen: string): CommandCheck | undefined {
  const words = wordsOf(line), program = words?.[0] ?? "";
  const isKnown = /^[\w./-]+$/.test(program) && (TOOLS.has(program) || seen.includes(program));
  return isKnown ? commandCheck(words!) : undefined;
}
