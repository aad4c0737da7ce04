// Schema 10's reader knew more wordings, such as "I'll push it myself", and stored their checks without the words.
import { ends, subjects } from "../../language/bans.ts";
import { NEGATION } from "../../language/lexicon.ts";
import { ownSentences } from "../../language/prose.ts";
import { readMessage } from "../../language/read.ts";
import { scan } from "../../language/scanner.ts";
import type { Target } from "../../language/targets.ts";
import { LIMITS } from "../../limits.ts";
import { type Check, describe, markOf } from "../../shell/check.ts";
import type { Database } from "../database.ts";
import { type Message, UNKNOWN_SPAN } from "../tables.ts";

type Stored = Pick<Message, "id" | "at" | "text">;
/** A sentence of a stored message. */
type Said = Pick<Message, "id" | "at"> & { quote: string };

const EACH_END = 15;

/** Adds each such check to the table `more` of new verdicts, with the sentence that gave it. */
export function keepHeardGuards(db: Database): void {
  const heard = db.all<{ session: string; rules: string }>("SELECT * FROM heard_rules WHERE rules != '[]'");
  for (const { session, rules } of heard) {
    const messages = db.all<Stored>(
      "SELECT id, at, substr(text, 1, ?) AS text FROM messages WHERE session = ? ORDER BY place DESC",
      ...[LIMITS.readAtOnceChars, session],
    );
    for (const check of JSON.parse(rules) as Check[]) {
      const source = sourceOf(check, mentionsOf(messages, check));
      if (!source) continue;
      const ruling = JSON.stringify({ act: "forbids", check, span: UNKNOWN_SPAN });
      db.run("INSERT INTO more VALUES (?, ?, ?, ?, 'model', ?)", session, source.id, source.quote, ruling, source.at);
    }
  }
  db.exec("DROP TABLE heard_rules");
}

/** The sentences of a session with a word like the last of a check's name, the latest first. */
function* mentionsOf(messages: Stored[], check: Check): Iterable<Said> {
  const stem = /[a-z]{2,}(?=[^a-z]*$)/.exec(describe(check).toLowerCase())?.[0].replace(/(?<=...)(e|s|ing)$/, "");
  const mention = stem === "request" ? /\bprs?\b|pull request/i : new RegExp(stem ?? "", "i");
  const found = messages.filter(({ text }) => mention.test(text));
  // The migration may run in a hook, so of very many only the first and the last are read.
  for (const { text, ...message } of found.toSpliced(EACH_END, Math.max(found.length - 2 * EACH_END, 0))) {
    for (const quote of ownSentences(text).reverse()) if (mention.test(quote)) yield { ...message, quote };
  }
}

/**
 * The latest sentence that plainly rules out what a check names, or else the only one that can have. Nothing if today's
 * reader finds the check by itself.
 */
function sourceOf(check: Check, mentions: Iterable<Said>): Said | undefined {
  const unclear: Said[] = [], name = nameOf(check.kind === "first" ? check.before! : check);
  for (const said of mentions) {
    const act = readMessage(said.quote).find((one) => "check" in one && markOf(one.check) === markOf(check))?.act;
    if (act === "forbids") return undefined;
    if (!act && rulesOut(said, name)) return said;
    if (!act) unclear.push(said);
  }
  const limiting = unclear.filter(({ quote }) => scan(quote).has(NEGATION, "nothing, without, myself, only, before"));
  const exact = limiting.filter(({ quote }) => scan(quote).tokens.some(({ text }) => text === name));
  return [exact, limiting, unclear].find(({ length }) => length === 1)?.[0];
}

/** Whether a command or a file is named beside a word that rules it out. "The push notifications" names none. */
function rulesOut({ quote }: Said, name: string): boolean {
  const scanner = scan(quote);
  return scanner.tokens.some((_, at) => {
    const phrase = scanner.ahead(at);
    const isRefused = scanner.ahead(at - 1).sees(NEGATION, "without") ||
      scanner.ahead(at - 2).sees("don't just, only i");
    return (isRefused || scanner.has("myself")) && subjects(phrase)?.map(nameOf).includes(name) &&
      (phrase.sees("myself") || isRefused && (ends(phrase) || phrase.sees("without, before, unless, until")));
  });
}

function nameOf(target: Target): string {
  return target.kind === "path" ? target.glob : target.name;
}
