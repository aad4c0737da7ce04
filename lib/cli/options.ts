import { UsageError } from "../errors.ts";
import type { Learning } from "../store/learnings.ts";
import { inside, slashed } from "../system/paths.ts";
import type { Call, Option } from "./command.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import { redact, type Redaction } from "../text/redact.ts";

/** The options that limit a learning to some files or to a time. */
export const REACH: Record<string, Option> = {
  path: { about: "Only for these files, from the project's root; may be repeated", value: "GLOB", many: true },
  until: { about: "Its last day, as YYYY-MM-DD", value: "DATE" },
};

/** What those options say, in the project at `root`. An empty value lifts the limit. */
export function reachOf(options: Call["options"], root: string): Partial<Pick<Learning, "paths" | "until">> {
  const [path, until] = [options.get("path"), options.get("until")];
  const globs = path?.split("\n").map((glob) => glob.trim()).filter(Boolean);
  return {
    ...(globs && { paths: globs.map((glob) => inProject(glob, root)) }),
    ...(until !== undefined && { until: until ? endOf(until) : 0 }),
  };
}

function inProject(glob: string, root: string): string {
  const relative = inside(root, slashed(glob)) ?? slashed(glob);
  if (!relative || relative.startsWith("../")) {
    throw new UsageError(`--path must name files in the project, not "${glob}"`);
  }
  return relative;
}

/** The end of a day in the user's zone, or an exact time in ISO 8601. */
function endOf(date: string): number {
  const day = /^(\d{4}-\d\d-\d\d)(T.+)?$/.exec(date.trim());
  const at = day ? Date.parse(day[1] + (day[2] ?? "T23:59:59.999")) : NaN;
  // `Date` would take 30 February for 2 March.
  if (!(at > 0) || new Date(day![1]!).getUTCDate() !== Number(day![1]!.slice(8))) {
    throw new UsageError(`--until must be a date such as 2027-03-31, not "${date}"`);
  }
  return at;
}

/** The `--host` option. */
export function hostOption(about: string): Option {
  return { about, choices: HOSTS.map(({ name }) => name) };
}

/** The host that `--host` names, else the fallback. */
export function chosenHosts({ options }: Call, fallback: Host[] = HOSTS): Host[] {
  return options.has("host") ? HOSTS.filter(({ name }) => name === options.get("host")) : fallback;
}

/** The option of a command that stores the user's text. */
export const KEEP_SECRETS: Record<string, Option> = { "no-redact": { about: "Keep what looks like a secret" } };

/** The kinds of secret that storing these texts took out, and lines that tell the user. None shows a whole secret. */
export function redactionsIn(
  options: Call["options"],
  ...texts: (string | undefined)[]
): { redacted: string[]; lines: string[] } {
  const found: Redaction[] = [];
  if (!options.has("no-redact")) { for (const text of texts) redact(text ?? "", found); }
  const lines = found.map(({ kind, secret }) => `Redacted "${secret.slice(0, 2)}…" (${kind}).`);
  return {
    redacted: found.map(({ kind }) => kind),
    lines: lines.length > 0 ? [...lines, "If it is no secret, --no-redact keeps it."] : [],
  };
}
