// What a hook notes of where its session goes. Nothing here is slow to load.
import type { HookEvent, Host } from "../../hosts/host.ts";
import { type Launch, NoRoute } from "../../hosts/model_command.ts";
import { DISTILLATION } from "../../session/distillation.ts";
import { MESSAGES } from "../../session/messages.ts";
import { READING } from "../../session/unread.ts";
import type { Session, Table } from "../../store/sessions.ts";
import { commandLineOf } from "../../system/ancestors.ts";
import type { Environment } from "../../system/paths.ts";
import { hash } from "../../text/hash.ts";
import type { Json } from "../../text/json.ts";

/** How a session was started, with a hash of its endpoint and account; or why they can't be known. */
export type Route = { launch: Launch; seal: string } | { unknown: string };

/** One row for each session: its route if a hook has noted one, and why the last call for it was not made. */
export const ROUTES: Table<{ route: Route | null; skipped: string }> = {
  name: "routes",
  blank: { route: null, skipped: "" },
};

/** The route of a session that runs in this environment and folder. */
export function routeOf(host: Host, env: Environment, cwd: string, commandLine: () => string[] | undefined): Route {
  if (!host.model) return { unknown: `${host.title} doesn't tell hooks which provider a session uses` };
  try {
    const launch = host.model.launch(env, cwd, commandLine);
    return { launch, seal: hash(JSON.stringify(host.model.identity(env, launch))) };
  } catch (error) {
    if (error instanceof NoRoute) return { unknown: error.message };
    throw error;
  }
}

/** The events at which a session whose start we missed gets its route. */
const LATE_EVENTS: HookEvent["kind"][] = ["prompt", "turnEnd", "beforeCompaction", "end"];

/**
 * The route to note at this event, if any. A host reads its settings when it starts, so that is when we do: a later
 * edit of them must not move the session.
 */
export function routeAt(
  { host, env, event, payload }: { host: Host; env: Environment; event: HookEvent; payload: Json },
  session: Session,
): Route | undefined {
  const isLate = LATE_EVENTS.includes(event.kind) && !event.agent && !session.row(ROUTES).route;
  if (!session.id || !(event.kind === "start" || isLate)) return undefined;
  if (host.model && !host.model.isCaller(payload, env)) return { unknown: `nothing shows that ${host.title} ran it` };
  return routeOf(host, env, event.cwd, () => commandLineOf(host.name));
}

/** Notes a route. If the session was resumed somewhere else, what it said before is not for there. */
export function noteRoute(session: Session, route: Route): void {
  const row = session.row(ROUTES);
  if (row.route && JSON.stringify(row.route) !== JSON.stringify(route)) {
    for (const message of session.rows(MESSAGES)) message.judged = true;
    Object.assign(session.row(DISTILLATION), { cursor: session.row(READING).cursor, due: false, promising: false });
  }
  Object.assign(row, { route, skipped: "" });
}
