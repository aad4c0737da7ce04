// Reading and writing whole rows of the tables in tables.ts.
import type { Database } from "./database.ts";
import type { Declared, Table } from "./tables.ts";

/** A session's rows of a table in order: all of them, or the last few. */
export function selectRows<Row>(db: Database, table: Table<Row>, session: string, last = -1): Row[] {
  const { name, blank, key, order = key } = table;
  const fields = Object.entries(blank as object).map(([column, value]) => {
    const plain = typeof value === "boolean" ? `json(iif(${column}, 'true', 'false'))` : column;
    return `'${column}', ${typeof value === "object" ? `json(${column})` : plain}`;
  });
  // One JSON value reaches JavaScript several times faster than the rows.
  const rows = db.value<string>(
    `SELECT json_group_array(json_object(${fields}))
     FROM (SELECT * FROM ${name} WHERE session = ? ${order ? `ORDER BY ${order} DESC` : ""} LIMIT ?)`,
    ...[session, last],
  );
  return JSON.parse(rows!).reverse();
}

/** The highest `id` among a session's rows of a table; 0 if it has none. */
export function highestId(db: Database, { name }: Declared, session: string): number {
  return db.value<number>(`SELECT max(id) FROM ${name} WHERE session = ?`, session) ?? 0;
}

/** Stores a row, in place of the one with its key. */
export function writeRow<Row>(db: Database, { name, blank }: Table<Row>, session: string, row: Row): void {
  const columns = Object.keys(blank as object) as (keyof Row & string)[];
  const values = columns.map((one) => [one, typeof blank[one] === "object" ? JSON.stringify(row[one]) : row[one]]);
  db.run(
    `REPLACE INTO ${name} (session, ${columns}) VALUES (:session, :${columns.join(", :")})`,
    { ...Object.fromEntries(values), session },
  );
}

/** Deletes the row with a key, or a session's one row of a table that has no key. */
export function deleteRow<Row>(db: Database, { name, key }: Table<Row>, session: string, value: unknown): void {
  db.run(`DELETE FROM ${name} WHERE session = :session ${key ? `AND ${key} = :value` : ""}`, { session, value });
}
