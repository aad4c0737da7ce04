import { backup, DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { messageOf } from "../errors.ts";
import { HOOK_MS } from "../limits.ts";
import { makePrivateFolder, readHead, remove, stat } from "../system/files.ts";
import { sleep, takeLock } from "../system/lock.ts";
import { MIGRATIONS } from "./migrations/mod.ts";

/** What is wrong with a database, in terms that decide the remedy. */
export type Trouble = "damaged" | "newer" | "locked" | "full" | "read-only";

const EXPLANATIONS: Record<Trouble, string> = {
  "damaged": "is damaged; `holdfast doctor --fix` keeps the file and recovers from the last backup",
  "newer": "was written by a newer holdfast; install that version again",
  "locked": "is locked by another process; try again, or end that process",
  "full": "cannot be written: the disk is full or failing; free some space",
  "read-only": "cannot be written; check the permissions and the disk of its folder",
};

/** A failure of the database, with a message that names the file and the remedy. */
export class StoreError extends Error {
  constructor(readonly trouble: Trouble, file: string) {
    super(`the database ${file} ${EXPLANATIONS[trouble]}`);
  }
}

/** `hook` trades waiting and flushing for speed. `read` creates no store, and changes one only to migrate it. */
export type Access = "write" | "hook" | "read";

const COMMAND_WAIT_MS = 20_000;
// A waiting connection tries again at least every 100 ms.
const BATCH_MS = 400;
const BATCH_PAUSE_MS = 110;
const SMALL_WAL_BYTES = 256 * 1024;

/** A value for a `?`, or first an object of values for `:name` parameters. Keys that the SQL lacks are passed over. */
type Bound = SQLInputValue | object;

/** An open SQLite database. Only the modules beside this one give it SQL. */
export class Database implements Disposable {
  #readOnly = false;
  #sqlite: DatabaseSync;
  #statements = new Map<string, { statement: StatementSync; names: string[] }>();
  #inTransaction = false;
  /** SQLite's `data_version` when it was last read, if waits start again. Other processes' commits change it. */
  #version: number | undefined;

  constructor(readonly file: string, options: { readOnly?: boolean } = {}) {
    this.#sqlite = this.#explained(() => new DatabaseSync(file, options));
  }

  /** Every row of a query. */
  all<Row>(sql: string, ...values: Bound[]): Row[] {
    return this.#explained(() => this.#call(sql, values, "all") as Row[]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: Bound[]): Value | undefined {
    return Object.values(this.all<Record<string, Value>>(sql, ...values)[0] ?? {})[0];
  }

  /** Runs one change, and returns the number of the row that it inserted, if any. */
  run(sql: string, ...values: Bound[]): number {
    if (this.#readOnly) throw new StoreError("read-only", this.file);
    return this.#explained(() => Number(this.#call(sql, values, "run").lastInsertRowid));
  }

  /** Sets how long a write waits for another process's lock. */
  waitForLock(ms: number): void {
    this.#version = undefined;
    this.exec(`PRAGMA busy_timeout = ${ms}`);
  }

  /** Makes a wait start again while others commit. SQLite's waiters don't queue, so in a crowd one can lose every try. */
  waitWhileOthersWrite(): void {
    this.#version = this.version;
  }

  /** Runs statements that take no values. */
  exec(sql: string): void {
    this.#explained(() => this.#sqlite.exec(sql));
  }

  /** A number that changes whenever another process commits. */
  get version(): number {
    return this.value("PRAGMA data_version")!;
  }

  /** Makes every later write an error, as when it is opened only for reading or lies where nothing can be written. */
  frozen(): this {
    this.#readOnly = true;
    return this;
  }

  /** Takes the write lock, until `commit` or `rollBack`. Returns true, or throws. */
  begin(): true {
    if (this.#readOnly) throw new StoreError("read-only", this.file);
    this.exec("BEGIN IMMEDIATE");
    return this.#inTransaction = true;
  }

  /** Takes the write lock if it can be had within a short time, and says whether it was. */
  tryToBegin(waitMs: number): boolean {
    const usual = this.value<number>("PRAGMA busy_timeout")!;
    this.waitForLock(Math.min(waitMs, usual));
    try {
      return this.begin();
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      this.waitForLock(usual);
      return false;
    }
  }

  /** Stores what was written under the lock, if that is held, and gives it up. */
  commit(): void {
    if (this.#inTransaction) this.exec("COMMIT");
    this.#inTransaction = false;
  }

  /** Undoes what was written under the lock, and gives it up. */
  rollBack(): void {
    this.#inTransaction = false;
    try {
      this.#sqlite.exec("ROLLBACK");
    } catch { /* SQLite rolls back by itself after a full disk */ }
  }

  /** Runs `work` under the write lock, all or nothing. Inside another transaction it joins that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    this.begin();
    try {
      const result = work();
      this.commit();
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /** Maps many items in short transactions, with pauses in which a waiting hook can take the lock. */
  inBatches<Item, Result>(items: Item[], work: (item: Item) => Result): Result[] {
    const results: Result[] = [];
    while (results.length < items.length) {
      if (results.length > 0) sleep(BATCH_PAUSE_MS);
      const until = performance.now() + BATCH_MS;
      this.transaction(() => {
        do results.push(work(items[results.length]!)); while (
          results.length < items.length && performance.now() < until
        );
      });
    }
    return results;
  }

  /** Copies the database, as of one moment, into an empty file that then stands alone. */
  async copyTo(file: string): Promise<void> {
    await backup(this.#sqlite, file, { rate: 2 ** 30 });
    using copy = new Database(file);
    copy.exec("PRAGMA journal_mode = DELETE");
  }

  /** For a process about to exit. Closing flushes the write-ahead log to disk, so a hook does it only now and then. */
  leave(): void {
    if ((stat(`${this.file}-wal`)?.size ?? 0) > SMALL_WAL_BYTES) this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#sqlite.close();
    if (this.file.endsWith(databaseFile(""))) keepSideFiles(this.file);
  }

  /** Names become places once for each statement: Deno binds by name much more slowly. */
  #call<Method extends "all" | "run">(sql: string, values: Bound[], method: Method): ReturnType<StatementSync[Method]> {
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      const names: string[] = [], [first] = values;
      const placed = typeof first === "object" && first
        ? sql.replace(/:(\w+)/g, (_, name) => (names.push(name), "?"))
        : sql;
      this.#statements.set(sql, prepared = { statement: this.#sqlite.prepare(placed), names });
    }
    return prepared.statement[method](...bound(prepared.names, values)) as ReturnType<StatementSync[Method]>;
  }

  #explained<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      const trouble = troubleOf(messageOf(error));
      if (trouble === "locked" && !this.#inTransaction && this.#othersWrote()) return this.#explained(action);
      throw trouble ? new StoreError(trouble, this.file) : error;
    }
  }

  #othersWrote(): boolean {
    const seen = this.#version;
    if (seen === undefined) return false;
    // Unset meanwhile, so that a read which is locked out too ends the wait.
    this.#version = undefined;
    this.waitWhileOthersWrite();
    return this.#version !== seen;
  }
}

/** The last connection removes the two side files. In a sandbox where nothing can be written, reading needs them. */
function keepSideFiles(file: string): void {
  try {
    const { uid, gid } = Deno.statSync(file);
    for (const side of [`${file}-wal`, `${file}-shm`].filter((side) => !stat(side))) {
      Deno.writeTextFileSync(side, "", { createNew: true, mode: 0o600 });
      // Under sudo they must stay the user's.
      if (uid !== null) Deno.chownSync(side, uid, gid);
    }
  } catch { /* another process has made them, or nothing can be written here */ }
}

function bound(names: string[], values: Bound[]): SQLInputValue[] {
  const [given] = values;
  if (typeof given !== "object" || given === null) return values as SQLInputValue[];
  return names.map((name) => given[name as keyof object]).map((value) => typeof value === "boolean" ? +value : value);
}

/** The database's file in a data folder. */
export function databaseFile(home: string): string {
  return `${home}/holdfast.db`;
}

/** Copies a database's file with its write-ahead log, byte for byte, without opening it. */
export function copyDatabase(from: string, to: string): void {
  for (const suffix of ["", "-wal"].filter((suffix) => stat(from + suffix))) {
    Deno.writeFileSync(to + suffix, Deno.readFileSync(from + suffix), { mode: 0o600 });
  }
}

/** Removes a database's file and its side files. */
export function removeDatabase(file: string): void {
  for (const suffix of ["", "-journal", "-wal", "-shm"]) remove(file + suffix);
}

/** Opens the store, creating and migrating it as needed. A damaged or newer one is refused untouched. */
export function openDatabase(home: string, access: Access): Database {
  const file = databaseFile(home);
  const waitMs = access === "hook" ? HOOK_MS.lock : COMMAND_WAIT_MS;
  if (!stat(file)) {
    if (access === "read") return migrate(new Database(":memory:")).frozen();
    create(home, waitMs);
  }
  // Given a write-ahead log, SQLite would write pages from it over a file that is no longer a database.
  if (readHead(file, 15) !== "SQLite format 3") {
    Deno.openSync(file).close(); // An unreadable file isn't damaged, and this says why.
    throw new StoreError("damaged", file);
  }
  const db = new Database(file);
  try {
    db.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA synchronous = ${access === "hook" ? "NORMAL" : "FULL"}`);
    const version = db.value<number>("PRAGMA user_version")!;
    if (version < 1) throw new StoreError("damaged", file);
    if (access !== "hook") db.waitWhileOthersWrite();
    if (version !== MIGRATIONS.length) migrate(db);
    return access === "read" ? db.frozen() : db;
  } catch (error) {
    db[Symbol.dispose]();
    const unwritable = error instanceof StoreError && (error.trouble === "read-only" || error.trouble === "full");
    if (!unwritable || access === "write") throw error;
    return openFrozen(file, error);
  }
}

/** A copy of the store that is thrown away when it is closed, for trying a change out. */
export async function openScratchCopy(home: string): Promise<Database> {
  if (!stat(databaseFile(home))) return migrate(new Database(":memory:"));
  using db = openDatabase(home, "read");
  const folder = Deno.makeTempDirSync({ prefix: "holdfast-" });
  await db.copyTo(`${folder}/copy`);
  return new class extends Database {
    override [Symbol.dispose](): void {
      super[Symbol.dispose]();
      remove(folder);
    }
  }(`${folder}/copy`);
}

/** Reading in WAL mode writes to two side files. A sole reader needs only one, empty; failing that, a copy is read. */
function openFrozen(file: string, cause: StoreError): Database {
  const aside = cause.trouble === "read-only" ? Deno.makeTempDirSync({ prefix: "holdfast-" }) : undefined;
  try {
    if (aside) copyDatabase(file, `${aside}/copy`);
    const db = new Database(aside ? `${aside}/copy` : file);
    db.exec("PRAGMA locking_mode = EXCLUSIVE");
    if (aside) migrate(db);
    if (db.value("PRAGMA user_version") !== MIGRATIONS.length) throw cause;
    return db.frozen();
  } finally {
    // Windows can't remove a file that is open, and is left to clean its temporary folder.
    if (aside && Deno.build.os !== "windows") remove(aside);
  }
}

/** Built aside and renamed, so that an empty or half-made file under the real name always means damage. */
function create(home: string, waitMs: number): void {
  const file = databaseFile(home);
  const draft = `${file}.new`;
  makePrivateFolder(home);
  using lock = takeLock(home, "create", waitMs);
  if (!lock) throw new StoreError("locked", file);
  if (stat(file)) return;
  [file, draft].forEach(removeDatabase);
  Deno.writeTextFileSync(draft, "", { mode: 0o600 });
  {
    using db = new Database(draft);
    // Deno allows VACUUM only to a program with every permission, so the file has to shrink another way.
    db.exec("PRAGMA auto_vacuum = INCREMENTAL");
    migrate(db).exec("PRAGMA journal_mode = WAL");
  }
  Deno.renameSync(draft, file);
}

function migrate(db: Database): Database {
  const refuseNewer = (): number => {
    const version = db.value<number>("PRAGMA user_version")!;
    if (version > MIGRATIONS.length) throw new StoreError("newer", db.file);
    return version;
  };
  refuseNewer();
  db.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const step of MIGRATIONS.slice(refuseNewer())) typeof step === "string" ? db.exec(step) : step(db);
    db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
  return db;
}

function troubleOf(message: string): Trouble | undefined {
  if (/malformed|not a database|corrupt|vtable constructor/.test(message)) return "damaged";
  if (/is locked|locking protocol/.test(message)) return "locked";
  if (/disk is full|disk I\/O/.test(message)) return "full";
  if (/readonly|unable to open/.test(message)) return "read-only";
}
