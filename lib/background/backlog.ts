import { nextDigest, render } from "../learning/distiller/digest.ts";
import { RULES } from "../learning/distiller/prompt.ts";
import { estimateTokens } from "../learning/model.ts";
import { locate } from "../project.ts";
import { newSession, type Session } from "../session/session.ts";
import type { Project } from "../store/projects.ts";
import { allSessions } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { ownSessions, type Workshop } from "./workshop.ts";

/** A session with words that the distiller hasn't read, and what reading them would cost. */
export interface Backlog {
  session: Session;
  calls: number;
  tokens: number;
}

/** A host's unread sessions in a project, oldest first so that later words win. Stores nothing. */
export function backlogOf(workshop: Workshop, project: Project, withHistory: boolean): Backlog[] {
  const known = ownSessions(workshop).filter(({ scope, due }) => scope === project.scope || due);
  return [...known, ...(withHistory ? pastSessions(workshop, project) : [])]
    .filter(({ transcript }) => stat(transcript)?.isFile).sort((a, b) => a.started - b.started)
    .map((session) => costOf(workshop, session)).filter(({ calls }) => calls > 0);
}

/** The project's sessions that no hook ever saw. All of such a transcript is a gap. */
function pastSessions({ db, host, env }: Workshop, project: Project): Session[] {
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

function costOf({ host }: Workshop, session: Session): Backlog {
  const backlog = { session, calls: 0, tokens: 0 };
  for (let from = session.learned;;) {
    const { promising, lines, end } = nextDigest(host, session.transcript, from);
    if (!promising) return backlog;
    backlog.calls++;
    backlog.tokens += estimateTokens(RULES.length + lines.map(render).join("\n").length);
    from = end;
  }
}
