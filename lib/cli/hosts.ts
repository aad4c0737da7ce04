import type { Check } from "../doctor/check.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import type { Call, Option } from "./command.ts";
import { table } from "./layout.ts";

/** The `--host` option. */
export function hostOption(about: string): Option {
  return { about, choices: HOSTS.map(({ name }) => name) };
}

/** The host that `--host` names, else the fallback. */
export function chosenHosts({ options }: Call, fallback: Host[] = HOSTS): Host[] {
  return options.has("host") ? HOSTS.filter(({ name }) => name === options.get("host")) : fallback;
}

const LABELS: Record<Check["status"], string> = { ok: "ok", warning: "warning", action: "TO DO", failed: "FAILED" };

/** The doctor's findings, each with its remedy. */
export function checkLines(checks: Check[]): string[] {
  return table(
    checks.map(({ name, status, detail, fix }) => [LABELS[status], name, detail + (fix ? `\nFix: ${fix}` : "")]),
  );
}
