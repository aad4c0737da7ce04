import { loadConfig } from "../../config/load.ts";
import { messageOf } from "../../errors.ts";
import { repositoryHere } from "../../guard/manage.ts";
import { troubleWith } from "../../repository/current.ts";
import { RULES_FILE } from "../../repository/file.ts";
import { DAY } from "../../limits.ts";
import { databaseFile, openDatabase, StoreError } from "../../store/database.ts";
import { probe, sqliteVersion } from "../../store/upkeep.ts";
import { realPath } from "../../system/files.ts";
import { readLog } from "../../system/log.ts";
import type { Environment } from "../../system/paths.ts";
import { findProgram, outputOf } from "../../system/process.ts";
import { atLeast, count } from "../../text/strings.ts";
import type { Host } from "../../hosts/host.ts";
import { ELSEWHERE } from "../../background/model/connect.ts";
import { skippedSessions } from "../../store/session_list.ts";
import { listSessions } from "../../store/sessions.ts";

/** One finding. `action` is a failure that only the user can mend, and so no fault of the install. */
export interface Diagnosis {
  name: string;
  status: "ok" | "warning" | "action" | "failed";
  detail: string;
  /** What to do about it. */
  fix?: string;
}

const FIXED_SQLITE = "3.51.3";

/** What is wrong with the database, found by reading all of it and writing to it; undefined if nothing is. */
export function databaseFault(home: string): unknown {
  try {
    using db = openDatabase(home, "write");
    probe(db);
  } catch (error) {
    return error;
  }
}

/** Checks the database, the settings and the log. */
export async function checkData(home: string, env: Environment): Promise<Diagnosis[]> {
  const fault = databaseFault(home);
  const { problems } = await loadConfig(home);
  const errors = readLog(home).filter(({ level, at }) => level === "error" && at > Date.now() - DAY);
  const last = errors.at(-1);
  const checks: Diagnosis[] = [
    fault === undefined ? { name: "Database", status: "ok", detail: `${databaseFile(home)} is whole and writable` } : {
      name: "Database",
      status: "failed",
      detail: messageOf(fault),
      ...(!(fault instanceof StoreError) && { fix: `check the permissions and the free space of ${home}` }),
    },
    ...problems.map((detail): Diagnosis => ({
      name: "Settings",
      status: "action",
      detail,
      fix: "correct the file; `holdfast config` lists the settings",
    })),
  ];
  const sqlite = sqliteVersion();
  if (!atLeast(sqlite, FIXED_SQLITE)) {
    const detail = `this build has SQLite ${sqlite}, where a rare race can corrupt the database`;
    checks.push({ name: "SQLite", status: "warning", detail, fix: `use a build with SQLite ${FIXED_SQLITE} or later` });
  }
  if (await isOnNetwork(home, env)) {
    const detail = `${home} is on a network file system, where SQLite's locks can't be trusted`;
    checks.push({
      name: "Data folder",
      status: "warning",
      detail,
      fix: "set HOLDFAST_HOME to a folder on a local disk",
    });
  }
  // Logged once for a session, so it must not be hidden by a later error.
  const unread = readLog(home).findLast(({ source, at }) => source === "transcript" && at > Date.now() - 7 * DAY);
  if (unread) checks.push({ name: "Transcript", status: "warning", detail: unread.message, fix: "upgrade holdfast" });
  if (last && last.source !== "transcript") {
    const detail = `${count(errors.length, "problem")} in the last day; the latest: ${last.source}: ${last.message}`;
    checks.push({ name: "Log", status: "warning", detail, fix: "see `holdfast log`" });
  }
  return checks;
}

/** A mount's source names a machine: `host:/path` for NFS and sshfs, `//host/share` for SMB. */
async function isOnNetwork(home: string, env: Environment): Promise<boolean> {
  if (env.os === "windows") return realPath(home).startsWith("//");
  return /\n(?:[^\s/]+:|\/\/)/.test(await outputOf(findProgram("df", env), ["-P", home], { timeoutMs: 5_000 }));
}

/** A warning for each host whose latest session could not be distilled, for a reason that won't pass by itself. */
export function checkLearning(home: string, hosts: Host[]): Diagnosis[] {
  using db = openDatabase(home, "read");
  const sessions = listSessions(db);
  const skipped = skippedSessions(db, -1).filter(({ reason }) => reason !== ELSEWHERE);
  return hosts.flatMap(({ name, title }): Diagnosis[] => {
    // The very latest may be too young to have been tried.
    const recent = sessions.filter(({ host }) => host === name).slice(0, 2).map(({ id }) => id);
    const reason = skipped.find(({ session }) => recent.includes(session))?.reason;
    return reason
      ? [{ name: title, status: "warning", detail: `background learning is off for a session: ${reason}` }]
      : [];
  });
}

/** A finding on the rules file of the working tree that holds a folder, if it has one. */
export async function checkRepository(home: string, cwd: string): Promise<Diagnosis[]> {
  using db = openDatabase(home, "read");
  const repository = await repositoryHere(db, cwd), { digest, problem, rules } = repository.copy;
  const name = "Repository";
  if (problem) return [{ name, status: "action", detail: troubleWith(repository), fix: "correct the file" }];
  return digest ? [{ name, status: "ok", detail: `${RULES_FILE} has ${count(rules.length, "rule")}` }] : [];
}
