import { makePrivateFolder, namesIn, remove } from "../system/files.ts";
import { awaitLock, takeLock } from "../system/lock.ts";
import { copyDatabase, Database, databaseFile, openDatabase, removeDatabase, StoreError } from "./database.ts";
import { saveGuards } from "./guards.ts";
import { isStored, readableLearnings, saveLearning } from "./learnings.ts";
import { SESSION_TABLES } from "./tables.ts";
import { checkIntegrity } from "./upkeep.ts";

/** The backups, newest first. They are numbered and not dated, so that a wrong clock can't make the newest look old. */
function backupsIn(home: string): string[] {
  const numbers = namesIn(folderOf(home)).filter((name) => /^\d+\.db$/.test(name)).map((name) => parseInt(name));
  return numbers.sort((a, b) => b - a).map((n) => `${folderOf(home)}/${n}.db`);
}

/** Damaged databases that recovery has set aside, with their side files. */
export function damagedFilesIn(home: string): string[] {
  return namesIn(home).filter((name) => name.startsWith("holdfast.db.damaged-")).map((name) => `${home}/${name}`);
}

/** Copies a database that is whole, and drops all but the newest `keep` copies. */
export async function backUp(db: Database, home: string, keep: number): Promise<void> {
  using _lock = awaitLock(home, "backup", 60_000);
  await copyAndPrune(db, home, keep);
}

/** Replaces all backups with one fresh copy, if there are any. One that is still being made is waited for, and counts. */
export async function renewBackups(db: Database, home: string): Promise<void> {
  using _lock = awaitLock(home, "backup", 60_000);
  // A process that was killed while it copied has left its draft.
  removeDatabase(draftIn(home));
  if (backupsIn(home).length > 0) await copyAndPrune(db, home, 1);
}

async function copyAndPrune(db: Database, home: string, keep: number): Promise<void> {
  checkIntegrity(db);
  const older = backupsIn(home), draft = draftIn(home);
  makePrivateFolder(folderOf(home));
  removeDatabase(draft);
  Deno.writeTextFileSync(draft, "", { mode: 0o600 });
  try {
    await db.copyTo(draft);
    Deno.renameSync(draft, `${folderOf(home)}/${Number(/(\d+)\.db$/.exec(older[0] ?? "")?.[1] ?? 0) + 1}.db`);
  } finally {
    remove(draft);
  }
  older.slice(keep - 1).forEach(remove);
}

/** Sets a damaged database aside, starts from the newest whole backup, and adds what can still be read of the old. */
export function recover(home: string, now: number): { kept: string; backup: string | undefined; salvaged: number } {
  const file = databaseFile(home);
  const kept = `${file}.damaged-${now}`;
  const draft = `${file}.recovered`;
  const backup = backupsIn(home).find(isWhole);
  {
    using lock = takeLock(home, "create", 20_000);
    if (!lock) throw new StoreError("locked", file);
    copyDatabase(file, kept);
    if (backup) {
      Deno.copyFileSync(backup, draft);
      using db = new Database(draft);
      db.exec("PRAGMA journal_mode = WAL");
    }
    [`${file}-wal`, `${file}-shm`].forEach(remove);
    if (backup) Deno.renameSync(draft, file);
    else remove(file);
  }
  return { kept, backup, salvaged: salvage(home, kept) };
}

/** Besides learnings: their projects, guards, the sessions' records, and what the user has erased or stopped trusting. */
const ALSO_SALVAGED = {
  projects: "true",
  guards: "true",
  removed_guards: "true",
  sources: "true",
  erased: "true",
  state: "name IN ('trusted', 'keyNames')",
  pauses: "true",
  absences: "true",
  learned_in: "true",
  wordings: "true",
  ...Object.fromEntries(SESSION_TABLES.filter(({ salvaged }) => salvaged).map(({ name }) => [name, "session != ''"])),
};

/** Works on a copy, since opening a database can change it. */
function salvage(home: string, damaged: string): number {
  const copy = `${databaseFile(home)}.salvage`;
  using db = openDatabase(home, "write");
  using cleanup = new DisposableStack();
  cleanup.defer(() => removeDatabase(copy));
  copyDatabase(damaged, copy);
  const old = cleanup.use(new Database(copy));
  const readable = (table: string, where: string): Record<string, string>[] => {
    try {
      return old.all(`SELECT * FROM ${table} WHERE ${where}`);
    } catch {
      return [];
    }
  };
  return db.transaction(() => {
    for (const [table, where] of Object.entries(ALSO_SALVAGED)) {
      for (const row of readable(table, where)) {
        const columns = Object.keys(row);
        db.run(`REPLACE INTO ${table} (${columns}) VALUES (:${columns.join(", :")})`, row);
      }
    }
    for (const { name } of SESSION_TABLES.filter(({ derived }) => derived)) db.run(`DELETE FROM ${name}`);
    const newer = readableLearnings(old).filter((learning) => !isStored(db, learning));
    const guards = new Map(readable("learnings", "guards != ''").map(({ id, guards }) => [id, guards!]));
    for (const learning of newer) {
      saveLearning(db, learning);
      if (guards.has(learning.id)) saveGuards(db, learning.id, JSON.parse(guards.get(learning.id)!));
    }
    return newer.length;
  });
}

function isWhole(backup: string): boolean {
  try {
    using db = new Database(backup, { readOnly: true });
    checkIntegrity(db);
    return db.value<number>("PRAGMA user_version")! > 0;
  } catch {
    return false;
  }
}

function folderOf(home: string): string {
  return `${home}/holdfast-backups`;
}

function draftIn(home: string): string {
  return `${folderOf(home)}/new`;
}
