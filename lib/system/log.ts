import { LIMITS } from "../limits.ts";
import { isObject, tryParse } from "../text/json.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";
import { makePrivateFolder, readHead, stat } from "./files.ts";

/** Something that went wrong, background work that was done, or a rule that was ended. */
export interface LogLine {
  at: number;
  level: "error" | "info";
  source: string;
  message: string;
}

/** The log's two halves, older first. They are plain files, so that trouble with the database can be logged. */
export function logFiles(home: string): [string, string] {
  return [`${home}/log.old.jsonl`, `${home}/log.jsonl`];
}

/** Appends to the bounded log. Never throws: on a full or read-only disk there is nowhere left to report to. */
export function log(home: string, level: LogLine["level"], source: string, message: string): void {
  const [old, current] = logFiles(home);
  const line: LogLine = { at: Date.now(), level, source, message: clip(redact(message.slice(0, 2_000)), 500) };
  try {
    makePrivateFolder(home);
    if ((stat(current)?.size ?? 0) > LIMITS.logBytes / 2 - 4_096) Deno.renameSync(current, old);
    Deno.writeTextFileSync(current, JSON.stringify(line) + "\n", { append: true, mode: 0o600 });
  } catch { /* see above */ }
}

/** Logs that a rule was ended or switched off. */
export function logChange(home: string, message: string): void {
  log(home, "info", "rules", message);
}

/** The whole log, oldest first. */
export function readLog(home: string): LogLine[] {
  return logFiles(home).flatMap((file) => readHead(file, LIMITS.logBytes).split("\n")).map(tryParse)
    .filter((line): line is LogLine =>
      isObject(line) && typeof line.at === "number" && typeof line.message === "string"
    );
}
