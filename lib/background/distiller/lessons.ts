// What a reply of the model's adds to the learnings.
import { readSavedRule } from "../../language/read.ts";
import { LIMITS } from "../../limits.ts";
import { isAbout } from "../../rules/fold.ts";
import { give } from "../../rules/hear.ts";
import { announce, announceLesson, announceReplaced } from "../../rules/learnings/notices.ts";
import { reinforce, remember, supersede } from "../../rules/learnings/remember.ts";
import { standingOf } from "../../rules/standing.ts";
import type { Draft } from "../../session/session.ts";
import { type Check, describe, markOf, stopsEveryChange } from "../../shell/check.ts";
import { noteClone } from "../../store/clones.ts";
import { StoreError } from "../../store/database.ts";
import { addGuards } from "../../store/guards.ts";
import { type Learning, learningById } from "../../store/learnings.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { type Rule, UNKNOWN_SPAN } from "../../store/tables.ts";
import { clip, overlap } from "../../text/strings.ts";
import type { Digest } from "./digest.ts";
import { groundsFor } from "./evidence.ts";
import type { Distilled } from "./prompt.ts";
import type { Found } from "./rules.ts";

type Lesson = Distilled["learnings"][number];

/** Stores the lessons that rest on something. A rule that lasts, and has no lesson, is saved in the user's own words. */
export function takeLessons(
  session: Draft,
  lessons: Lesson[],
  digest: Digest,
  stored: Learning[],
  found: Found[],
): Learning[] {
  const unworded = found.filter(({ lasts, cited }) =>
    lasts && !lessons.some(({ evidence }) => overlap(evidence, cited))
  )
    .map(({ cited }): Lesson => (
      {
        action: "new",
        id: "",
        text: cited,
        when: "",
        keywords: [],
        kind: "preference",
        scope: "project",
        evidence: cited,
      }
    ));
  const learned = [...lessons, ...unworded].slice(0, LIMITS.lessonsPerReply)
    .flatMap((lesson) => takeLesson(session, lesson, digest, stored, found) ?? []);
  // A rule that the user has saved in so many words keeps its guards too.
  for (const { message, quote, guards } of found) {
    const rule = standingOf(session).rules.find((one) =>
      one.state === "standing" && isAbout(one, { message: message.id, quote })
    );
    const saved = rule?.learning && learningById(session.db, rule.learning);
    const lasting = guards.filter(({ check }) => saved && mayLast(check, saved, saved.text));
    if (saved && addGuards(session.db, saved.id, lasting.map((guard) => ({ ...guard, quote: saved.text })))) {
      announce(session, "guarded", saved, "distiller");
    }
  }
  return learned;
}

function takeLesson(
  session: Draft,
  lesson: Lesson,
  digest: Digest,
  stored: Learning[],
  found: Found[],
): Learning | undefined {
  const { db } = session;
  const grounds = groundsFor(lesson, digest);
  if (!grounds) return undefined;
  const fromUser = grounds.line.who === "user";
  const at = Math.min(grounds.line.message?.at ?? Infinity, Date.now());
  // Read again: the user may have changed it during the call.
  const current = stored.some(({ id }) => id === lesson.id) ? learningById(db, lesson.id) : undefined;
  const old = current?.state === "active" ? current : undefined;
  if (old && lesson.action === "confirm") noteClone(db, old.id, session.about.checkout);
  if (lesson.action === "confirm") return old && reinforce(db, old, session.id, at);
  const refines = lesson.action === "refine" && old !== undefined;
  // Only the user's words outweigh the user's words, and only later ones.
  const mayReplace = old && (fromUser || old.kind === "fix") && (at >= old.created || old.session === session.id);
  if (old && lesson.action !== "new" && (!mayReplace || (refines && old.pinned))) return undefined;
  const words = { message: grounds.line.message?.id ?? 0, quote: grounds.text };
  const rule = standingOf(session).rules.find((one) => one.state === "standing" && isAbout(one, words));
  const own = found.filter((one) => one.message.id === words.message && overlap(one.cited, words.quote));
  // A reply that calls the same words a rule for this session only has made no lesson of them.
  if (own.length > 0 && !own.some(({ lasts }) => lasts)) return undefined;
  // A rule that the user has saved in so many words needs no second learning.
  if (rule?.learning && lesson.action === "new") return undefined;
  try {
    const result = remember(db, {
      ...(rule && { id: rule.id }),
      text: lesson.text,
      when: clip(lesson.when, LIMITS.whenChars),
      keywords: clip(lesson.keywords.join(", "), LIMITS.keywordsChars),
      kind: lesson.kind,
      scope: refines && old.scope !== GLOBAL
        ? old.scope
        : lesson.scope === "global" && fromUser
        ? GLOBAL
        : grounds.line.message?.scope ?? session.about.scope,
      confidence: refines ? old.confidence : fromUser ? 0.6 : 0.5,
      confirmed: refines ? old.confirmed : 0,
      origin: "distiller",
      session: session.id,
      quote: grounds.text,
      checkout: session.about.checkout,
    }, refines ? Math.max(at, old.updated) : at);
    if (result.outcome === "refused") return undefined;
    const { learning, replaced } = result;
    announceLesson(session, result, "distiller");
    if (rule && lesson.kind !== "fix") saveAs(session, rule, learning, grounds.text, own);
    if (old && lesson.action !== "new" && learning.id !== old.id) {
      supersede(db, old, learning);
      if (!replaced.some(({ id }) => id === old.id)) announceReplaced(session, old, learning, "distiller");
    }
    return learning;
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return undefined; // Empty, or too long to be a lesson.
  }
}

/** Makes a rule of the session and the learning that rests on some of its words one rule, with the guards of those words. */
function saveAs(session: Draft, rule: Rule, learning: Learning, evidence: string, found: Found[]): void {
  const { message, quote } = rule, { id, origin } = learning;
  // Guards that come from another part of the same sentence are left out.
  const read = readSavedRule(evidence).map(({ check }) => markOf(check));
  const proposed = found.flatMap(({ lasts, guards }) => lasts ? guards : []).map(({ check }) => markOf(check));
  const guards = rule.guards.filter(({ check, quote, span, removed }) => {
    const mark = markOf(check), isReaders = span?.join() !== UNKNOWN_SPAN.join();
    if (removed || stopsEveryChange(check)) return false;
    if (read.includes(mark) || isReaders && evidence.includes(quote.replace(/\W+$/, ""))) return true;
    return proposed.includes(mark) && mayLast(check, learning, evidence);
  });
  // A learning's guards hold no words but its own, so that erasing those reaches them.
  const words = learning.quote === evidence ? evidence : learning.text;
  if (origin === "distiller") {
    addGuards(session.db, id, guards.map(({ check, examples }) => ({ check, quote: words, examples })));
  }
  const ruling = { act: "saved", learning: id } as const;
  give(session, [{ message, quote, ruling, judge: "model", since: message, because: "", at: Date.now() }]);
}

/** Whether a guard of the model's may outlast its session. To hold in every project, the user must have named its subject. */
function mayLast(check: Check, { scope }: Learning, words: string): boolean {
  const subject = describe(check).replace(/^no |\b(?:git|changes|added|line|matching|with|before)\b|\\[a-z]/g, " ")
    .match(/[a-z]{3,}/gi);
  const isNamed = subject?.some((word) => words.toLowerCase().includes(word.toLowerCase()));
  return scope !== GLOBAL || isNamed === true;
}
