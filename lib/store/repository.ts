// What is kept of a repository's rules file: its last good copy, and what the user has switched off.
import type { Check } from "../shell/check.ts";
import { stat } from "../system/files.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A rule of the file. Its id comes from its text, and so is the same for everyone. */
export interface RepositoryRule {
  id: string;
  text: string;
  /** None for a reminder. */
  checks: Check[];
  /** When it was first seen with these guards. */
  since?: number;
  /** The keys that it has and that have no effect, where its author may think that they do. */
  ignored?: string[];
}

/** A working tree's rules file, as the user was last told of it. */
export interface Copy {
  root: string;
  scope: Scope;
  /** A hash of what was read; empty if there is no file. */
  digest: string;
  /** Those of the last text that could be read. */
  rules: RepositoryRule[];
  /** Why the file can't be read; empty if it can. */
  problem: string;
  at: number;
}

/** The copy of a working tree, or else that of another tree of its project with the very same file. */
export function storedCopy(db: Database, root: string, scope: Scope, digest: string): Copy | undefined {
  const [row] = db.all<Omit<Copy, "rules"> & { rules: string }>(
    `SELECT * FROM repository_copies WHERE scope = :scope AND (root = :root OR digest = :digest)
     ORDER BY root = :root DESC LIMIT 1`,
    { root, scope, digest },
  );
  return row && { ...row, rules: JSON.parse(row.rules) };
}

/** Stores a copy, or removes it if its file is gone. */
export function saveCopy(db: Database, copy: Copy): void {
  if (!copy.digest) return void db.run("DELETE FROM repository_copies WHERE root = ?", copy.root);
  db.run("REPLACE INTO repository_copies VALUES (:root, :scope, :digest, :rules, :problem, :at)", {
    ...copy,
    rules: JSON.stringify(copy.rules),
  });
}

/** Removes the copies of working trees that no longer exist. */
export function pruneCopies(db: Database): void {
  for (const { root } of db.all<{ root: string }>("SELECT root FROM repository_copies")) {
    if (!stat(root)) db.run("DELETE FROM repository_copies WHERE root = ?", root);
  }
}

/** The ids of the rules and the guards that the user has switched off in a project. */
export function switchedOff(db: Database, scope: Scope): Set<string> {
  return new Set(db.all<{ id: string }>("SELECT id FROM switched_off WHERE scope = ?", scope).map(({ id }) => id));
}

/** Switches a rule or a guard off. */
export function switchOff(db: Database, scope: Scope, id: string): void {
  db.run("INSERT OR IGNORE INTO switched_off VALUES (?, ?)", scope, id);
}

/** Switches a guard on again, or a rule with all of its guards. */
export function switchOn(db: Database, scope: Scope, id: string): void {
  db.run("DELETE FROM switched_off WHERE scope = ?1 AND (id = ?2 OR id BETWEEN ?2 || '.' AND ?2 || '/')", scope, id);
}
