// Guards that the model proposes for wordings which holdfast can't read by itself.
import { TOOLS } from "../../shell/programs.ts";
import { type Check, type CommandCheck, commandCheck } from "../../shell/check.ts";
import { PROPOSED } from "../../guard/proposed.ts";
import { wordsOf } from "../../shell/steps.ts";
import { readMessage } from "../../language/read.ts";
import { LIMITS } from "../../limits.ts";
import type { Session } from "../../store/sessions.ts";
import { stat } from "../../system/files.ts";
import { plainPart } from "../../text/glob.ts";
import { redact } from "../../text/redact.ts";
import type { Digest } from "./digest.ts";
import { findQuote, sentencesAround } from "./evidence.ts";
import type { Reply } from "./prompt.ts";

/** Keeps each proposal that quotes the user's own sentence, can be checked, and names only what is known here. */
export function takeGuards(session: Session, proposals: Reply["guards"], digest: Digest): void {
  const seen = digest.lines.filter(({ who }) => who !== "output").map(({ text }) => text).join("\n");
  for (const proposal of proposals.slice(0, LIMITS.lessonsPerReply)) {
    const found = findQuote(digest, "user", proposal.quote);
    const quote = found && sentencesAround(found.line.message!.text, found.text);
    // What the words give by themselves has exceptions that a proposal would undo.
    if (!quote || quote.length > LIMITS.quoteChars || readMessage(quote).some(({ act }) => act === "forbids")) continue;
    const rule = ruleOf(proposal, seen, session.about.root);
    const isKnown = session.rows(PROPOSED).some((old) =>
      old.quote === quote && JSON.stringify(old.rule) === JSON.stringify(rule)
    );
    if (rule && !isKnown) session.add(PROPOSED, { quote, rule });
  }
}

function ruleOf({ command, first, path }: Reply["guards"][number], seen: string, root: string): Check | undefined {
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
