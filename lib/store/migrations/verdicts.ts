import { stat } from "../../system/files.ts";
import { hash } from "../../text/hash.ts";
import type { Database } from "../database.ts";
import { guardsOfWords, saveGuards } from "../guards.ts";
import type { Learning } from "../learnings.ts";
import { keepHeardGuards } from "./heard_guards.ts";

/** The last message that was said by the time of a verdict, and no earlier one than its own. */
const SINCE = `coalesce((
  SELECT id FROM messages m WHERE m.session = v.session AND (m.at <= v.at OR m.id = v.message) ORDER BY place DESC
), v.message)`;

const TABLES = `
  ALTER TABLE verdicts RENAME TO old;
  CREATE TABLE verdicts (
    session TEXT NOT NULL, id INTEGER NOT NULL, message INTEGER NOT NULL, quote TEXT NOT NULL, ruling TEXT NOT NULL,
    judge TEXT NOT NULL, since INTEGER NOT NULL, because TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (session, id)
  );
  INSERT INTO verdicts SELECT session, id, message, quote,
    CASE WHEN ruling = 'stands' THEN json_object('act', ruling, 'learning', learning)
      ELSE json_object('act', iif(ruling = 'lifted' AND judge = 'command', 'history', ruling)) END,
    iif(ruling = 'dropped', 'command', judge), iif(ruling = 'stands' AND judge != 'command', message, ${SINCE}), '', at
    FROM old v;
  CREATE TEMP TABLE more AS
    SELECT m.session, m.id AS message, p.quote, json_object('act', 'forbids', 'check', json(p.rule)) AS ruling,
      'model' AS judge, m.at FROM proposed_guards p JOIN messages m ON m.session = p.session AND instr(m.text, p.quote)
    UNION ALL SELECT session, m.id, substr(text, 1, 300), json_object('act', 'overrules', 'learning', value), 'form', at
      FROM messages m, json_each(overrules)
      WHERE value NOT IN (SELECT learning FROM old WHERE session = m.session AND message = m.id);
  DROP TABLE old;
  DROP TABLE proposed_guards;
  CREATE TABLE standings (
    session TEXT PRIMARY KEY, step INTEGER NOT NULL, last INTEGER NOT NULL, command INTEGER NOT NULL, rules TEXT NOT NULL,
    permits TEXT NOT NULL, dropped TEXT NOT NULL, overruled TEXT NOT NULL
  );

  ALTER TABLE messages DROP overrules;
  ALTER TABLE messages ADD read TEXT NOT NULL DEFAULT '';
  ALTER TABLE messages ADD weight REAL DEFAULT 0;
  CREATE INDEX messages_by_place ON messages (session, place);
  CREATE INDEX messages_by_key ON messages (session, key);
  CREATE INDEX messages_by_digest ON messages (digest);
  CREATE INDEX messages_partly_read ON messages (session) WHERE read = 'ends';

  ALTER TABLE contexts ADD phase TEXT NOT NULL DEFAULT 'idle';
  ALTER TABLE contexts ADD shows TEXT NOT NULL DEFAULT 'nothing';
  UPDATE contexts SET
    phase = CASE compaction ->> 'last' WHEN 'before' THEN 'begun' WHEN 'after' THEN 'announced' WHEN 'compacted' THEN 'sent'
      ELSE iif(compaction ->> 'served', 'served', 'idle') END,
    shows = CASE compaction ->> 'boundary' WHEN 'seen' THEN 'compaction' WHEN 'unreceipted' THEN 'undelivered'
      ELSE iif(holdsBlock, 'block', iif(forked, 'fork', 'nothing')) END;
  ALTER TABLE contexts DROP compaction;
  ALTER TABLE contexts DROP holdsBlock;
  ALTER TABLE contexts DROP forked;

  ALTER TABLE learnings RENAME rules TO guards;
  DROP INDEX learnings_with_rules;
  CREATE INDEX learnings_with_guards ON learnings (scope) WHERE state = 'active' AND guards != '';
`;

const MORE_VERDICTS = `
  INSERT INTO verdicts SELECT session,
    (SELECT coalesce(max(id), 0) FROM verdicts WHERE session = more.session) + row_number() OVER (PARTITION BY session),
    message, quote, ruling, judge, message, '', at FROM more;
  DROP TABLE more;
`;

/**
 * All that was decided about a message becomes a verdict: a guard from the model, a learning that it overrules, a guard
 * that the user removed. The reader's guards were never stored, so each message is read when its session is next used.
 */
export function verdicts(db: Database): void {
  db.exec(TABLES);
  // Schema 1 kept only single sentences. They stay out of the history where the transcript can give the whole messages.
  const fragmented =
    "SELECT DISTINCT session, transcript FROM messages JOIN readings USING (session) WHERE source = 'fragment'";
  for (const { session, transcript } of db.all<{ session: string; transcript: string }>(fragmented)) {
    const channel = stat(transcript) ? "kept" : "prompt";
    db.run(
      "UPDATE messages SET source = 'handed', channel = ? WHERE session = ? AND source = 'fragment'",
      channel,
      session,
    );
  }

  const removed = db.all<{ id: string }>("SELECT id FROM removed_guards").map(({ id }) => id.split("."));
  const marks = Map.groupBy(removed, ([source]) => source);
  const messages = db.all<{ session: string; id: number; at: number }>(
    `SELECT session, id, at FROM messages WHERE ${removed.length > 0}`,
  );
  for (const { session, id, at } of messages) {
    // A guard's id began with this hash of its message.
    for (const [source, mark] of marks.get(`m${hash(`${session} ${id}`).slice(-6)}`) ?? []) {
      const ruling = JSON.stringify({ act: "unguarded", mark });
      db.run("INSERT INTO more VALUES (?, ?, '', ?, 'command', ?)", session, id, ruling, at);
      db.run("DELETE FROM removed_guards WHERE id = ?", `${source}.${mark}`);
    }
  }
  keepHeardGuards(db);
  db.exec(MORE_VERDICTS);

  const unread = db.all<{ id: string; guards: string | null }>(
    "SELECT id, guards FROM learnings WHERE guards IS NOT ''",
  );
  for (const { id, guards } of unread) {
    const [row] = db.all<Omit<Learning, "paths"> & { paths: string }>(
      'SELECT *, applies AS "when" FROM learnings WHERE id = ?',
      id,
    );
    const learning = { ...row!, paths: row!.paths ? row!.paths.split("\n") : [] };
    const before: { rule: never; quote: string }[] = JSON.parse(guards ?? "[]");
    // A merge's guards rest on the learnings that it was made of, and not on its own words.
    const kept = before.map(({ rule, quote }) => ({ check: rule, quote }));
    saveGuards(db, id, learning.origin === "curator" ? kept : guardsOfWords(learning));
  }
}
