/**
 * What keeps words where they belong: the clone that taught each learning, the stretches of a transcript that are not a
 * session's, and how far an erasure reaches. An old learning is put with the clone of its session or file, or with its
 * project's only one. A route that was noted for another program, which ran Claude Code's hooks, becomes unknown.
 */
export const BOUNDARIES = `
  CREATE TABLE learned_in (item TEXT NOT NULL, clone INTEGER NOT NULL, PRIMARY KEY (item, clone)) WITHOUT ROWID;
  INSERT OR IGNORE INTO learned_in SELECT l.id, p.n FROM learnings l JOIN sessions s USING (session)
    JOIN projects p ON p.path = s.checkout AND p.scope = l.scope AND p.present;
  INSERT OR IGNORE INTO learned_in SELECT l.id, p.n FROM learnings l JOIN sources s USING (scope)
    JOIN projects p ON p.path = s.folder AND p.scope = l.scope AND p.present WHERE instr(l.source, s.path) = 1;
  INSERT OR IGNORE INTO learned_in SELECT item.id, only.n
    FROM (SELECT id, scope FROM learnings WHERE origin != 'curator' UNION ALL SELECT id, scope FROM guards) item
    JOIN (SELECT n, scope FROM projects WHERE path != '' GROUP BY scope HAVING count(*) = 1) only USING (scope);

  CREATE TABLE absences (
    key TEXT NOT NULL, heldBy TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, start INTEGER NOT NULL,
    stop INTEGER NOT NULL, PRIMARY KEY (key, since)
  ) WITHOUT ROWID;

  ALTER TABLE erased RENAME TO old;
  CREATE TABLE erased (
    key TEXT NOT NULL, at INTEGER NOT NULL, scope TEXT NOT NULL DEFAULT 'g', PRIMARY KEY (key, scope)
  ) WITHOUT ROWID;
  INSERT INTO erased (key, at) SELECT key, at FROM old;
  DROP TABLE old;
  CREATE TABLE hidden_words (session TEXT PRIMARY KEY, marks TEXT NOT NULL);

  ALTER TABLE notices ADD proposal TEXT NOT NULL DEFAULT '';
  ALTER TABLE handoffs RENAME checkout TO worktree;

  UPDATE routes SET route = json_object('unknown', 'nothing shows that Claude Code ran it') WHERE session IN (
    SELECT session FROM sessions JOIN readings USING (session)
    WHERE host = 'claude' AND instr(replace(transcript, char(92), '/'), profile || '/projects/') != 1
  );
`;
