import type { Check } from "../shell/check.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A guard that the user added by command. It has a `command` or a `path`, as they typed it. */
export interface FirmGuard {
  id: string;
  scope: Scope;
  command: string;
  path: string;
  why: string;
  rule: Check;
  created: number;
}

/** A rule, and the words that gave it. */
export interface QuotedCheck {
  rule: Check;
  quote: string;
}

const IN_SCOPES = "scope IN (SELECT value FROM json_each(:scopes))";
/** Spelled as in the index, so that SQLite uses it. */
const WITH_RULES = "state = 'active' AND rules IS NOT ''";

/** Stores a firm guard. */
export function insertFirmGuard(db: Database, guard: FirmGuard): void {
  db.run("INSERT INTO guards VALUES (:id, :scope, :command, :path, :why, :rule, :created)", {
    ...guard,
    rule: JSON.stringify(guard.rule),
  });
}

/** The firm guards of some scopes, or of all, the oldest first. */
export function firmGuards(db: Database, scopes?: Scope[]): FirmGuard[] {
  // One JSON value reaches JavaScript several times faster than the rows.
  return JSON.parse(
    db.value<string>(
      `SELECT json_group_array(json_object(
       'id', id, 'scope', scope, 'command', command, 'path', path, 'why', why, 'rule', json(rule), 'created', created
     )) FROM (SELECT * FROM guards WHERE ${scopes ? IN_SCOPES : "true"} ORDER BY rowid)`,
      { scopes: JSON.stringify(scopes) },
    )!,
  );
}

/** Deletes a firm guard. */
export function deleteFirmGuard(db: Database, id: string): void {
  db.run("DELETE FROM guards WHERE id = ?", id);
  db.run("DELETE FROM learned_in WHERE item = ?", id);
}

/** Records that the user removed a guard which is derived from words, and so can't be deleted. */
export function markRemoved(db: Database, id: string): void {
  db.run("INSERT OR IGNORE INTO removed_guards VALUES (?)", id);
}

/** Undoes `markRemoved`. */
export function unmarkRemoved(db: Database, id: string): void {
  db.run("DELETE FROM removed_guards WHERE id = ?", id);
}

/** The ids that `markRemoved` has recorded. */
export function removedGuards(db: Database): Set<string> {
  return new Set(db.all<{ id: string }>("SELECT id FROM removed_guards").map(({ id }) => id));
}

/** The active learnings whose rules have not been read since they were saved, the newest first. */
export function unreadLearnings(db: Database, scopes: Scope[], limit: number): { id: string; text: string }[] {
  return db.all(
    `SELECT id, text FROM learnings INDEXED BY learnings_with_rules WHERE ${IN_SCOPES} AND ${WITH_RULES} AND rules IS NULL
     ORDER BY n DESC LIMIT :limit`,
    { scopes: JSON.stringify(scopes), limit },
  );
}

/** Keeps what was read from a learning's text, until it is next saved. */
export function saveLearningRules(db: Database, learning: { id: string; text: string }, rules: QuotedCheck[]): void {
  const json = rules.length > 0 ? JSON.stringify(rules) : "";
  db.run("UPDATE learnings SET rules = ? WHERE id = ? AND text = ?", json, learning.id, learning.text);
}

/** The learnings in force that forbid something, the oldest first. Without `rules`, one has not been read yet. */
export function learningRules(
  db: Database,
  scopes: Scope[],
  now: number,
): { id: string; updated: number; rules: QuotedCheck[] | null }[] {
  const rows = db.value<string>(
    `SELECT json_group_array(json_object('id', id, 'updated', updated, 'rules', json(rules))) FROM (
       SELECT id, updated, rules FROM learnings l INDEXED BY learnings_with_rules
       WHERE ${IN_SCOPES} AND ${WITH_RULES} AND (until = 0 OR until > :now) AND NOT EXISTS (
         SELECT 1 FROM overrides o CROSS JOIN learnings w ON w.id = o.winner
         WHERE o.loser = l.id AND w.state = 'active' AND w.${IN_SCOPES}
       ) ORDER BY n
     )`,
    { scopes: JSON.stringify(scopes), now },
  );
  return JSON.parse(rows!);
}
