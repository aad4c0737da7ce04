import { UsageError } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { signedBy } from "../store/pool.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { readState, writeState } from "../store/state.ts";
import { isPublicKey, ownSigner } from "./keys.ts";
import { membershipOf } from "./membership.ts";
import { reconcile, type Standing } from "./reconcile.ts";

/** The keys that the user has trusted. Their own is trusted without being listed. */
export function trustedKeys(db: Database): string[] {
  return readState(db, "trusted") ?? [];
}

/** How entries stand here now. */
export function standingOf(db: Database, home: string): Standing {
  const shared = new Set(Object.values(membershipOf(db)?.shared ?? {}));
  return { trusted: [ownSigner(home).publicKey, ...trustedKeys(db)], shared, now: Date.now() };
}

/** Trusts a key or stops trusting it, with effect at once. Returns how many learnings it has signed. */
export function setTrust(db: Database, home: string, key: string, trusted: boolean): number {
  if (!isPublicKey(key)) {
    throw new UsageError(`"${key}" is not a public key; its owner gets it from \`holdfast pool status\``);
  }
  if (!trusted && !trustedKeys(db).includes(key)) throw new Error(`${key} is not among the keys that you have trusted`);
  return db.transaction(() => {
    writeState(db, "trusted", [...trustedKeys(db).filter((other) => other !== key), ...(trusted ? [key] : [])]);
    const ids = signedBy(db, key);
    const standing = standingOf(db, home);
    for (const id of ids) reconcile(db, id, standing);
    if (!trusted) dropCarriedBlocks(db);
    return ids.length;
  });
}
