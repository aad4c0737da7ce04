import { changeSession } from "../../rules/apply.ts";
import { ruleId } from "../../rules/fold.ts";
import { give, heard } from "../../rules/hear.ts";
import { related } from "../../rules/learnings/remember.ts";
import { CUT, liveMessages } from "../../rules/standing.ts";
import type { Draft, Session } from "../../session/session.ts";
import { markRemoved } from "../../store/guards.ts";
import { type Learning, learningById } from "../../store/learnings.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { DISTILLATION, MESSAGES, VERDICTS } from "../../store/tables.ts";
import { log } from "../../system/log.ts";
import { userHome } from "../../system/paths.ts";
import { locate } from "../../system/project.ts";
import { count } from "../../text/strings.ts";
import type { JobContext } from "../jobs.ts";
import { layoutOf } from "../layout.ts";
import type { Model } from "../model/ask.ts";
import { type Digest, markRead, nextDigest } from "./digest.ts";
import { ownWords } from "./evidence.ts";
import { takeLessons } from "./lessons.ts";
import { liftVerdicts, type Misread, misreadIn } from "./lifts.ts";
import { BRIEF_REPLY, BRIEF_RULES, type Distilled, promptFor, REPLY, RULES } from "./prompt.ts";
import { rulesFound, ruleVerdicts, stillStanding } from "./rules.ts";
import { isBrief, rulesShown } from "./shown.ts";

/** What one pass did. */
export interface Pass {
  calls: number;
  learned: Learning[];
  /** How many rules it found, and how many messages that lift or allow something. */
  rules: number;
  lifts: number;
  /** There is more to read. */
  more: boolean;
}

const MOST_STORED = 8;
const NOTHING = { calls: 0, learned: [], rules: 0, lifts: 0 };

/** What some passes came to, in words. */
export function outcomeOf(passes: Pass[]): string {
  const sum = (key: "calls" | "rules" | "lifts") => passes.reduce((total, pass) => total + pass[key], 0);
  const lessons = new Set(passes.flatMap(({ learned }) => learned.map(({ id }) => id))).size;
  const more = [sum("rules") && count(sum("rules"), "rule"), sum("lifts") && count(sum("lifts"), "lift")].filter(
    Boolean,
  );
  return `${[...more, count(lessons, "lesson")].join(", ")} from ${count(sum("calls"), "model call")}`;
}

/** One pass over a session's new words: at most one model call. If that fails, nothing changes and this throws. */
export async function distil({ db, host, env, home }: JobContext, id: string, model: Model): Promise<Pass> {
  const before = heard(db, id), { root, scope } = before.about;
  const digest = nextDigest(host, before);
  const known = before.rows(MESSAGES).length;
  const finish = (session: Draft) => {
    markRead(session, digest);
    // A hook may have asked again during the call, for messages that this pass didn't see.
    const { due, cued } = session.row(DISTILLATION);
    const isDue = digest.full || cued.length > 0 || due && session.rows(MESSAGES).length > known;
    session.patch(DISTILLATION, { due: isDue });
  };
  if (digest.lines.length === 0) {
    changeSession(db, id, finish);
    return { ...NOTHING, more: digest.full };
  }
  const wordsOf = (...left: string[]) =>
    digest.lines.filter(({ who }) => !left.includes(who)).map(({ text }) => text).join("\n");
  const stored = related(db, wordsOf("agent", "call", "output", "pasted"), [scope, GLOBAL], MOST_STORED);
  const shown = rulesShown(before, wordsOf("output"));
  const purpose = before.row(DISTILLATION).cued.length > 0 ? "message" : "batch";
  let reply: Distilled;
  if (isBrief(before, shown)) {
    const { rules, learnings } = await model(purpose, BRIEF_RULES, promptFor(digest, "", stored, []), BRIEF_REPLY);
    // These messages hold a rule although they had no cue, so the next pass reads them with the full prompt.
    const missed = rules.flatMap(({ quote }) => ownWords(digest, quote)?.message.id ?? []);
    if (missed.length > 0) {
      changeSession(
        db,
        id,
        (session) => session.patch(DISTILLATION, { cued: [...session.row(DISTILLATION).cued, ...missed] }),
      );
      return { ...NOTHING, calls: 1, more: true };
    }
    reply = { rules: [], lifts: [], misread: [], learnings };
  } else reply = await model(purpose, RULES, promptFor(digest, layoutOf(root, userHome(env)), stored, shown), REPLY);

  const trial = { session: before, place: locate(root), start: root, home: userHome(env) };
  const misread = misreadIn(reply.misread, digest, shown);
  const tried = await rulesFound(host, trial, reply.rules, digest, misread);
  const note = (line: string) => log(home, "info", "learn", line);
  for (const { message, quote, refusals } of tried) {
    const rule = ruleId(id, { message: message.id, quote });
    for (const reason of refusals) note(`a guard that the model proposed for ${rule} stays a reminder: ${reason}`);
  }
  if (tried.length < reply.rules.length) {
    note(`left out ${count(reply.rules.length - tried.length, "rule")} for which the model quoted no words of yours`);
  }
  return changeSession(db, id, (session) => {
    // Any part of the reply may repeat words that the user dropped or erased during the call, so it is asked again.
    const live = new Map(liveMessages(session).map(({ id, text }) => [id, text]));
    const isIntact = digest.lines.every(({ message }) => !message || live.get(message.id) === message.text) &&
      stored.every((one) => learningById(db, one.id));
    if (!isIntact) return { ...NOTHING, calls: 1, more: true };
    const current = withoutUndone(session, digest), found = stillStanding(session, tried, current);
    // The rules come first, so that a lesson which rests on one takes its id and its guards.
    dropGuards(session, misread);
    const rules = ruleVerdicts(session, found), lifts = liftVerdicts(session, reply.lifts, current, shown);
    give(session, [...rules, ...lifts]);
    const learned = takeLessons(session, reply.learnings, current, stored, found);
    finish(session);
    const { route: _, failure: __, ...hindrances } = session.row(DISTILLATION).hindrances;
    session.patch(DISTILLATION, { hindrances });
    const made = {
      rules: new Set(rules.map(({ quote }) => quote)).size,
      lifts: new Set(lifts.map(({ since }) => since)).size,
    };
    return { calls: 1, learned, ...made, more: digest.full };
  });
}

/** What the user has taken back is no evidence. */
function withoutUndone(session: Session, digest: Digest): Digest {
  const undone = session.rows(VERDICTS).filter(({ ruling }) => ruling.act === "undone" && !ruling.onlyLeave);
  const lines = digest.lines.map((line) => ({
    ...line,
    text: undone.filter(({ message }) => message === line.message?.id)
      .reduce((rest, { quote }) => quote ? rest.replace(quote, CUT) : "", line.text),
  }));
  return { ...digest, lines };
}

/** Removes misread guards from their rules and learnings as the user would, so that the same words bring them back. */
function dropGuards(session: Draft, misread: Misread[]): void {
  for (const { rule: { message, quote, learning, at }, mark } of misread) {
    const ruling = { act: "unguarded", mark } as const;
    give(session, [{ message, quote, ruling, judge: "model", since: message, because: "", at }]);
    if (learning) markRemoved(session.db, `${learning}.${mark}`);
  }
}
