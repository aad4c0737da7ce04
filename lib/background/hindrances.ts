// When the model can't read a session, its user is told once what no longer works.
import type { Host } from "../hosts/host.ts";
import { DAY } from "../limits.ts";
import { changeSession } from "../rules/apply.ts";
import type { Database } from "../store/database.ts";
import { readState, writeState } from "../store/state.ts";
import { DISTILLATION } from "../store/tables.ts";
import { OverBudget } from "./model/ask.ts";

const LACK = "only plainly worded rules are enforced or lifted, and nothing is learned in the background. " +
  "Your messages are still restored after a compaction.";

/** Keeps a line for a session's user about a call that was refused for a reason, or that failed. */
export function noteHindrance(db: Database, host: Host, id: string, cause: unknown): void {
  const [kind, line] = hindranceOf(cause);
  // On a host with no model every session would get the line, so it is given only once.
  if (!host.model && readState(db, `toldOfNoModel.${host.name}`)) return;
  if (!host.model) writeState(db, `toldOfNoModel.${host.name}`, true);
  changeSession(db, id, (session) => {
    session.patch(DISTILLATION, {
      hindrances: { [kind]: `holdfast: ${line}`, ...session.row(DISTILLATION).hindrances },
    });
  });
}

function hindranceOf(cause: unknown): [kind: string, line: string] {
  if (typeof cause === "string") return ["route", `no model can read this session, as ${cause}. So ${LACK}`];
  if (!(cause instanceof OverBudget)) {
    return ["failure", `a model call failed; \`holdfast status\` says why. Until one works, ${LACK}`];
  }
  const day = Math.floor(Date.now() / DAY);
  return cause.isReserve
    ? [
      `reserve ${day}`,
      `${cause.message}. Other messages, and rules that were imported or added, wait until 00:00 UTC.`,
    ]
    : [`cap ${day}`, `${cause.message}. Until 00:00 UTC, ${LACK}`];
}
