// The learnings of a project, and what can be done to them.
import * as z from "zod";
import { dropWordsOf, restoreWordsOf } from "../../guard/manage.ts";
import { LIMITS } from "../../limits.ts";
import { rivalsOf, settle, unsettledPairs } from "../../rules/learnings/conflicts.ts";
import { named, namedOwn, SOURCES } from "../../rules/learnings/find.ts";
import { remember, revise, vetted, weigh } from "../../rules/learnings/remember.ts";
import { forget, restore, setPinned } from "../../rules/learnings/states.ts";
import { type Check, enforcement } from "../../shell/check.ts";
import { filesOfLearnings, matchingLearnings } from "../../store/browse.ts";
import { checksOfLearning } from "../../store/guards.ts";
import { recallsOf } from "../../store/injections.ts";
import { KINDS, type Learning, learningById, predecessorsOf, STATES } from "../../store/learnings.ts";
import { allOverrides } from "../../store/overrides.ts";
import { GLOBAL, isOwn, scopesOf } from "../../store/scopes.ts";
import { absenceIn } from "../../store/sources.ts";
import { logChange } from "../../system/log.ts";
import { REDACTED } from "../../text/redact.ts";
import { clip, count } from "../../text/strings.ts";
import { action, LIMIT, type Serving, view } from "../endpoint.ts";
import { cited } from "./names.ts";

const text = z.string(), maybeText = text.optional();

const FILTER = z.object({
  query: text.max(LIMITS.queryChars),
  scope: z.enum(["", "project", "global", "pool"]),
  state: z.enum(STATES),
  kind: z.enum(["", ...KINDS]),
  source: text,
});

const TOO_MANY = `at most ${count(LIMITS.selectedLearnings, "learning")} can be selected at a time; narrow the search`;

/** What can be done to many learnings at once: the word for it, and which ones it would change. */
const MARKS: Record<"pin" | "unpin" | "forget" | "restore", [string, (learning: Learning) => boolean]> = {
  pin: ["Pinned", ({ pinned, state, scope }) => !pinned && state === "active" && isOwn(scope)],
  unpin: ["Unpinned", ({ pinned }) => pinned],
  forget: ["Forgot", ({ state }) => state === "active"],
  restore: ["Restored", ({ state }) => state !== "active"],
};

/** The views of the learnings. */
export const LEARNING_VIEWS = {
  learnings: view({ ...FILTER.shape, limit: LIMIT }, (serving, { limit, ...filter }) => {
    const { db, project, place } = serving, { total, ids } = matching(serving, filter, limit);
    const overrides = allOverrides(db, scopesOf(project, true)), isAbsent = absenceIn(db, project.scope, place.root);
    const learnings = ids.flatMap((id) => learningById(db, id) ?? []).map((learning) => ({
      ...learning,
      scope: learning.scope === GLOBAL ? "global" : isOwn(learning.scope) ? "project" : "pool",
      isEnforced: !overrides.has(learning.id) && checksOf(serving, learning).length > 0,
      overriddenBy: overrides.get(learning.id) ?? [],
      isElsewhere: learning.scope !== GLOBAL && isAbsent(learning),
    }));
    return { total, learnings };
  }),

  /** The ids of all that a filter passes. */
  matches: view(FILTER.shape, (serving, filter) => {
    const { total, ids } = matching(serving, filter, LIMITS.selectedLearnings);
    if (total > ids.length) throw new Error(TOO_MANY);
    return ids;
  }),

  files: view({}, ({ db, project }) => filesOfLearnings(db, [project.scope, GLOBAL])),

  learning: view({ id: text }, ({ db }, { id }) => {
    const { origin, recalled } = named(db, id), recalls = recallsOf(db, id);
    return {
      origin: SOURCES[origin],
      replaces: predecessorsOf(db, id).map(({ id, text }) => ({ id, text })),
      recalled: recalled + recalls.length,
      recalls: recalls.slice(0, 8),
    };
  }),

  conflicts: view({}, ({ db, project }) => unsettledPairs(db, project.scope)),
};

/** The actions on learnings. */
export const LEARNING_ACTIONS = {
  add: action({ text, global: z.boolean() }, (serving, { text, global }) => () => {
    const { db, project } = serving, scope = global ? GLOBAL : project.scope, now = Date.now();
    const draft = vetted({ text, scope, kind: "preference", confidence: 0.9, origin: "user" } as const);
    const { known } = weigh(db, draft, now);
    const isInForce = known?.state === "active" && !allOverrides(db, [scope, GLOBAL]).has(known.id) &&
      (!known.until || known.until > now);
    if (isInForce) return `That learning exists already, as ${known.id}.`;
    const result = remember(db, { ...draft, checkout: project.path }, now);
    if (result.outcome === "refused") throw new Error("the learning was refused");
    return (known
      ? `That learning existed as ${known.id}, and holds again.`
      : `Added ${cited(result.learning.text)}.`) +
      lineOnSecret(text, result.learning.text) + lineOnReplaced(result.replaced) +
      linesOnForce(serving, result.learning);
  }),

  /** A field that is left out stays as it is now. `seen` is the text that the user means to replace. */
  edit: action({ id: text, text: maybeText, when: maybeText, seen: maybeText }, (serving, input) => () => {
    const { db, project } = serving, old = namedOwn(db, input.id), { text, when, seen = old.text } = input;
    if (text !== undefined && seen !== old.text) {
      throw new Error(`meanwhile it has been changed to ${cited(old.text)}; save again to replace that`);
    }
    const changes = { ...(text !== undefined && { text }), ...(when !== undefined && { when }) };
    const learning = revise(db, old, { ...changes, checkout: project.path }, Date.now());
    if (learning === old) return "Nothing has changed.";
    const replaced = predecessorsOf(db, old.id).filter(({ updated }) => updated > old.updated);
    return `Saved ${cited(learning.text)}${old.state === "active" ? "" : `, but it is ${old.state}`}.` +
      lineOnSecret(`${text ?? old.text} ${when ?? old.when}`, `${learning.text} ${learning.when}`) +
      lineOnReplaced(replaced) + linesOnForce(serving, learning);
  }),

  mark: action(
    { ids: z.array(text), as: z.enum(["pin", "unpin", "forget", "restore"]) },
    ({ db, home, place }, { ids: given, as }) => () => {
      if (given.length > LIMITS.selectedLearnings) throw new Error(TOO_MANY);
      const [done, isChanged] = MARKS[as];
      const learnings = given.flatMap((id) => learningById(db, id) ?? []).filter(isChanged);
      const ids = learnings.map(({ id }) => id), rest = given.length - ids.length;
      if (ids.length === 0) return `There is nothing to ${as} among those.`;
      if (as === "pin" || as === "unpin") setPinned(db, ids, as === "pin");
      else for (const learning of learnings) (as === "forget" ? forget : restore)(db, learning);
      if (as === "restore") restoreWordsOf(db, place.root, learnings);
      if (as === "forget") {
        dropWordsOf(db, place.root, ids);
        logChange(home, `the page forgot ${clip(ids.join(", "), 500)}`);
      }
      const global = learnings.filter(({ scope }) => scope === GLOBAL).length;
      const what = ids.length === 1
        ? cited(learnings[0]!.text) + (global > 0 ? ", which is global" : "")
        : count(ids.length, "learning") + (global > 0 ? `, ${global} of them global` : "");
      return `${done} ${what}.${rest > 0 ? ` It didn't apply to ${rest} more.` : ""}`;
    },
  ),

  settle: action({ winner: text, other: text, both: z.boolean() }, ({ db }, { winner, other, both }) => () => {
    settle(db, named(db, winner), named(db, other), both);
    return both ? "Both hold." : "Settled.";
  }),
};

/** A sentence on the learnings that gave way to a new or changed one; empty if none did. */
export function lineOnReplaced([first, ...rest]: Learning[]): string {
  if (!first) return "";
  return ` It takes the place of ${cited(first.text)}${rest[0] ? ` and ${rest.length} more` : ""}.`;
}

/** Says whether a learning that was just written is enforced, and whether another stands against it. */
function linesOnForce(serving: Serving, learning: Learning): string {
  if (serving.off || learning.state !== "active") return "";
  const checks = checksOf(serving, learning), [rival] = rivalsOf(serving.db, serving.project.scope, learning.id);
  return ` It is ${checks.length > 0 ? enforcement(checks) : "a reminder, and stops no call"}.` +
    (rival ? ` It may conflict with ${cited(rival.text)}, and both hold until you settle that.` : "");
}

function checksOf({ db, config, off }: Serving, { id, state, until }: Learning): Check[] {
  const isInForce = !off && config["guard.enabled"] && state === "active" && (!until || until > Date.now());
  return isInForce ? checksOfLearning(db, id) : [];
}

function lineOnSecret(typed: string, stored: string): string {
  const isRedacted = stored.split(REDACTED).length > typed.split(REDACTED).length;
  return isRedacted ? ` What looks like a secret is stored as ${REDACTED}.` : "";
}

function matching(
  { db, project }: Serving,
  { scope, ...filter }: z.infer<typeof FILTER>,
  limit: number,
): { total: number; ids: string[] } {
  const all = scopesOf(project, true);
  const scopes = { "": all, "project": [project.scope], "global": [GLOBAL], "pool": all.filter((one) => !isOwn(one)) };
  return matchingLearnings(db, { ...filter, scopes: scopes[scope] }, limit);
}
