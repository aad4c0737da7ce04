import { UsageError } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { signedBy } from "../store/pool.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { readState, writeState } from "../store/state.ts";
import { isPublicKey, ownSigner } from "./keys.ts";
import { memberships } from "./membership.ts";
import { reconcile, type TrustState } from "./reconcile.ts";

/** The keys that the user has trusted. Their own is trusted without being listed. */
export function trustedKeys(db: Database): string[] {
  return readState(db, "trusted") ?? [];
}

/** The names that the user has given to keys, by key. */
export function keyNames(db: Database): Record<string, string> {
  return readState(db, "keyNames") ?? {};
}

/** Returns the key that the user means by a key or by its name. */
export function keyCalled(db: Database, given: string): string {
  const key = Object.entries(keyNames(db)).find(([, name]) => name === given.trim())?.[0] ?? given.trim();
  if (isPublicKey(key)) return key;
  throw new UsageError(`"${key}" is not a public key or a key's name; its owner gets it from \`holdfast pool status\``);
}

/** Names a key on this machine. */
export function nameKey(db: Database, key: string, name: string): void {
  if (!/^\S.{0,59}$/.test(name) || isPublicKey(name)) throw new UsageError("a name is one line of up to 60 characters");
  const names = keyNames(db);
  if (Object.entries(names).some(([other, taken]) => taken === name && other !== key)) {
    throw new Error(`another key is called ${name}`);
  }
  writeState(db, "keyNames", { ...names, [key]: name });
}

/** Returns the trusted keys and the user's own entries, which decide whether an entry is recalled. */
export function trustStateOf(db: Database, home: string): TrustState {
  const shared = new Set(memberships(db).flatMap(({ shared }) => Object.values(shared)));
  return { trusted: [ownSigner(home).publicKey, ...trustedKeys(db)], shared, now: Date.now() };
}

/** Trusts a key or stops trusting it, with effect at once. Returns how many learnings it has signed. */
export function setTrust(db: Database, home: string, key: string, trusted: boolean): number {
  if (!trusted && !trustedKeys(db).includes(key)) throw new Error(`${key} is not among the keys that you have trusted`);
  return db.transaction(() => {
    writeState(db, "trusted", [...trustedKeys(db).filter((other) => other !== key), ...(trusted ? [key] : [])]);
    const ids = signedBy(db, key);
    const standing = trustStateOf(db, home);
    for (const id of ids) reconcile(db, id, standing);
    if (!trusted) dropCarriedBlocks(db);
    return ids.length;
  });
}
