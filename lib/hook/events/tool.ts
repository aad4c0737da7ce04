import { actionOf } from "../../guard/files.ts";
import { breachesOf } from "../../guard/in_force.ts";
import { stop } from "../../guard/stop.ts";
import { indexOf, rulesTouched } from "../../recall/rank.ts";
import { heard } from "../../rules/hear.ts";
import type { Session } from "../../session/session.ts";
import { projectAt } from "../../store/projects.ts";
import { inside, userHome } from "../../system/paths.ts";
import { contextOf, pathPurpose, send, sendIfOwed, update } from "../delivery.ts";
import { type At, type Reply, SILENCE } from "../state.ts";

/** A call that breaks a guard is stopped. Any other may carry a block that is owed, or the rules for its files. */
export function atTool(call: At<"tool">): Reply {
  const { config, host, env, event, session, place, now } = call;
  if (event.call.kind === "shell" && /holdfast\S*['"]? +\w/.test(event.call.command)) {
    session.also({ kind: "asking", host: host.name, at: now });
  }
  const stopped = config["guard.enabled"] && check(call);
  if (stopped) return stopped;
  // Some hosts have no event after a compaction, or none after a subagent's.
  const owed = (event.agent || host.compactsAside) && contextOf(call).phase === "begun" && sendIfOwed(call);
  if (owed) return owed;

  const files = () =>
    actionOf(event.call, event.cwd, userHome(env)).touches.flatMap(({ path }) => inside(place.root, path) ?? []);
  const { touched, shown } = contextOf(call),
    fresh = rulesTouched(indexOf(call), files).filter((id) => !touched.includes(id));
  if (fresh.length === 0) return SILENCE;
  update(call, { touched: [...touched, ...fresh] });
  return host.blockPerRequest ? SILENCE : send(call, { ...pathPurpose(call), shown });
}

function check({ db, env, event, session, project, visited, now, ...call }: At<"tool">): Reply | undefined {
  const place = visited?.place ?? call.place, { scope } = visited ? projectAt(db, place) : project;
  const brokenIn = (record: Session) =>
    breachesOf({ session: record, scope, now }, event.call, event.cwd || place.root, place, userHome(env));
  let record: Session = session, breaches = brokenIn(session);
  // What was said earlier in the project that the call is made in holds there too.
  if (breaches.length === 0 && visited?.record) {
    record = heard(db, visited.record, "ends");
    breaches = brokenIn(record).filter(({ guard }) => guard.source === "message");
  }
  return breaches.length > 0
    ? { ...stop({ session, record, event, root: place.root, now }, breaches), breaches }
    : undefined;
}
