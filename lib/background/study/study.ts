// The model reads a learning that the user wrote once, for keywords, guards and contradictions.
import { stopsExample, type Trial } from "../../guard/proof.ts";
import { isCondition } from "../../language/read.ts";
import { LIMITS } from "../../limits.ts";
import { notePair } from "../../rules/learnings/conflicts.ts";
import { related } from "../../rules/learnings/remember.ts";
import { Session } from "../../session/session.ts";
import { type Check, EVERY_FILE, markOf, stopsEveryChange } from "../../shell/check.ts";
import type { Database } from "../../store/database.ts";
import { guardsOfLearning, saveGuards } from "../../store/guards.ts";
import { type Learning, learningById, saveLearning } from "../../store/learnings.ts";
import { addNotice, type Notice } from "../../store/notices.ts";
import { allProjects } from "../../store/projects.ts";
import { GLOBAL } from "../../store/scopes.ts";
import type { QuotedCheck } from "../../store/tables.ts";
import { log } from "../../system/log.ts";
import { userHome } from "../../system/paths.ts";
import { locate } from "../../system/project.ts";
import { redact } from "../../text/redact.ts";
import { clip, oneLine } from "../../text/strings.ts";
import type { JobContext } from "../jobs.ts";
import { layoutOf } from "../layout.ts";
import type { Model } from "../model/ask.ts";
import { lettered, prove } from "../proposals.ts";
import { prescribedBeside } from "./prescribed.ts";
import { type Answer, type Item, promptFor, REPLY, RULES } from "./prompt.ts";

/** What came of reading some learnings. */
export interface Studied {
  read: number;
  /** The ids of those that got a guard, and of those that lost one, and the pairs that contradict each other. */
  guarded: string[];
  unguarded: string[];
  pairs: [string, string][];
}

const MOST = { keywords: 16, others: 12 };

/** One model call for some learnings of one scope. If it fails, nothing changes and this throws. */
export async function study(
  { db, env, home }: Omit<JobContext, "host">,
  model: Model,
  learnings: Learning[],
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
  const studied: Studied = { read: 0, guarded: [], unguarded: [], pairs: [] };
  for (const item of items) {
    // One that the model passes over counts as read, or it would be sent for ever.
    const answer = rules.find(({ id }) => id === item.id), { id, text, when, paths } = item.learning;
    const { guards, dropped, refusals } = await guardsFor(item, answer, trial);
    for (const reason of refusals) {
      log(home, "info", "study", `a guard that the model proposed for ${id} is left out: ${reason}`);
    }
    db.transaction(() => {
      const now = learningById(db, id);
      if (now?.text !== text || now.when !== when || now.paths.join() !== paths.join()) return;
      const tell = (verb: Notice["verb"]) =>
        addNotice(db, { session: "", scope, learning: id, verb, author: "distiller", at: Date.now() });
      const keywords = answer?.keywords.slice(0, MOST.keywords).join(", ") ?? "";
      saveLearning(db, now, clip(oneLine(redact(keywords)), LIMITS.keywordsChars).toWellFormed());
      const kept = guardsOfLearning(db, id).filter(({ check }) => !dropped.includes(markOf(check)));
      saveGuards(db, id, [...kept, ...guards]);
      studied.read++;
      if (guards.length > 0) studied.guarded.push(id), tell("guarded");
      else if (dropped.length > 0) studied.unguarded.push(id), tell("unguarded");
      for (
        const { learning: other } of all.filter((one) =>
          one !== item && answer?.contradicts.slice(0, 3).includes(one.id)
        )
      ) {
        if (studied.pairs.some(([a, b]) => a === other.id && b === id)) continue;
        if (!notePair(db, id, other.id, other.updated > now.updated ? other.id : id)) continue;
        studied.pairs.push([id, other.id]);
        tell("contradicts");
      }
    });
  }
  return studied;
}

/** The guards that an answer adds, and the marks of those that the learning loses. */
async function guardsFor(
  { learning, guards: old }: Item,
  answer: Answer | undefined,
  trial: Trial,
): Promise<{ guards: QuotedCheck[]; dropped: string[]; refusals: string[] }> {
  const { text, origin, when, paths } = learning, quote = answer?.quote.trim() ?? "";
  let prescribed: string[] | undefined;
  const stopsPrescribed = async (check: Check) => {
    for (const command of check.kind === "command" ? prescribed ??= prescribedBeside(trial.session.db, learning) : []) {
      if (await stopsExample([check], command, trial)) return true;
    }
    return false;
  };
  const dropped: string[] = [];
  for (const [id, { check }] of old) {
    // Words that were said in a session were judged there, with what they answered.
    if (origin !== "said" && answer?.wrong.includes(id) || await stopsPrescribed(check)) dropped.push(markOf(check));
  }
  const { guards, refusals } = await prove(answer?.guards ?? [], {
    words: quote.length >= 4 && text.includes(quote) ? quote : text,
    known: [...old.values()].map(({ check }) => check).filter((check) => !dropped.includes(markOf(check))),
    trial,
    unopposed: [],
    async objection(check) {
      if (quote.length < 4 || !oneLine(text).includes(oneLine(quote))) return "it doesn't quote the rule";
      if (origin === "import" && isCondition(when)) return "its rule holds only on an occasion";
      if (paths.length > 0 && (check.kind !== "path" || check.glob === EVERY_FILE)) {
        return "its rule is only for some files";
      }
      if (stopsEveryChange(check)) return "it stops every change";
      if (await stopsPrescribed(check)) return "it stops a command that the same file prescribes";
    },
  });
  return { guards, dropped, refusals };
}

/** For some of the learnings, the nearest other one that sessions get with it. */
function nearestTo(db: Database, learnings: Learning[]): Learning[] {
  const taken = new Set(learnings.map(({ id }) => id));
  const nearest = learnings.flatMap(({ text, scope }) =>
    related(db, text, [...new Set([scope, GLOBAL])], 2).filter(({ id }) => !taken.has(id) && taken.add(id))
  );
  return nearest.slice(0, MOST.others);
}
