import { refuseSummaries } from "./compactions.ts";
import type { Database } from "./database.ts";
import { GLOBAL, type Scope } from "./scopes.ts";
import { SESSION_TABLES } from "./tables.ts";

type Rewrite = (text: string) => string;

/** The columns of one kind, by their table. */
function columnsThat(hold: "said" | "repeats"): Record<string, string[]> {
  return Object.fromEntries(SESSION_TABLES.map((table) => [table.name, table[hold] ?? []]));
}

const PAGE = 200;

/** Passes a session's messages through a function, and says if any changed. A rule whose words it changes is ended. */
export function rewriteSaid(db: Database, session: string, rewrite: Rewrite): boolean {
  if (!rewriteColumns(db, columnsThat("said"), "session = :whose", session, rewrite)) return false;
  // A guard is made of its quote's words. Dropping the words keeps what is left of an instruction out of blocks.
  db.run(
    `UPDATE verdicts SET ruling = json_object('act', iif(ruling ->> 'act' IN ('stands', 'dropped'), 'dropped', 'erased'))
     WHERE session = ? AND instr(quote, '[erased]')`,
    session,
  );
  for (const { name } of SESSION_TABLES.filter(({ derived }) => derived)) {
    db.run(`DELETE FROM ${name} WHERE session = ?`, session);
  }
  return true;
}

/** Passes all else that a session holds through a function, and removes its summaries, which can only be retellings. */
export function rewriteCopies(db: Database, session: string, rewrite: Rewrite): void {
  rewriteColumns(db, columnsThat("repeats"), "session = :whose", session, rewrite);
  // A stop's rule is made of its quote's words.
  db.run("DELETE FROM stops WHERE session = ? AND instr(quote, '[erased]')", session);
  for (const { name, retells = {} } of SESSION_TABLES) setColumns(db, name, session, retells);
  // The model may have taken the examples of a guard from any words of the session.
  db.run("UPDATE verdicts SET ruling = json_remove(ruling, '$.examples') WHERE session = ?", session);
  db.run(
    `UPDATE learnings SET guards = (SELECT json_group_array(json_remove(value, '$.examples')) FROM json_each(guards))
     WHERE session = ? AND instr(guards, '"examples"')`,
    session,
  );
  db.run(`DELETE FROM standings WHERE session = ? AND instr(rules, '"examples"')`, session);
  // The host still has the words, and would retell them in its next summary.
  refuseSummaries(db, session);
}

/** Whether a function would change something that a session has repeated. */
export function hasCopy(db: Database, session: string, rewrite: Rewrite): boolean {
  const tables = Object.fromEntries(
    SESSION_TABLES.map(({ name, repeats = [], retells = {} }) => [name, [...repeats, ...Object.keys(retells)]]),
  );
  return changesIn(db, tables, "session = :whose", session, rewrite).some(Boolean);
}

/** Passes a project's old wordings of learnings and its reasons for guards through a function; with `GLOBAL`, all. */
export function rewriteSaved(db: Database, scope: Scope, rewrite: Rewrite): void {
  const inScope = `:whose IN ('${GLOBAL}', scope)`;
  rewriteColumns(db, { guards: ["why"] }, inScope, scope, rewrite);
  const ids = `(SELECT id FROM learnings WHERE ${inScope})`;
  rewriteColumns(db, { revisions: ["was"] }, `learning IN ${ids}`, scope, rewrite);
  rewriteColumns(db, { wordings: ["text", "applies", "keywords"] }, `item IN ${ids}`, scope, rewrite);
}

/** Removes what a session holds besides its messages, whose hashes keep them from being read again. */
export function clearSession(db: Database, id: string): void {
  for (const { name, erased = {} } of SESSION_TABLES) {
    if (erased === "deleted") db.run(`DELETE FROM ${name} WHERE session = ?`, id);
    else setColumns(db, name, id, erased);
  }
}

function setColumns(db: Database, table: string, session: string, values: Record<string, string>): void {
  for (const [column, value] of Object.entries(values)) {
    db.run(`UPDATE ${table} SET ${column} = ? WHERE session = ?`, value, session);
  }
}

/** The sessions that have a message of this text and time, each with the id and the host's key that it has there. */
export function messageCopies(
  db: Database,
  message: { digest: string; at: number },
): { session: string; id: number; key: string }[] {
  return db.all("SELECT session, id, key FROM messages WHERE digest = :digest AND at = :at AND NOT gone", message);
}

/** The sessions that were given a learning, in a block or as the reason for a stop. */
export function sessionsGiven(db: Database, learning: string): string[] {
  return db.all<{ session: string }>(
    `SELECT session FROM sessions WHERE session IN (SELECT session FROM injections WHERE instr(learnings, json_quote(?1))
     UNION SELECT session FROM stops WHERE instr(guard, ?1 || '.') = 1)`,
    learning,
  ).map(({ session }) => session);
}

/** The sessions in which the user said a learning or kept it for good, each with their words. */
export function teachersOf(db: Database, learning: string): { session: string; quote: string }[] {
  return db.all(
    `SELECT session, quote FROM verdicts WHERE ruling ->> 'learning' = ?
     AND (ruling ->> 'act' = 'stands' OR ruling ->> 'act' = 'saved' AND judge = 'command')`,
    learning,
  );
}

function rewriteColumns(...what: Parameters<typeof changesIn>): boolean {
  const [db] = what;
  let changed = false;
  for (const { table, column, row, text } of changesIn(...what)) {
    db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, text, row);
    changed = true;
  }
  return changed;
}

/** Each value that a function changes, in the rows that `where` picks by `:whose`. */
function* changesIn(
  db: Database,
  tables: Record<string, string[]>,
  where: string,
  whose: string,
  rewrite: Rewrite,
): Generator<{ table: string; column: string; row: number; text: string }> {
  for (const [table, columns] of Object.entries(tables)) {
    for (const column of columns) {
      const page = (after: number) =>
        db.all<{ row: number; text: string }>(
          `SELECT rowid AS row, ${column} AS text FROM ${table}
           WHERE rowid > :after AND ${column} != '' AND ${where} ORDER BY rowid LIMIT ${PAGE}`,
          { after, whose },
        );
      for (let rows = page(0); rows.length > 0; rows = page(rows.at(-1)!.row)) {
        for (const { row, text } of rows) {
          const rewritten = rewrite(text);
          if (rewritten !== text) yield { table, column, row, text: rewritten };
        }
      }
    }
  }
}
