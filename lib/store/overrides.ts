import type { Database } from "./database.ts";

/** Keeps `loser` out of every block in which `winner` applies, for as long as the winner is active. */
export function addOverride(db: Database, winner: string, loser: string): void {
  db.run("DELETE FROM overrides WHERE loser = ? AND winner = ?", winner, loser);
  db.run("INSERT OR IGNORE INTO overrides VALUES (?, ?)", loser, winner);
}

/** Lets a learning be recalled again whatever contradicts it. */
export function clearOverrides(db: Database, loser: string): void {
  db.run("DELETE FROM overrides WHERE loser = ?", loser);
}

/** Ends every override that a learning wins or loses, for when its text has changed. */
export function dropOverrides(db: Database, id: string): void {
  db.run("DELETE FROM overrides WHERE loser = ?1 OR winner = ?1", id);
}

/** For each overridden learning, the active ones that override it. */
export function allOverrides(db: Database): Map<string, string[]> {
  const rows = db.all<{ loser: string; winners: string }>(
    `SELECT loser, json_group_array(winner) AS winners FROM overrides JOIN learnings ON id = winner
     WHERE state = 'active' GROUP BY loser`,
  );
  return new Map(rows.map(({ loser, winners }) => [loser, JSON.parse(winners)]));
}
