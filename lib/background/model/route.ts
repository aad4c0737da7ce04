// What a hook notes of where its session goes. Nothing here is slow to load.
import type { HookEvent, Host } from "../../hosts/host.ts";
import { NoRoute } from "../../hosts/model_command.ts";
import type { Draft, Session } from "../../session/session.ts";
import { DISTILLATION, MESSAGES, PROGRESS, type Route, ROUTES } from "../../store/tables.ts";
import { commandLineOf } from "../../system/ancestors.ts";
import type { Environment } from "../../system/paths.ts";
import { hash } from "../../text/hash.ts";
import type { Json } from "../../text/json.ts";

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

/** Notes a route. If the session was resumed with another provider, its earlier words are marked as read, and not sent. */
export function noteRoute(session: Draft, route: Route): void {
  const old = session.row(ROUTES).route;
  if (old && JSON.stringify(old) !== JSON.stringify(route)) {
    for (const message of session.rows(MESSAGES)) session.put(MESSAGES, { ...message, judged: true });
    const { cursor } = session.row(PROGRESS);
    session.patch(DISTILLATION, { cursor, turn: cursor, due: false, promising: false, cued: [] });
  }
  session.put(ROUTES, { route, skipped: "" });
}
