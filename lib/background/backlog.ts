import { Draft, type Session } from "../session/session.ts";
import { ABOUT, DISTILLATION, PROGRESS } from "../store/tables.ts";
import { markRead, nextDigest, render } from "./distiller/digest.ts";
import { BRIEF_REPLY, BRIEF_RULES, REPLY, RULES } from "./distiller/prompt.ts";
import { isBrief, rulesShown } from "./distiller/shown.ts";
import { type NoRoute, orNoRoute } from "../hosts/model_command.ts";
import { estimateTokens } from "./model/ask.ts";
import { type ByHand, destinationOf } from "./model/connect.ts";
import { caughtUp } from "../rules/read_to_end.ts";
import { isOff } from "../store/pauses.ts";
import { placeAt } from "../store/places.ts";
import type { Project } from "../store/projects.ts";
import { listSessions } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { type JobContext, ownSessions } from "./jobs.ts";

/** A session with words that the distiller hasn't read, and what reading them would cost. */
export interface Backlog {
  session: Session;
  calls: number;
  tokens: number;
  /** The name of the place that its text would go to, or why it can't be sent. */
  to: string | NoRoute;
}

/** A host's unread sessions in a project, oldest first so that later words win. Stores nothing. */
export function backlogOf(context: JobContext, project: Project, withHistory: boolean, byHand: ByHand): Backlog[] {
  const { db, host, env } = context;
  const known = ownSessions(context).map(({ id }) => new Draft(db, id))
    .filter((session) => session.about.scope === project.scope || session.row(DISTILLATION).due);
  return [...known, ...(withHistory ? pastSessions(context, project) : [])]
    .sort((a, b) => a.about.started - b.about.started)
    .flatMap((session) => {
      const cost = costOf(context, caughtUp(session));
      if (cost.calls === 0) return [];
      return { session, ...cost, to: orNoRoute(() => destinationOf(host, env, session, byHand).name) };
    });
}

/** The project's sessions that no hook ever saw. */
function pastSessions({ db, host, env }: JobContext, project: Project): Draft[] {
  const profile = host.profile(env);
  const seen = new Set(listSessions(db).map(({ id }) => id));
  return (isOff(db, project.path) ? [] : host.pastSessions?.(profile) ?? []).flatMap(
    ({ session: id, cwd, transcript }) => {
      const place = id && cwd && !seen.has(id) ? placeAt(db, cwd) : undefined;
      const started = stat(transcript)?.mtime?.getTime();
      if (place?.path !== project.path || !started) return [];
      const session = new Draft(db, id);
      const where = { root: place.root, checkout: place.path, scope: project.scope };
      session.patch(ABOUT, { host: host.name, profile, ...where, started, updated: started });
      session.patch(PROGRESS, { transcript });
      return session;
    },
  );
}

function costOf({ host }: JobContext, session: Draft): Pick<Backlog, "calls" | "tokens"> {
  const cost = { calls: 0, tokens: 0 };
  for (let more = true; more;) {
    const digest = nextDigest(host, session);
    if (digest.lines.length > 0) {
      cost.calls++;
      const [rules, shape] = isBrief(session, rulesShown(session, "")) ? [BRIEF_RULES, BRIEF_REPLY] : [RULES, REPLY];
      cost.tokens += estimateTokens(host, rules.length + digest.lines.map(render).join("\n").length, shape);
    }
    markRead(session, digest);
    more = digest.full;
  }
  return cost;
}
