// What a sentence does to the words before it: "Scratch that", or "Actually, go ahead and commit".
import { type Check, describe, isConfining, markOf } from "../shell/check.ts";
import { isConsent } from "./consent.ts";
import * as words from "./lexicon.ts";
import type { Finding } from "./read.ts";
import { scan, Scanner, type Token } from "./scanner.ts";

/** A sentence, with what it says when it is read by itself. */
export interface Statement {
  quote: string;
  tokens: Token[];
  findings: Finding[];
}

/** Words that take back the message before: all of it, its last sentence, or only the leave that it gave. */
export interface Undoing {
  act: "undoes";
  quote: string;
  reach: "message" | "sentence" | "leave";
}

const UNDOING = "scratch|forget|ignore that rule?, never mind that?, nevermind, forget|ignore what i just? said";
const CORRECTING = "actually, on second thought~";

/** How far back in a message an exception reaches, which keeps reading linear. */
const MOST_FINDINGS = 40;

/** Whether a sentence does nothing but take back what came before it. */
export function undoes(tokens: Token[]): boolean {
  const scanner = new Scanner(tokens).skip(words.OPENERS, words.HESITATION);
  return scanner.take(UNDOING) && !scanner.skip(".|!|,|;|:|—|–").next;
}

/**
 * What a message says once its sentences have corrected one another. `marked` are its explicit forms, and `asked` is the
 * agent's question that it answers.
 */
export function withCorrections(statements: Statement[], marked: Finding[], asked: string): Finding[] {
  const found: Finding[] = [], taken = new Set<string>();
  for (const [i, one] of statements.entries()) {
    const [before, next, afterNext] = [statements[i - 1], statements[i + 1], statements[i + 2]];
    if (undoes(one.tokens)) {
      if (before || !isSure(one) && asked.endsWith("?")) continue;
      const reach = !next ? "message" : isSure(one) && !isQualified(next) ? "sentence" : "leave";
      found.push({ act: "undoes", quote: one.quote.replace(/[\s,;:—–-]+$/, ""), reach });
    } else if (next && undoes(next.tokens)) {
      // In doubt a ban stays, and leave doesn't.
      if (isTakenBack(one, next, afterNext, marked)) taken.add(one.quote);
      else found.push(...bansOf(one));
    } else {
      const own = one.findings.filter(({ act }) => act !== "forbids" || !next || !isRetracted(one, next));
      // In "Only touch src/. Also add a line to CHANGELOG.md" the second sentence widens the first.
      const isCorrection = corrects(one, before), isAddition = new Scanner(one.tokens).sees("and? also");
      found.push(
        ...own.map((finding) =>
          asException(finding, found, (check) => isCorrection || isAddition && isConfining(check))
        ),
      );
    }
  }
  return [...marked.filter(({ quote }) => !taken.has(quote)), ...found];
}

/** "Never mind" and "forget that" may be about something else, such as what the agent has asked. "Scratch that" is not. */
function isSure({ tokens }: Statement): boolean {
  return new Scanner(tokens).has("scratch, said");
}

/** "Scratch that, only for this session" changes when a rule holds, and doesn't end it. */
function isQualified({ tokens }: Statement): boolean {
  const scanner = new Scanner(tokens);
  return scanner.has(words.ONCE, words.FOR_NOW, words.THIS_SESSION, "only, except, unless, if") &&
    !scanner.has(words.FROM_NOW);
}

function isTakenBack(one: Statement, undoing: Statement, after: Statement | undefined, marked: Finding[]): boolean {
  const bans = bansOf(one);
  if (!isSure(undoing)) return new Scanner(undoing.tokens).has("rule") && bans.length === 0;
  if (!after) return true;
  // What follows shows that only the sentence's task is meant, or only an exception to its bans.
  const hasTask = bans.some(({ span }) => span) && !marked.some(({ quote }) => quote === one.quote);
  return !hasTask && !isQualified(after) && (allowsAll(after, bans) || !bans.some((ban) => allows(after, ban)));
}

/** "Don't commit yet. Actually, go ahead and commit." A ban for good is not ended so. */
function isRetracted(one: Statement, next: Statement): boolean {
  return new Scanner(next.tokens).sees(CORRECTING) && allowsAll(next, bansOf(one)) &&
    !scan(one.quote).has(words.FOR_GOOD, words.REMEMBER, words.THIS_SESSION, "never");
}

/** Whether a sentence's leave holds against the earlier bans of its own message too. */
function corrects({ tokens }: Statement, before: Statement | undefined): boolean {
  const scanner = new Scanner(tokens);
  return scanner.has("this once") || scanner.skip("but, oh", words.HESITATION).sees(CORRECTING) ||
    before !== undefined && undoes(before.tokens) && isSure(before);
}

function asException(finding: Finding, earlier: Finding[], isMeant: (check: Check) => boolean): Finding {
  if (!isConsent(finding)) return finding;
  const despite = earlier.slice(-MOST_FINDINGS)
    .flatMap((one) => one.act === "forbids" && isMeant(one.check) ? markOf(one.check) : []);
  return despite.length > 0 ? { ...finding, despite } : finding;
}

type Ban = Extract<Finding, { act: "forbids" }>;

function bansOf({ findings }: Statement): Ban[] {
  return findings.filter((one) => one.act === "forbids");
}

function allows({ findings }: Statement, ban: Ban): boolean {
  return findings.some((one) => one.act === "allows" && describe(one.check) === describe(ban.check));
}

/** Whether a sentence allows all that some bans forbid, with no limit or condition. */
function allowsAll(statement: Statement, bans: Ban[]): boolean {
  return bans.every((ban) => allows(statement, ban)) &&
    !new Scanner(statement.tokens).has(words.ONCE, words.FOR_NOW, "if, when, once, after");
}
