// A rule that was said for one session becomes a learning, and so holds in the later ones too.
import { remember } from "../rules/learnings/remember.ts";
import { wordsOfRule } from "../rules/standing.ts";
import { command } from "../rules/steer.ts";
import type { Draft } from "../session/session.ts";
import { markOf } from "../shell/check.ts";
import { addGuards, guardsOfLearning, markRemoved } from "../store/guards.ts";
import { type Learning, learningById } from "../store/learnings.ts";
import type { Scope } from "../store/scopes.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { type Rule, UNKNOWN_SPAN } from "../store/tables.ts";

/** The learning that a rule has become, and those that gave way to it. */
export interface Kept {
  learning: Learning;
  isNew: boolean;
  replaced: Learning[];
}

/** Saves a session's rule in a scope, with the guards that it has now and no others. */
export function keepForGood(session: Draft, rule: Rule, scope: Scope, now: number): Kept {
  const { db, about } = session, saved = learningById(db, rule.id);
  if (saved?.state === "active") return { learning: saved, isNew: false, replaced: [] };
  const result = remember(db, {
    id: rule.id,
    text: wordsOfRule(rule),
    scope,
    kind: "preference",
    confidence: 0.9,
    origin: "user",
    session: session.id,
    checkout: about.checkout,
  }, now);
  if (result.outcome === "refused") throw new Error("the learning was refused");
  const { learning, replaced, outcome } = result, guards = rule.guards.filter(({ removed }) => !removed);
  // The reader may find a guard in the words that the user or the model has taken from them.
  const marks = guards.map(({ check }) => markOf(check));
  for (const { check } of outcome === "added" ? guardsOfLearning(db, learning.id) : []) {
    if (!marks.includes(markOf(check))) markRemoved(db, `${learning.id}.${markOf(check)}`);
  }
  // A learning's guards hold no words but its own, so that erasing those reaches them.
  addGuards(
    db,
    learning.id,
    guards.map(({ check, examples }) => ({ check, examples, quote: learning.text, span: UNKNOWN_SPAN })),
  );
  command(session, [[rule, { act: "saved", learning: learning.id }]], now);
  dropCarriedBlocks(db);
  return { learning, isNew: true, replaced };
}
