import type { Database } from "./database.ts";
import { GLOBAL, isOwn, type Scope } from "./scopes.ts";

const BETWEEN = "FROM overrides WHERE (loser, winner) IN (VALUES (?1, ?2), (?2, ?1))";

/** Keeps `loser` out of every block in which `winner` applies, for as long as the winner is active. */
export function addOverride(db: Database, winner: string, loser: string): void {
  dropOverrideBetween(db, winner, loser);
  db.run("INSERT INTO overrides VALUES (?, ?)", loser, winner);
}

/** Whether either of two learnings overrides the other. */
export function isOverriding(db: Database, a: string, b: string): boolean {
  return Boolean(db.value(`SELECT 1 ${BETWEEN}`, a, b));
}

/** Lets neither of two learnings override the other. */
export function dropOverrideBetween(db: Database, a: string, b: string): void {
  db.run(`DELETE ${BETWEEN}`, a, b);
}

/** Lets a learning be recalled again whatever contradicts it. */
export function clearOverrides(db: Database, loser: string): void {
  db.run("DELETE FROM overrides WHERE loser = ?", loser);
}

/** Ends every override that a learning wins or loses, for when its text has changed, but for those with some others. */
export function dropOverrides(db: Database, id: string, except: string[] = []): void {
  db.run(
    `DELETE FROM overrides WHERE ?1 IN (loser, winner)
     AND iif(loser = ?1, winner, loser) NOT IN (SELECT value FROM json_each(?2))`,
    ...[id, JSON.stringify(except)],
  );
}

/** The ids of the global learnings that a learning overrides. */
export function globalsOverriddenBy(db: Database, winner: string): string[] {
  const sql = "SELECT id FROM overrides JOIN learnings ON id = loser WHERE winner = ? AND scope = ?";
  return db.all<{ id: string }>(sql, winner, GLOBAL).map(({ id }) => id);
}

/** For each overridden learning, the active ones that override it in some scopes, or else anywhere. */
export function allOverrides(db: Database, scopes?: Scope[]): Map<string, string[]> {
  const isProject = (scope: Scope) => scope !== GLOBAL && isOwn(scope);
  const rows = db.all<{ loser: string; winner: string; losesIn: Scope; winsIn: Scope }>(
    `SELECT loser, winner, l.scope AS losesIn, w.scope AS winsIn FROM overrides
     JOIN learnings w ON w.id = winner JOIN learnings l ON l.id = loser WHERE w.state = 'active'`,
  ).filter(({ losesIn, winsIn }) =>
    (scopes?.includes(winsIn) ?? true) && (losesIn === winsIn || !isProject(losesIn) || !isProject(winsIn))
  );
  const groups = Map.groupBy(rows, ({ loser }) => loser);
  return new Map(groups.entries().map(([loser, own]) => [loser, own.map(({ winner }) => winner)]));
}
