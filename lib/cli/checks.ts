import type { Check } from "../installer/doctor/check.ts";
import { table } from "./layout.ts";

const LABELS: Record<Check["status"], string> = { ok: "ok", warning: "warning", action: "TO DO", failed: "FAILED" };

/** The doctor's findings, each with its remedy. */
export function checkLines(checks: Check[]): string[] {
  return table(
    checks.map(({ name, status, detail, fix }) => [LABELS[status], name, detail + (fix ? `\nFix: ${fix}` : "")]),
  );
}
