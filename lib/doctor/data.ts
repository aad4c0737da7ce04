import { loadConfig } from "../config/load.ts";
import { messageOf } from "../errors.ts";
import { DAY } from "../limits.ts";
import { databaseFile, openDatabase, StoreError } from "../store/database.ts";
import { probe } from "../store/upkeep.ts";
import { readLog } from "../system/log.ts";
import { count } from "../text/strings.ts";
import type { Check } from "./check.ts";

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
export async function checkData(home: string): Promise<Check[]> {
  const fault = databaseFault(home);
  const { problems } = await loadConfig(home);
  const errors = readLog(home).filter(({ level, at }) => level === "error" && at > Date.now() - DAY);
  const last = errors.at(-1);
  const checks: Check[] = [
    fault === undefined ? { name: "Database", status: "ok", detail: `${databaseFile(home)} is whole and writable` } : {
      name: "Database",
      status: "failed",
      detail: messageOf(fault),
      ...(!(fault instanceof StoreError) && { fix: `check the permissions and the free space of ${home}` }),
    },
    ...problems.map((detail): Check => ({
      name: "Settings",
      status: "action",
      detail,
      fix: "correct the file; `holdfast config` lists the settings",
    })),
  ];
  if (last) {
    const detail = `${count(errors.length, "problem")} in the last day; the latest: ${last.source}: ${last.message}`;
    checks.push({ name: "Log", status: "warning", detail, fix: "see `holdfast log`" });
  }
  return checks;
}
