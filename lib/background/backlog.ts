import { nextDigest, render } from "../distiller/digest.ts";
import { REPLY, RULES } from "../distiller/prompt.ts";
import { estimateTokens } from "../model/ask.ts";
import { newSession, type Session } from "../session/session.ts";
import type { Project } from "../store/projects.ts";
import { allSessions } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { locate } from "../system/project.ts";
import { type JobContext, ownSessions } from "./jobs.ts";

/** A session with words that the distiller hasn't read, and what reading them would cost. */
export interface Backlog {
  session: Session;
  calls: number;
  tokens: number;
}

/** A host's unread sessions in a project, oldest first so that later words win. Stores nothing. */
export function backlogOf(context: JobContext, project: Project, withHistory: boolean): Backlog[] {
  const known = ownSessions(context).filter(({ scope, due }) => scope === project.scope || due);
  return [...known, ...(withHistory ? pastSessions(context, project) : [])]
    .filter(({ transcript }) => stat(transcript)?.isFile).sort((a, b) => a.started - b.started)
    .map((session) => costOf(context, session)).filter(({ calls }) => calls > 0);
}

/** The project's sessions that no hook ever saw. All of such a transcript is a gap. */
function pastSessions({ db, host, env }: JobContext, project: Project): Session[] {
  const profile = host.profile(env);
  const seen = new Set(allSessions(db).map(({ id }) => id));
  return host.pastSessions(profile).flatMap(({ session: id, cwd, transcript }): Session[] => {
    const place = id && cwd && !seen.has(id) ? locate(cwd) : undefined;
    const info = stat(transcript);
    if (place?.path !== project.path || !info) return [];
    const where = { host: host.name, profile, root: place.root, scope: project.scope, transcript };
    return [{ ...newSession(id, "", info.mtime?.getTime() ?? 0), ...where, gap: [0, info.size] }];
  });
}

function costOf({ host }: JobContext, session: Session): Backlog {
  const backlog = { session, calls: 0, tokens: 0 };
  for (let from = session.learned;;) {
    const { promising, lines, end } = nextDigest(host, session.transcript, from);
    if (!promising) return backlog;
    backlog.calls++;
    backlog.tokens += estimateTokens(host, RULES.length + lines.map(render).join("\n").length, REPLY);
    from = end;
  }
}
