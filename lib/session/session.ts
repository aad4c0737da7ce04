import type { Database } from "../store/database.ts";
import { highestId, selectRows } from "../store/rows.ts";
import { ABOUT, type About, type Table } from "../store/tables.ts";
import type { Effect, Write } from "./effects.ts";

type Fields = Record<string, unknown>;

/** What has been read of one table, and what a draft has changed in it. An undefined row is a deleted one. */
interface Held {
  stored: Map<unknown, Fields>;
  /** How many of the last rows were asked for; Infinity once all have been read. */
  depth: number;
  changed: Map<unknown, Fields | undefined>;
  /** The two together, in order, until the next change. */
  view?: Fields[] | undefined;
  lastId?: number;
}

/** One session as it is stored. Each table is read on first use, so a hook pays only for what it looks at. */
export class Session {
  protected tables = new Map<Table<Fields>, Held>();
  protected writes: Write[] = [];

  constructor(readonly db: Database, readonly id: string) {}

  /** Where and when it ran. */
  get about(): Readonly<About> {
    return this.row(ABOUT);
  }

  /** The writes besides rows that a draft has listed so far. */
  get pending(): readonly Write[] {
    return this.writes;
  }

  /** Its rows of a table, in order: all of them, or the last few. */
  rows<Row>(table: Table<Row>, last = Infinity): readonly Readonly<Row>[] {
    const held = this.held(table), { key = "", order = key } = table as Table<Fields>;
    if (held.depth < last) {
      const rows = selectRows(this.db, table as Table<Fields>, this.id, last === Infinity ? -1 : last);
      for (const row of rows) if (!held.stored.has(row[key])) held.stored.set(row[key], row);
      Object.assign(held, { depth: rows.length < last ? Infinity : last, view: undefined });
    }
    held.view ??= [...new Map([...held.stored, ...held.changed]).values()].filter((row) => row !== undefined)
      .sort((a, b) => Number(a[order]) - Number(b[order]) || 0);
    return (last < held.view.length ? held.view.slice(-last) : held.view) as Row[];
  }

  /** Its one row of a table, or the row with a key; a blank one if there is none. */
  row<Row>(table: Table<Row>, key?: string | number): Readonly<Row> {
    return this.rows(table).find((row) => !table.key || row[table.key] === key) ??
      { ...table.blank, ...(table.key && { [table.key]: key }) };
  }

  protected held<Row>(table: Table<Row>): Held {
    const untyped = table as Table<Fields>;
    if (!this.tables.has(untyped)) this.tables.set(untyped, { stored: new Map(), depth: 0, changed: new Map() });
    return this.tables.get(untyped)!;
  }
}

/** A session with changes that are not stored. Reading it gives them back, and `effects` lists them for `apply`. */
export class Draft extends Session {
  /** The rows that differ from the stored ones, and then the other writes in order. A call with no id keeps no rows. */
  get effects(): Effect[] {
    const rows = [...this.id ? this.tables : []].flatMap(([table, { stored, changed }]) =>
      [...changed].filter(([key, row]) => !row || JSON.stringify(row) !== JSON.stringify(stored.get(key)))
        .map(([key, row]): Write => ({ kind: "row", table, key, row }))
    );
    return [...rows, ...this.writes].map((write) => ({ ...write, session: this.id }));
  }

  /** The rows of a table that have been set. */
  changed<Row>(table: Table<Row>): Row[] {
    return [...this.held(table).changed.values()].filter((row) => row !== undefined) as Row[];
  }

  /** Sets a row, in place of the one with its key. */
  put<Row>(table: Table<Row>, row: NoInfer<Row>): void {
    this.#change(table, table.key && row[table.key], row);
  }

  /** Changes some columns of the session's one row of a table, or of the row with a key. */
  patch<Row>(table: Table<Row>, changes: Partial<NoInfer<Row>>, key?: string | number): void {
    this.put(table, { ...this.row(table, key), ...changes });
  }

  /** Adds a row under the next id, and returns it. */
  add<Row extends { id: number }>(table: Table<Row>, fields: Partial<NoInfer<Row>>): Row {
    const held = this.held(table);
    held.lastId = (held.lastId ?? highestId(this.db, table, this.id)) + 1;
    const row = { ...table.blank, ...fields, id: held.lastId };
    this.put(table, row);
    return row;
  }

  /** Removes the row with a key, or the session's one row of a table. */
  remove<Row>(table: Table<Row>, key?: unknown): void {
    this.#change(table, key, undefined);
  }

  /** Lists a write that is not one of its rows. */
  also(write: Write): void {
    this.writes.push(write);
  }

  #change<Row>(table: Table<Row>, key: unknown, row: Row | undefined): void {
    const held = this.held(table);
    // A row that is removed before it was ever stored leaves nothing behind, or a long transcript's notes would pile up.
    if (!row && held.depth === Infinity && !held.stored.has(key)) held.changed.delete(key);
    else held.changed.set(key, row as Fields | undefined);
    held.view = undefined;
  }
}
