import { hash } from "../text/hash.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A table with rows for each session. A column's type is that of its value in `blank`; an object is stored as JSON. */
export interface Table<Row> {
  name: string;
  blank: Row;
  /** The column that tells one session's rows apart. With none, a session has one row. */
  key?: keyof Row & string;
  /** The column to sort by, if not the key. */
  order?: keyof Row & string;
}

/** Where and when a session ran. */
export interface About {
  host: string;
  /** The host's profile folder, which decides whose login a model call uses. */
  profile: string;
  /** The top of its working tree. */
  root: string;
  /** The path of its clone, which all worktrees share. Sessions belong to a clone, and learnings to a scope. */
  checkout: string;
  scope: Scope;
  started: number;
  updated: number;
  /** The session that it was forked from or handed. */
  parent: string;
}

const ABOUT: Table<About> = {
  name: "sessions",
  blank: { host: "", profile: "", root: "", checkout: "", scope: "", started: 0, updated: 0, parent: "" },
};

type Fields = Record<string, unknown>;

/**
 * One session's rows. Each table is read on first use and changed in memory, and `save` writes what differs. So a hook
 * pays only for what it looks at, and can still answer when the database can't be written.
 */
export class Session {
  #tables = new Map<Table<Fields>, { rows: Fields[]; stored: Map<unknown, string> }>();
  #lastIds = new Map<string, number>();
  #deferred: ((db: Database) => void)[] = [];

  constructor(readonly db: Database, readonly id: string) {}

  /** Where and when it ran. `started` is 0 for a session that no hook has seen. */
  get about(): About {
    return this.row(ABOUT);
  }

  /** Its rows of a table, in order, as a list to change in place. */
  rows<Row>(table: Table<Row>): Row[] {
    const untyped = table as Table<Fields>;
    let held = this.#tables.get(untyped);
    if (!held) {
      const lines = this.db.value<string>(selection(untyped), this.id)?.split("\n") ?? [];
      const rows: Fields[] = JSON.parse(`[${lines}]`);
      held = { rows, stored: new Map(rows.map((row, i) => [row[table.key ?? ""], lines[i]!])) };
      this.#tables.set(untyped, held);
    }
    return held.rows as Row[];
  }

  /** Its one row of a table, or the row with a key. A blank one is added if there is none. */
  row<Row>(table: Table<Row>, key?: string): Row {
    const found = this.rows(table).find((row) => !table.key || row[table.key] === key);
    return found ?? this.add(table, table.key ? { [table.key]: key } as Partial<Row> : {});
  }

  /** The highest `id` in a table, without reading its rows; 0 if it has none. */
  lastId<Row extends { id: number }>(table: Table<Row>): number {
    const held = this.#tables.get(table as Table<Fields>)?.rows as Row[] | undefined;
    if (!held) return this.db.value<number>(`SELECT max(id) FROM ${table.name} WHERE session = ?`, this.id) ?? 0;
    return this.#lastIds.get(table.name) ?? held.reduce((most, { id }) => Math.max(most, id), 0);
  }

  /** Adds a row at the end. An `id` column gets the next number. */
  add<Row>(table: Table<Row>, fields: Partial<Row>): Row {
    const rows = this.rows(table);
    const id = table.key === "id" && this.lastId(table as Table<Row & { id: number }>) + 1;
    if (id) this.#lastIds.set(table.name, id);
    rows.push({ ...JSON.parse(JSON.stringify(table.blank)), ...fields, ...(id && { id }) });
    return rows.at(-1)!;
  }

  /** Keeps a write to some other table until `save`. */
  defer(write: (db: Database) => void): void {
    this.#deferred.push(write);
  }

  /** Writes every change. Call it in the transaction in which the rows were read. */
  save(): void {
    for (const [table, held] of this.id ? this.#tables : []) {
      const { name, key = "" } = table;
      const before = held.stored;
      held.stored = new Map(held.rows.map((row) => [row[key], JSON.stringify(row)]));
      for (const row of held.rows) if (before.get(row[key]) !== held.stored.get(row[key])) this.#write(table, row);
      for (const gone of before.keys()) {
        if (!held.stored.has(gone)) {
          this.db.run(`DELETE FROM ${name} WHERE session = ? AND ${key} = ?`, this.id, `${gone}`);
        }
      }
    }
    for (const write of this.#deferred.splice(0)) write(this.db);
  }

  #write({ name, blank }: Table<Fields>, row: Fields): void {
    const columns = Object.keys(blank);
    const values = columns.map((column) => [column, isJson(blank[column]) ? JSON.stringify(row[column]) : row[column]]);
    this.db.run(
      `REPLACE INTO ${name} (session, ${columns}) VALUES (:session, :${columns.join(", :")})`,
      { ...Object.fromEntries(values), session: this.id },
    );
  }
}

function isJson(blank: unknown): boolean {
  return typeof blank === "object";
}

/** All rows as lines of JSON in one value, which reaches JavaScript several times faster than the rows themselves. */
function selection({ name, blank, key, order = key }: Table<Fields>): string {
  const fields = Object.entries(blank).map(([column, value]) => {
    const typed = typeof value === "boolean" ? `json(iif(${column}, 'true', 'false'))` : column;
    return `'${column}', ${isJson(value) ? `json(${column})` : typed}`;
  });
  return `SELECT group_concat(json_object(${fields}), char(10))
    FROM (SELECT * FROM ${name} WHERE session = ? ${order ? `ORDER BY ${order}` : ""})`;
}

/** Reads, changes and stores a session under the write lock, so that no hook's change in between is lost. */
export function updateSession<Result>(db: Database, id: string, change: (session: Session) => Result): Result {
  return db.transaction(() => {
    const session = new Session(db, id);
    const result = change(session);
    session.save();
    return result;
  });
}

/** A session in a list. */
export interface Listed extends About {
  id: string;
}

/** Sessions, the most recently active first: all, or those of one clone. */
export function listSessions(db: Database, checkout?: string, limit = -1): Listed[] {
  return db.all(
    `SELECT session AS id, ${Object.keys(ABOUT.blank)} FROM sessions ${checkout ? "WHERE checkout = :checkout" : ""}
     ORDER BY updated DESC, rowid DESC LIMIT :limit`,
    { checkout, limit },
  );
}

/** The id of a session's record in a project that it has moved to. Its first record has the host's own id. */
export function recordIdFor(session: string, checkout: string): string {
  return `${session}+${hash(checkout).slice(-6)}`;
}

/** The host's own id for the session that a record is of. */
export function hostIdOf(record: string): string {
  return record.replace(/\+\w{6}$/, "");
}

/** The records of a host's session, one for each project that it has worked in, the most recently active first. */
export function recordsOf(db: Database, session: string): Listed[] {
  return db.all(
    `SELECT session AS id, ${Object.keys(ABOUT.blank)} FROM sessions
     WHERE session = ?1 OR session BETWEEN ?1 || '+' AND ?1 || ',' ORDER BY updated DESC`,
    session,
  );
}

/** Whether any session of a clone is known to have a block in its conversation. */
export function someHoldsBlock(db: Database, checkout: string): boolean {
  return Boolean(
    db.value("SELECT 1 FROM sessions JOIN contexts USING (session) WHERE checkout = ? AND holdsBlock", checkout),
  );
}

/** Makes each host that gets the block with every request get a new one. */
export function dropCarriedBlocks(db: Database): void {
  db.run("UPDATE contexts SET carried = json_set(carried, '$.text', NULL) WHERE carried ->> 'text' IS NOT NULL");
}

/** Every table that has a row only for as long as its session is kept. */
const PER_SESSION = [
  ...["readings", "messages", "verdicts", "notes", "contexts", "distillations", "compactions", "handoffs", "notices"],
  ...["stops", "heard_rules", "proposed_guards"],
  ...["routes", "hidden_words"],
  "sessions",
];

/** Removes sessions with all that they hold. */
export function deleteSessions(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const table of PER_SESSION) {
      db.run(`DELETE FROM ${table} WHERE session IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
    }
  });
}

/** Removes sessions that were last active before a time, and returns how many. */
export function pruneSessions(db: Database, before: number): number {
  const old = db.all<{ session: string }>("SELECT session FROM sessions WHERE updated < ?", before);
  deleteSessions(db, old.map(({ session }) => session));
  db.run("DELETE FROM revisions WHERE at < ?", before);
  return old.length;
}
