import { eraseSummaries } from "./compactions.ts";
import type { Database } from "./database.ts";
import { dropCarriedBlocks } from "./sessions.ts";

/** Every column outside `learnings` that can hold the user's words. */
const TEXTS = {
  messages: ["text", "asked"],
  verdicts: ["quote"],
  compactions: ["summary", "block"],
  notes: ["text"],
  readings: ["reply"],
  revisions: ["was"],
  guards: ["why"],
  proposed_guards: ["quote"],
  stops: ["quote", "call"],
};

/** Those of them that only repeat a message. */
const COPIES = { compactions: ["block"], messages: ["asked"], readings: ["reply"], stops: ["quote", "call"] };

const PAGE = 200;

/** Passes one session's copies of its messages through a function, and leaves the messages themselves. */
export function rewriteCopies(db: Database, session: string, rewrite: (text: string) => string): void {
  rewriteColumns(db, COPIES, rewrite, session);
}

function rewriteColumns(
  db: Database,
  tables: Record<string, string[]>,
  rewrite: (text: string) => string,
  session?: string,
): void {
  for (const [table, columns] of Object.entries(tables)) {
    for (const column of columns) {
      const page = (after: number) =>
        db.all<{ row: number; text: string }>(
          `SELECT rowid AS row, ${column} AS text FROM ${table}
           WHERE rowid > :after AND ${column} != '' ${
            session ? "AND session = :session" : ""
          } ORDER BY rowid LIMIT ${PAGE}`,
          { after, ...(session && { session }) },
        );
      for (let rows = page(0); rows.length > 0; rows = page(rows.at(-1)!.row)) {
        for (const { row, text } of rows) {
          const rewritten = rewrite(text);
          if (rewritten === text) continue;
          db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, rewritten, row);
          if (table === "messages" || table === "compactions") {
            eraseSummaries(db, db.value<string>(`SELECT session FROM ${table} WHERE rowid = ?`, row)!);
          }
        }
      }
    }
  }
}

/** Passes every stored text of every session through a function. An instruction whose words it changes is ended. */
export function rewriteSessionTexts(db: Database, rewrite: (text: string) => string): void {
  rewriteColumns(db, TEXTS, rewrite);
  db.run("UPDATE verdicts SET ruling = 'dropped' WHERE instr(quote, '[erased]')");
  // A rule is made of its quote's words.
  for (const table of ["proposed_guards", "stops"]) db.run(`DELETE FROM ${table} WHERE instr(quote, '[erased]')`);
  db.run("DELETE FROM heard_rules");
  db.run("UPDATE readings SET calls = '[]'");
  dropCarriedBlocks(db);
}

/** Removes what a session holds besides its messages, whose hashes keep them from being read again. */
export function clearSession(db: Database, id: string): void {
  for (const table of ["verdicts", "notes", "compactions", "handoffs", "stops", "heard_rules", "proposed_guards"]) {
    db.run(`DELETE FROM ${table} WHERE session = ?`, id);
  }
  db.run("UPDATE readings SET reply = '', calls = '[]' WHERE session = ?", id);
  dropCarriedBlocks(db);
}

/** The sessions that have a copy of a message, as a fork or a handoff does, each with the copy's id. */
export function copiesOf(db: Database, message: { digest: string; at: number }): { session: string; id: number }[] {
  return db.all("SELECT session, id FROM messages WHERE digest = :digest AND at = :at AND NOT gone", message);
}
