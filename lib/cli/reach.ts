import { UsageError } from "../errors.ts";
import type { Learning } from "../store/learnings.ts";
import { inside, slashed } from "../system/paths.ts";
import type { Call, Option } from "./command.ts";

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
