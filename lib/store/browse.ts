// The queries behind the page's lists.
import { terms } from "../text/terms.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** What learnings are listed by. An empty field passes all, and each word of the query must be there. */
export interface Filter {
  scopes: Scope[];
  state: string;
  kind: string;
  source: string;
  query: string;
}

const MOST_WORDS = 20;

/** How many learnings pass a filter, and the ids of the last written of them. */
export function matchingLearnings(db: Database, filter: Filter, limit: number): { total: number; ids: string[] } {
  const words = wordsOf(filter.query);
  // The terms find what SQLite's `lower` can't: another case outside ASCII, or another ending.
  const holds = words.map((_, i) =>
    `AND (instr(terms, ?${2 * i + 7}) OR instr(lower(id || ' ' || text || ' ' || applies), lower(?${2 * i + 6})))`
  );
  const rows = db.all<{ id: string; total: number }>(
    `WITH found AS MATERIALIZED (
       SELECT n, written FROM learnings WHERE +state = ?2 AND +scope IN (SELECT value FROM json_each(?1))
       AND ?3 IN ('', kind) AND ?4 IN ('', source) ${holds.join(" ")}
     ) SELECT id, (SELECT count(*) FROM found) AS total
       FROM (SELECT * FROM found ORDER BY written DESC LIMIT ?5) f JOIN learnings USING (n) ORDER BY f.written DESC`,
    ...[JSON.stringify(filter.scopes), filter.state, filter.kind, filter.source, limit],
    ...words.flatMap((word) => [word, terms(word).join(" ") || word]),
  );
  return { total: rows[0]?.total ?? 0, ids: rows.map(({ id }) => id) };
}

/** The files that the learnings of some scopes were imported from. */
export function filesOfLearnings(db: Database, scopes: Scope[]): string[] {
  return db.all<{ source: string }>(
    "SELECT DISTINCT source FROM learnings WHERE source != '' AND +scope IN (SELECT value FROM json_each(?)) ORDER BY 1",
    JSON.stringify(scopes),
  ).map(({ source }) => source);
}

/** A stored message that a search has found. */
export interface FoundMessage {
  session: string;
  id: number;
  at: number;
  text: string;
}

/** How many of a clone's stored messages hold every word of a query in any case, and the latest of them. */
export function matchingMessages(
  db: Database,
  checkout: string,
  query: string,
  limit: number,
): { total: number; messages: FoundMessage[] } {
  const patterns = wordsOf(query).map(inAnyCase);
  const rows = db.all<FoundMessage & { total: number }>(
    `WITH found AS MATERIALIZED (
       SELECT m.rowid AS n, at FROM sessions JOIN messages m USING (session)
       WHERE checkout = ? AND NOT gone ${patterns.map(() => "AND text GLOB ?").join(" ")}
     ) SELECT session, id, f.at, text, (SELECT count(*) FROM found) AS total
       FROM (SELECT * FROM found ORDER BY at DESC, n DESC LIMIT ?) f JOIN messages m ON m.rowid = n
       ORDER BY f.at DESC, n DESC`,
    ...[checkout, ...patterns, limit],
  );
  return { total: rows[0]?.total ?? 0, messages: rows.map(({ total: _, ...message }) => message) };
}

/** The id of the last message that a session had by a time, or of its first. */
export function messageAround(db: Database, session: string, at: number): number | undefined {
  return db.value(
    "SELECT id FROM messages WHERE session = ?1 AND NOT gone ORDER BY iif(at <= ?2, -place - 1, place) LIMIT 1",
    ...[session, at || Number.MAX_SAFE_INTEGER],
  );
}

function wordsOf(query: string): string[] {
  return query.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
}

/** A GLOB for a word. LIKE would know the two cases of ASCII alone. */
function inAnyCase(word: string): string {
  const classes = Array.from(word, (one) => {
    const cases = new Set([one, one.toLowerCase(), one.toUpperCase()].filter((form) => [...form].length === 1));
    return cases.size > 1 || "*?[".includes(one) ? `[${[...cases].join("")}]` : one;
  });
  return `*${classes.join("")}*`;
}
