// Conflicts are found in one pass after an import. A search of the store for each rule would take quadratic time.
import { replaceContradicted } from "../rules/learnings/remember.ts";
import { stanceOf } from "../language/stance.ts";
import { isSwap, supersedes } from "../language/supersede.ts";
import type { Database } from "../store/database.ts";
import { type Learning, learningById, listLearnings } from "../store/learnings.ts";

/** For each word, how many of the latest rules with it are looked at. */
const LATEST = 6;

/** Settles what each new rule of the form "use X, not Y" contradicts among the learnings written before it. */
export function replaceByImported(db: Database, added: Learning[]): void {
  const swaps = new Set(added.filter(({ text }) => isSwap(text)).map(({ id }) => id));
  if (swaps.size === 0) return;
  const wanting = new Map<string, Learning[]>(), refusing = new Map<string, Learning[]>();
  const conflicts = listLearnings(db, { state: "active" }).flatMap((learning) => {
    const { id, text } = learning, { wanted = [], refused = [] } = stanceOf(text) ?? {};
    const near = swaps.has(id)
      ? [...refused.flatMap((word) => wanting.get(word) ?? []), ...wanted.flatMap((word) => refusing.get(word) ?? [])]
      : [];
    for (const [index, words] of [[wanting, wanted], [refusing, refused]] as const) {
      for (const word of words) index.set(word, [...index.get(word)?.slice(1 - LATEST) ?? [], learning]);
    }
    const rivals = [...new Set(near)].filter((other) => supersedes(text, other.text) || supersedes(other.text, text));
    return rivals.length > 0 ? [{ learning, rivals }] : [];
  });
  db.inBatches(conflicts, ({ learning, rivals }) => {
    const current = rivals.flatMap(({ id }) => learningById(db, id) ?? []).filter(({ state }) => state === "active");
    replaceContradicted(db, learning, current);
  });
}
