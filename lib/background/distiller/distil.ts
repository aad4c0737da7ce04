import { changeSession } from "../../rules/apply.ts";
import { give, heard } from "../../rules/hear.ts";
import { related } from "../../rules/learnings/remember.ts";
import { CUT, liveMessages } from "../../rules/standing.ts";
import type { Draft, Session } from "../../session/session.ts";
import { markOf } from "../../shell/check.ts";
import { guardsOfLearning, saveGuards } from "../../store/guards.ts";
import type { Learning } from "../../store/learnings.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { DISTILLATION, MESSAGES, VERDICTS } from "../../store/tables.ts";
import { log } from "../../system/log.ts";
import { userHome } from "../../system/paths.ts";
import { locate } from "../../system/project.ts";
import type { JobContext } from "../jobs.ts";
import { layoutOf } from "../layout.ts";
import type { Model } from "../model/ask.ts";
import { type Digest, markRead, nextDigest } from "./digest.ts";
import { takeLessons } from "./lessons.ts";
import { liftVerdicts, type Misread, misreadIn } from "./lifts.ts";
import { promptFor, REPLY, RULES } from "./prompt.ts";
import { rulesFound, ruleVerdicts } from "./rules.ts";
import { rulesShown } from "./shown.ts";

/** What one pass did. */
export interface Pass {
  calls: number;
  learned: Learning[];
  /** There is more to read. */
  more: boolean;
}

const MOST_STORED = 8;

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
    return { calls: 0, learned: [], more: digest.full };
  }
  const wordsOf = (...left: string[]) =>
    digest.lines.filter(({ who }) => !left.includes(who)).map(({ text }) => text).join("\n");
  const stored = related(db, wordsOf("agent", "call", "output", "pasted"), [scope, GLOBAL], MOST_STORED);
  const shown = rulesShown(before, wordsOf("output"));
  const purpose = before.row(DISTILLATION).cued.length > 0 ? "message" : "batch";
  const reply = await model(purpose, RULES, promptFor(digest, layoutOf(root, userHome(env)), stored, shown), REPLY);

  const trial = { session: before, place: locate(root), start: root, home: userHome(env) };
  const misread = misreadIn(reply.misread, digest, shown);
  const tried = await rulesFound(host, trial, reply.rules, digest, misread);
  for (const reason of tried.flatMap(({ refusals }) => refusals)) {
    log(home, "info", "learn", `a guard that the model proposed stays a reminder: ${reason}`);
  }
  return changeSession(db, id, (session) => {
    const current = stillSaid(session, digest);
    const found = tried.filter((one) =>
      current.lines.some(({ message, text }) => message?.id === one.message.id && text.includes(one.cited))
    );
    // The rules come first, so that a lesson which rests on one takes its id and its guards.
    dropGuards(session, misread);
    give(session, [...ruleVerdicts(session, found), ...liftVerdicts(session, reply.lifts, current, shown)]);
    const learned = takeLessons(session, reply.learnings, current, stored, found);
    finish(session);
    return { calls: 1, learned, more: digest.full };
  });
}

/** A digest without what the user has taken back, or has dropped or erased during the call. That is no evidence. */
function stillSaid(session: Session, digest: Digest): Digest {
  const live = new Map(liveMessages(session).map(({ id, text }) => [id, text]));
  const undone = session.rows(VERDICTS).filter(({ ruling }) => ruling.act === "undone" && !ruling.onlyLeave);
  const lines = digest.lines.filter(({ message }) => !message || live.get(message.id) === message.text).map((line) => ({
    ...line,
    text: undone.filter(({ message }) => message === line.message?.id)
      .reduce((rest, { quote }) => quote ? rest.replace(quote, CUT) : "", line.text),
  }));
  return { ...digest, lines };
}

/** Takes misread guards out of their rules, and out of the learnings that were made of those. */
function dropGuards(session: Draft, misread: Misread[]): void {
  const { db } = session, isLive = (id: number) => liveMessages(session).some((message) => message.id === id);
  for (const { rule: { message, quote, learning, at }, mark } of misread.filter(({ rule }) => isLive(rule.message))) {
    give(session, [{
      message,
      quote,
      ruling: { act: "unguarded", mark },
      judge: "model",
      since: message,
      because: "",
      at,
    }]);
    if (learning) {
      saveGuards(
        db,
        learning,
        guardsOfLearning(db, learning).filter(({ check }) => markOf(check) !== mark),
      );
    }
  }
}
