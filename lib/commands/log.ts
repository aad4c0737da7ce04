import { type Command, wholeNumber } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { sessionIfAny } from "../session/find.ts";
import { openDatabase, StoreError } from "../store/database.ts";
import { type Injection, recentInjections } from "../store/injections.ts";
import { OUTCOMES, recentStops, type Stop } from "../store/stops.ts";
import { readLog } from "../system/log.ts";
import { count } from "../text/strings.ts";

/** `holdfast log` */
export const log: Command = {
  usage: "",
  summary: "Show injections, stopped calls, ended rules, background work and errors",
  details:
    "An injection is confirmed once a later hook has found it in the host's transcript, or if holdfast put it into the request itself.",
  options: {
    limit: { about: "How many entries, by default 30", value: "N" },
    session: { about: "Only this session's injections and stops", value: "ID" },
  },
  run(call) {
    const { home, options, report } = call;
    const limit = wholeNumber(call, "limit", 30);
    const session = options.get("session");
    const entries = [
      ...stored(home, limit, session),
      ...(session ? [] : readLog(home)).map(({ level, ...line }) => ({ type: level, ...line })),
    ].sort((a, b) => a.at - b.at).slice(-limit);
    const rows = entries.map((entry) => [
      moment(entry.at),
      entry.type === "injection"
        ? describe(entry)
        : entry.type === "stop"
        ? describeStop(entry)
        : `${entry.source}${entry.type === "error" ? " failed" : ""}: ${entry.message}`,
    ]);
    report(entries, ...table(rows));
    if (entries.length === 0 && !options.has("json")) warn("Nothing has been logged.");
  },
};

/** The errors matter most when the database can't be read. */
function stored(
  home: string,
  limit: number,
  given: string | undefined,
): (Injection & { type: "injection" } | Stop & { type: "stop" })[] {
  try {
    using db = openDatabase(home, "read");
    // The log outlasts a session's record.
    const session = given ? sessionIfAny(db, given) || given : "";
    return [
      ...recentInjections(db, limit, session).map((injection) => ({ type: "injection" as const, ...injection })),
      ...recentStops(db, limit, { session }).map((stop) => ({ type: "stop" as const, ...stop })),
    ];
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    warn(`holdfast: ${error.message}`);
    return [];
  }
}

function describe({ event, session, agent, chars, confirmed, instructions, learnings }: Injection): string {
  return `${event} in ${session.slice(0, 8) || "no session"}${agent && " (subagent)"}, ` +
    `${confirmed ? "delivery confirmed" : "not confirmed"}: ${count(chars, "character")}, ` +
    `${count(instructions, "instruction")}, ${count(learnings.length, "learning")} ${learnings.join(" ")}`;
}

function describeStop({ outcome, call, session, agent, guard, rule, quote }: Stop): string {
  return `${OUTCOMES[outcome]} in ${session.slice(0, 8) || "no session"}` +
    `${agent && " (subagent)"}: ${call}; guard ${guard}, ${rule}${quote && `: "${quote}"`}`;
}
