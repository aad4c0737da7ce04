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
import { UNKNOWN_SPAN } from "../tables.ts";

/** A sentence of a stored message. */
interface Said {
  id: number;
  at: number;
  quote: string;
}

const LIMITING = "nothing, without, myself, instead, only, before, after";

/** Adds each such check to the table `more` of new verdicts, with the sentence that gave it. */
export function keepHeardGuards(db: Database): void {
  for (const { session, rules } of db.all<{ session: string; rules: string }>("SELECT * FROM heard_rules")) {
    for (const check of JSON.parse(rules) as Check[]) {
      const source = sourceOf(check, mentionsOf(db, session, check));
      if (!source) continue;
      const ruling = JSON.stringify({ act: "forbids", check, span: UNKNOWN_SPAN });
      db.run("INSERT INTO more VALUES (?, ?, ?, ?, 'model', ?)", session, source.id, source.quote, ruling, source.at);
    }
  }
  db.exec("DROP TABLE heard_rules");
}

/** The sentences of a session that have the start of a check's last word, the latest first. */
function* mentionsOf(db: Database, session: string, check: Check): Iterable<Said> {
  const name = describe(check).toLowerCase();
  const stem = /[a-z]{2,4}(?=[a-z]*[^a-z]*$)/.exec(name)?.[0] ?? name;
  const short = name.endsWith("pull request") ? " pr" : stem;
  const messages = db.all<{ id: number; at: number; text: string }>(
    `SELECT id, at, substr(text, 1, ?) AS text FROM messages
     WHERE session = ? AND (instr(lower(text), ?) OR instr(lower(text), ?)) ORDER BY place DESC`,
    ...[LIMITS.readAtOnceChars, session, stem, short],
  );
  for (const { text, ...message } of messages) {
    for (const quote of ownSentences(text).reverse()) {
      if ([stem, short].some((letters) => quote.toLowerCase().includes(letters))) yield { ...message, quote };
    }
  }
}

/**
 * The latest sentence that plainly rules out what a check names, or else the only one that can have. Nothing if today's
 * reader finds the check by itself.
 */
function sourceOf(check: Check, mentions: Iterable<Said>): Said | undefined {
  const unclear: Said[] = [];
  for (const said of mentions) {
    const act = readMessage(said.quote).find((one) => "check" in one && markOf(one.check) === markOf(check))?.act;
    if (act === "forbids") return undefined;
    if (!act && isLimiting(said) && names(said, check)) return said;
    if (!act) unclear.push(said);
  }
  return [unclear.filter(isLimiting), unclear].find(({ length }) => length === 1)?.[0];
}

function isLimiting({ quote }: Said): boolean {
  return scan(quote).has(NEGATION, LIMITING);
}

/** Whether a sentence names a check's command or file. "The push notifications" names none. */
function names({ quote }: Said, check: Check): boolean {
  const scanner = scan(quote), name = nameOf(check.kind === "first" ? check.before : check);
  return scanner.tokens.some((_, at) => {
    const phrase = scanner.ahead(at);
    return subjects(phrase)?.map(nameOf).includes(name) && (ends(phrase) || phrase.sees(LIMITING, "unless"));
  });
}

function nameOf(target: Target): string {
  return target.kind === "path" ? target.glob : target.name;
}
