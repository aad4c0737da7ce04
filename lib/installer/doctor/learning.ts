import type { Host } from "../../hosts/host.ts";
import { ELSEWHERE } from "../../background/model/connect.ts";
import { openDatabase } from "../../store/database.ts";
import { skippedSessions } from "../../store/routes.ts";
import { listSessions } from "../../store/sessions.ts";
import type { Check } from "./check.ts";

/** A warning for each host whose latest session could not be distilled, for a reason that won't pass by itself. */
export function checkLearning(home: string, hosts: Host[]): Check[] {
  using db = openDatabase(home, "read");
  const sessions = listSessions(db);
  const skipped = skippedSessions(db, -1).filter(({ reason }) => reason !== ELSEWHERE);
  return hosts.flatMap(({ name, title }): Check[] => {
    // The very latest may be too young to have been tried.
    const recent = sessions.filter(({ host }) => host === name).slice(0, 2).map(({ id }) => id);
    const reason = skipped.find(({ session }) => recent.includes(session))?.reason;
    return reason
      ? [{ name: title, status: "warning", detail: `background learning is off for a session: ${reason}` }]
      : [];
  });
}
