import { related } from "../rules/learnings/remember.ts";
import { wording } from "../language/similarity.ts";
import { supersedes } from "../language/supersede.ts";
import type { Database } from "../store/database.ts";
import {
  deleteLearning,
  learningById,
  learningsByText,
  newLearning,
  saveLearning,
  scopeSizes,
} from "../store/learnings.ts";
import { addOverride } from "../store/overrides.ts";
import { filesBacking } from "../store/pool.ts";
import { isOwn, poolScope } from "../store/scopes.ts";
import { usualSpelling } from "../system/remotes.ts";
import { plainForm } from "../text/hash.ts";
import type { PoolEntry } from "./entry.ts";
import { sha256 } from "./keys.ts";

/** What decides whether an entry is stored, and whether as trusted. */
export interface TrustState {
  /** The keys that the user trusts, their own included. */
  trusted: string[];
  /** Paths of entries shared from this store, which has the learnings themselves. */
  shared: Set<string>;
  now: number;
  /** History was rewritten, so an entry that is gone may not have been retracted: archive it instead of deleting. */
  rewritten?: boolean;
}

/** The id in the store of all entries that say this for this project. */
export function poolId(project: string, text: string): string {
  return "p" + sha256(`${project}\n${plainForm(text)}`).slice(0, 11);
}

/** Makes the store's learning agree with the pool files that back it. */
export function reconcile(db: Database, id: string, { trusted, shared, now, rewritten }: TrustState): void {
  const old = id ? learningById(db, id) : undefined;
  if (!id || old?.state === "forgotten") return;
  const files = filesBacking(db, id);
  const vouched = files.filter(({ signer }) => trusted.includes(signer));
  if (files.every(({ path }) => shared.has(path))) {
    if (old && rewritten) saveLearning(db, { ...old, state: "archived" });
    else if (old) deleteLearning(db, id);
    return;
  }
  // If a trusted key signed it, every field comes from that file, so that a stranger's copy can't add words to it.
  const { project, ...lesson }: PoolEntry = JSON.parse((vouched[0] ?? files[0]!).entry);
  const vouchers = new Set(vouched.map(({ signer }) => signer)).size;
  const forgotten = learningsByText(db, lesson.text).some(({ state }) => state === "forgotten");
  saveLearning(
    db,
    newLearning({
      ...old,
      ...lesson,
      id,
      origin: "pool",
      scope: poolScope(usualSpelling(project), vouchers > 0),
      state: forgotten ? "forgotten" : "active",
      confidence: vouchers / (vouchers + 1),
      confirmed: Math.max(vouchers - 1, 0),
    }, now),
  );
  if (old) return;
  const ownScopes = [...scopeSizes(db).keys()].filter(isOwn);
  for (const own of ownScopes.length > 0 ? related(db, lesson.text, ownScopes, 4) : []) {
    const clash = supersedes(own.text, lesson.text) || supersedes(lesson.text, own.text);
    if (clash || wording(own.text) === wording(lesson.text)) addOverride(db, own.id, id);
  }
}
