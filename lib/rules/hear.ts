// What follows from a message with no model, and what is undone when it is withdrawn.
import { readMessage } from "../language/read.ts";
import { announce, announceLesson } from "./learnings/notices.ts";
import { related, remember } from "./learnings/remember.ts";
import { isSwap, supersedes } from "../language/supersede.ts";
import { LIMITS } from "../limits.ts";
import { erasedSince, wasErased } from "../store/erased.ts";
import {
  learningById,
  learningsOfSession,
  learningsQuoting,
  predecessorsOf,
  saveLearning,
} from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import type { Session } from "../store/sessions.ts";
import { ownSentences } from "../language/prose.ts";
import { contextOf } from "../session/context.ts";
import { type Message, MESSAGES } from "../session/messages.ts";
import { CUT, overlaps, type Verdict, VERDICTS } from "./standing.ts";

/** How many of the latest verdicts a new message is compared with, so that a long session doesn't slow its hooks. */
const MOST_COMPARED = 100;

/** Takes the explicit forms of a new message as verdicts and learnings, and notes what it plainly contradicts. */
export function derive(session: Session, message: Message): void {
  if (message.channel === "plan") return;
  absorbFragments(session, message);
  const { db } = session;
  // Words from before an erasure may be read after it.
  for (const sentence of erasedSince(db, message.at) ? ownSentences(message.text) : []) {
    if (wasErased(db, sentence, message.scope, message.at)) message.text = message.text.replace(sentence, CUT);
  }
  contradict(session, message);
  for (const { quote, lesson, everywhere } of readMessage(message.text).filter((one) => one.act === "stands")) {
    const words = { message: message.id, quote };
    if ([quote, lesson].some((text) => text && wasErased(db, text, message.scope, message.at))) {
      message.text = message.text.replace(quote, CUT);
    } else if (!session.rows(VERDICTS).some((verdict) => overlaps(verdict, words))) {
      const fits = lesson && lesson.length <= LIMITS.learningChars && !db.readOnly;
      const learning = fits ? learn(session, message, quote, lesson, everywhere) : "";
      session.add(VERDICTS, { ...words, learning, at: message.at });
    }
  }
}

/** Returns the id of the learning. */
function learn(session: Session, message: Message, quote: string, text: string, everywhere = false): string {
  const { db, id } = session;
  // A fork's transcript holds copies of old messages, whose learnings may have been edited since.
  const quoting = message.source === "hook" ? [] : learningsQuoting(db, quote);
  const old = quoting.find(({ created, scope }) =>
    created >= message.at - 60_000 && (scope === message.scope || scope === GLOBAL)
  );
  if (old) return old.id;
  const scope = everywhere ? GLOBAL : message.scope;
  const draft = { text, scope, kind: "preference", confidence: 0.9, origin: "said", session: id, quote } as const;
  const result = remember(db, { ...draft, checkout: session.about.checkout }, message.at);
  if (result.outcome === "refused") return result.because?.id ?? "";
  announceLesson(session, result, "said");
  contextOf(session).shown.push(result.learning.id);
  return result.learning.id;
}

/** "Use pnpm, not npm" ends an instruction to use npm, and keeps such a learning out of this session. */
function contradict(session: Session, message: Message): void {
  const hasVerdicts = session.rows(VERDICTS).length > 0;
  const sentences = ownSentences(message.text).slice(0, 40);
  message.overrules = sentences.filter(isSwap).slice(0, 5).flatMap((swap) =>
    related(session.db, swap, [message.scope, GLOBAL], 4)
      .filter(({ text, updated }) => updated <= message.at && supersedes(swap, text)).map(({ id }) => id)
  );
  if (!hasVerdicts) return;
  const verdicts = session.rows(VERDICTS);
  const isEarlier = (id: number) => session.rows(MESSAGES).some((one) => one.id === id && one.place < message.place);
  for (const verdict of verdicts.slice(-MOST_COMPARED)) {
    if (verdict.ruling !== "stands" || !sentences.some((sentence) => supersedes(sentence, verdict.quote))) continue;
    if (isEarlier(verdict.message) && verdicts.findLast((later) => overlaps(verdict, later)) === verdict) {
      session.add(VERDICTS, { ...verdict, ruling: "lifted", judge: "form", at: message.at });
    }
  }
}

/** The whole message takes the place of the sentences that format 1 kept of it. */
function absorbFragments(session: Session, message: Message): void {
  const messages = session.rows(MESSAGES);
  if (messages[0]!.source !== "fragment") return;
  for (
    const part of messages.filter(({ source, text }) => source === "fragment" && text && message.text.includes(text))
  ) {
    for (const verdict of session.rows(VERDICTS)) if (verdict.message === part.id) verdict.message = message.id;
    messages.splice(messages.indexOf(part), 1);
  }
}

/** Takes a message's words out of the record, with their verdicts, which it returns. Its hash stays, to know it again. */
export function empty(session: Session, message: Message): Verdict[] {
  Object.assign(message, { gone: true, text: "", asked: "", overrules: [] });
  const verdicts = session.rows(VERDICTS);
  const own = verdicts.filter((verdict) => verdict.message === message.id);
  for (const verdict of own) verdicts.splice(verdicts.indexOf(verdict), 1);
  return own;
}

/** Takes a message out of the record, and retires the learnings that only it had taught. */
export function withdraw(session: Session, message: Message): void {
  const { db } = session;
  const said = message.text;
  const own = empty(session, message);
  if (db.readOnly || !said) return;
  const taught = own.flatMap(({ learning }) => learningById(db, learning) ?? [])
    .concat(
      message.judged ? learningsOfSession(db, session.id).filter(({ quote }) => quote && said.includes(quote)) : [],
    );
  for (const learning of new Map(taught.map((one) => [one.id, one])).values()) {
    const { id, state, pinned, confirmed, quote } = learning;
    if (state !== "active" || pinned || confirmed > 0 || learning.session !== session.id) continue;
    if (session.rows(MESSAGES).some(({ text }) => text.includes(quote))) continue;
    saveLearning(db, { ...learning, state: "archived" });
    for (const old of predecessorsOf(db, id)) saveLearning(db, { ...old, state: "active", successor: "" });
    announce(session, "withdrew", learning, "said");
  }
}
