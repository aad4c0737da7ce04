// Which rows some work has changed, and what they were before, so that it can be taken back exactly.
import { Database } from "./database.ts";
import { aroundRawWrite } from "./learnings.ts";

/** The tables that the user's changes are in, each with its key. */
const KEYS: Record<string, string[]> = {
  learnings: ["id"],
  overrides: ["loser", "winner"],
  learned_in: ["item", "clone"],
  wordings: ["item", "clone"],
  guards: ["id"],
  removed_guards: ["id"],
  switched_off: ["scope", "id"],
  handoffs: ["worktree"],
  state: ["name"],
  verdicts: ["session", "id"],
};

/** The tables that are read in the order of their row numbers, and have no column for those. */
const ORDERED = ["guards", "wordings"];

type Row = Record<string, string | number | null>;

/** One row as it was and as it became. Either is undefined where there was none. */
export interface Change {
  table: string;
  key: (string | number)[];
  before: Row | undefined;
  after: Row | undefined;
}

/** Does some work in a transaction of its own, once for a connection, and returns the rows that it changed. */
export function journalled<Result>(db: Database, work: () => Result): [Result, Change[]] {
  db.exec("PRAGMA temp_store = MEMORY; CREATE TEMP TABLE touched (name, key)");
  for (const [table, key] of Object.entries(KEYS)) {
    for (const [event, row] of [["INSERT", "new"], ["UPDATE", "new"], ["DELETE", "old"]]) {
      db.exec(
        `CREATE TEMP TRIGGER ${table}_${event} AFTER ${event} ON ${table}
         BEGIN INSERT INTO touched VALUES ('${table}', json_array(${key.map((column) => `${row}.${column}`)})); END`,
      );
    }
  }
  // Until the commit, another connection still reads what was there before.
  using earlier = new Database(db.file, { readOnly: true });
  return db.transaction(() => {
    const result = work();
    const changes = db.all<{ name: string; key: string }>("SELECT DISTINCT * FROM touched").map(({ name, key }) => {
      const place = { table: name, key: JSON.parse(key) };
      return { ...place, before: rowAt(earlier, place), after: rowAt(db, place) };
    });
    return [result, changes.filter(({ before, after }) => !isSame(before, after))];
  });
}

/** Whether every row is still as some changes left it. */
export function areLatest(db: Database, changes: Change[]): boolean {
  return changes.every((change) => isSame(rowAt(db, change), change.after));
}

/** Puts back the rows that were there before some changes. */
export function revert(db: Database, changes: Change[]): void {
  for (const { table, key, before } of changes) {
    const write = () => {
      db.run(`DELETE FROM ${table} WHERE ${matching(table)}`, ...key);
      if (!before) return;
      const isTaken = before.rowid && db.value(`SELECT 1 FROM ${table} WHERE rowid = ?`, before.rowid);
      const row = { ...before, ...(isTaken ? { rowid: null } : {}) }, columns = Object.keys(row);
      db.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`, ...Object.values(row));
    };
    if (table === "learnings") aroundRawWrite(db, String(key[0]), write);
    else write();
  }
}

function rowAt(db: Database, { table, key }: Pick<Change, "table" | "key">): Row | undefined {
  const columns = ORDERED.includes(table) ? "rowid AS rowid, *" : "*";
  return db.all<Row>(`SELECT ${columns} FROM ${table} WHERE ${matching(table)}`, ...key)[0];
}

function matching(table: string): string {
  return KEYS[table]!.map((column) => `${column} = ?`).join(" AND ");
}

function isSame(a: Row | undefined, b: Row | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
