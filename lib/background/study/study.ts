// The model reads a learning that the user wrote once, for keywords, guards and contradictions.
import { LIMITS } from "../../limits.ts";
import { isOverriding } from "../../store/overrides.ts";
import { notePair } from "../../store/pairs.ts";
import { related } from "../../rules/learnings/remember.ts";
import { Session } from "../../session/session.ts";
import { markOf } from "../../shell/check.ts";
import type { Database } from "../../store/database.ts";
import { addGuards, checksOfLearning, guardsOfLearning, markRemoved, saveGuards } from "../../store/guards.ts";
import { type Learning, learningById, saveLearning } from "../../store/learnings.ts";
import { addNotice, type Notice } from "../../store/notices.ts";
import { allProjects } from "../../store/projects.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { meetingIn } from "../../store/sources.ts";
import { log } from "../../system/log.ts";
import { userHome } from "../../system/paths.ts";
import { locate } from "../../system/project.ts";
import { redact } from "../../text/redact.ts";
import { clip, oneLine } from "../../text/strings.ts";
import type { JobContext } from "../jobs.ts";
import { layoutOf } from "../layout.ts";
import type { Model } from "../model/ask.ts";
import { lettered } from "../proposals.ts";
import { revisedGuards } from "./guards.ts";
import { type Item, promptFor, REPLY, RULES } from "./prompt.ts";

/** What came of reading some learnings. */
export interface Studied {
  read: number;
  /** The ids of those that got a guard, and of those that lost one, and the pairs that contradict each other. */
  guarded: string[];
  unguarded: string[];
  pairs: [string, string][];
}

const MOST = { keywords: 16, others: 12, pairs: 3 };

/** One model call for some learnings of one scope. If it fails, nothing changes and this throws. */
export async function study(
  { db, env, home }: Omit<JobContext, "host">,
  model: Model,
  learnings: Learning[],
  isInBackground = false,
): Promise<Studied> {
  const { scope } = learnings[0]!, root = allProjects(db).get(scope)?.path ?? userHome(env);
  const all = [...learnings, ...nearestTo(db, learnings)].map((learning, i): Item => (
    { id: `${i + 1}`, learning, guards: lettered(`${i + 1}`, guardsOfLearning(db, learning.id)) }
  ));
  const items = all.slice(0, learnings.length);
  const { rules } = await model(
    "upkeep",
    RULES,
    promptFor(layoutOf(root, userHome(env)), items, all.slice(items.length)),
    REPLY,
  );

  const trial = { session: new Session(db, ""), place: locate(root), start: root, home: userHome(env) };
  const meet = meetingIn(db, scope);
  const studied: Studied = { read: 0, guarded: [], unguarded: [], pairs: [] };
  for (const item of items) {
    // One that the model passes over counts as read, or it would be sent for ever.
    const answer = rules.find(({ id }) => id === item.id), { id, text, when, paths } = item.learning;
    const { guards, kept, dropped, refusals } = await revisedGuards(item, answer, trial);
    for (const reason of refusals) {
      log(home, "info", "study", `a guard that the model proposed for ${id} is left out: ${reason}`);
    }
    db.transaction(() => {
      const now = learningById(db, id);
      if (now?.text !== text || now.when !== when || now.paths.join() !== paths.join()) return;
      if (now.onRequest !== item.learning.onRequest) return;
      // Any part of the answer may repeat a learning that was erased during the call.
      if (!all.every(({ learning }) => learningById(db, learning.id))) return;
      // A command prints its own results, so only background work leaves a notice.
      const tell = (verb: Notice["verb"]) =>
        isInBackground &&
        addNotice(db, { session: "", scope, learning: id, verb, author: "distiller", at: Date.now() });
      const keywords = answer?.keywords.slice(0, MOST.keywords).join(", ") ?? "";
      saveLearning(db, now, clip(oneLine(redact(keywords)), LIMITS.keywordsChars).toWellFormed());
      studied.read++;
      saveGuards(
        db,
        id,
        guardsOfLearning(db, id).map((one) => kept.find(({ check }) => markOf(check) === markOf(one.check)) ?? one),
      );
      // What the user has removed must not come back in another form.
      const isGuarded = checksOfLearning(db, id).length === guardsOfLearning(db, id).length &&
        addGuards(db, id, guards);
      for (const mark of dropped) markRemoved(db, `${id}.${mark}`);
      if (isGuarded || dropped.length > 0) {
        studied[isGuarded ? "guarded" : "unguarded"].push(id);
        tell(isGuarded ? "guarded" : "unguarded");
      }
      const contradicted = all.filter((one) =>
        one !== item && answer?.contradicts.slice(0, MOST.pairs).includes(one.id)
      );
      for (const { learning: other } of contradicted) {
        if (!meet(now, other) || now.onRequest || other.onRequest || isOverriding(db, id, other.id)) continue;
        if (studied.pairs.some(([a, b]) => a === other.id && b === id)) continue;
        if (!notePair(db, id, other.id, other.updated > now.updated ? other.id : id)) continue;
        studied.pairs.push([id, other.id]);
        tell("contradicts");
      }
    });
  }
  return studied;
}

/** For some of the learnings, the nearest other one that sessions get with it. */
function nearestTo(db: Database, learnings: Learning[]): Learning[] {
  const taken = new Set(learnings.map(({ id }) => id));
  const nearest = learnings.flatMap(({ text, scope }) =>
    related(db, text, [...new Set([scope, GLOBAL])], 2).filter(({ id }) => !taken.has(id) && taken.add(id))
  );
  return nearest.slice(0, MOST.others);
}
