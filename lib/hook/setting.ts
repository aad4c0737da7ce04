import type { Setting } from "../guard/judge.ts";
import { HOOK_MS } from "../limits.ts";
import { workOf } from "../session/work.ts";
import { projectAt } from "../store/projects.ts";
import { PROGRESS } from "../store/tables.ts";
import { realPath } from "../system/files.ts";
import { userHome } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import type { HookCall } from "./state.ts";

/** What an event's guards are judged in: the session's project, or another that the agent has gone into. */
export function settingOf(call: HookCall, visited?: Place): Setting {
  const { db, host, env, event, session, place, project, repository, now } = call;
  const { scope } = visited ? projectAt(db, visited) : project;
  let deadline: number | undefined;
  const earlier = () => {
    deadline ??= performance.now() + HOOK_MS.guards;
    const transcript = event.transcript || session.row(PROGRESS).transcript;
    return transcript ? workOf(host, transcript, deadline, event.name === "preview" ? undefined : event) : [];
  };
  return {
    session,
    place: visited ?? place,
    start: realPath(event.startedIn || event.cwd || place.root),
    scope,
    repository,
    now,
    home: userHome(env),
    earlier,
  };
}
