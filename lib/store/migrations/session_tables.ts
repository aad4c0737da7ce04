/**
 * A session's one JSON value becomes a table for each owner. Only its instructions were kept, so each becomes a
 * fragment of a message, and the transcript is read again from its start to find the whole ones.
 */
export const SESSION_TABLES = `
  ALTER TABLE sessions RENAME TO old;
  CREATE TABLE sessions (
    session TEXT PRIMARY KEY, host TEXT NOT NULL, profile TEXT NOT NULL, root TEXT NOT NULL, checkout TEXT NOT NULL,
    scope TEXT NOT NULL, started INTEGER NOT NULL, updated INTEGER NOT NULL, parent TEXT NOT NULL
  );
  CREATE INDEX sessions_by_checkout ON sessions (checkout, updated);
  CREATE TABLE readings (
    session TEXT PRIMARY KEY, transcript TEXT NOT NULL, cursor INTEGER NOT NULL, seam TEXT NOT NULL,
    partial INTEGER NOT NULL, memo TEXT NOT NULL, reply TEXT NOT NULL, calls TEXT NOT NULL, obeyed TEXT NOT NULL,
    health TEXT NOT NULL
  );
  CREATE TABLE messages (
    session TEXT NOT NULL, id INTEGER NOT NULL, place INTEGER NOT NULL, channel TEXT NOT NULL, source TEXT NOT NULL,
    key TEXT NOT NULL, digest TEXT NOT NULL, at INTEGER NOT NULL, scope TEXT NOT NULL, outcome TEXT NOT NULL,
    judged INTEGER NOT NULL, gone INTEGER NOT NULL, overrules TEXT NOT NULL, asked TEXT NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (session, id)
  );
  CREATE TABLE verdicts (
    session TEXT NOT NULL, id INTEGER NOT NULL, message INTEGER NOT NULL, ruling TEXT NOT NULL, judge TEXT NOT NULL,
    learning TEXT NOT NULL, at INTEGER NOT NULL, quote TEXT NOT NULL, PRIMARY KEY (session, id)
  );
  CREATE TABLE notes (
    session TEXT NOT NULL, id INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, result TEXT NOT NULL,
    edited INTEGER NOT NULL, PRIMARY KEY (session, id)
  );
  CREATE TABLE contexts (
    session TEXT NOT NULL, agent TEXT NOT NULL, shown TEXT NOT NULL, holdsBlock INTEGER NOT NULL,
    compaction TEXT NOT NULL, lastCall TEXT NOT NULL, revision INTEGER NOT NULL, verdict INTEGER NOT NULL,
    touched TEXT NOT NULL, carried TEXT NOT NULL, forked INTEGER NOT NULL, PRIMARY KEY (session, agent)
  );
  CREATE TABLE distillations (
    session TEXT PRIMARY KEY, cursor INTEGER NOT NULL, turns INTEGER NOT NULL, promising INTEGER NOT NULL,
    due INTEGER NOT NULL
  );
  CREATE TABLE compactions (
    n INTEGER PRIMARY KEY, session TEXT NOT NULL, at INTEGER NOT NULL, message INTEGER NOT NULL, key TEXT NOT NULL,
    summary TEXT NOT NULL, block TEXT NOT NULL
  );
  CREATE INDEX compactions_by_session ON compactions (session);
  CREATE TABLE handoffs (checkout TEXT PRIMARY KEY, session TEXT NOT NULL, at INTEGER NOT NULL);
  CREATE TABLE pauses (checkout TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL);
  CREATE TABLE notices (
    n INTEGER PRIMARY KEY, session TEXT NOT NULL, scope TEXT NOT NULL, learning TEXT NOT NULL, verb TEXT NOT NULL,
    author TEXT NOT NULL, at INTEGER NOT NULL
  );
  CREATE TABLE revisions (
    n INTEGER PRIMARY KEY AUTOINCREMENT, learning TEXT NOT NULL, was TEXT NOT NULL, at INTEGER NOT NULL
  );
  ALTER TABLE erased ADD at INTEGER NOT NULL DEFAULT 0;
  UPDATE erased SET at = unixepoch() * 1000;

  INSERT INTO contexts SELECT id, agent, data -> 'shown', data ->> 'blockInContext', data -> 'compaction',
    data -> 'lastCall', 0, 0, '[]', data -> 'carried', 0 FROM old;
  DELETE FROM old WHERE agent != '';
  INSERT INTO sessions SELECT id, data ->> 'host', data ->> 'profile', data ->> 'root',
    coalesce((SELECT path FROM projects WHERE 'p' || n = data ->> 'scope'), data ->> 'root'),
    data ->> 'scope', data ->> 'started', updated, '' FROM old;
  INSERT INTO readings SELECT id, data ->> 'transcript', 0, '', 0, '{}', '', '[]', '[]', '' FROM old;
  INSERT INTO distillations SELECT id, data ->> 'learned', data ->> 'turns', data ->> 'promising', data ->> 'due' FROM old;
  INSERT INTO messages SELECT old.id, said.key + 1, said.key, 'prompt', 'fragment', '', '', data ->> 'started',
    data ->> 'scope', '', 1, 0, coalesce(value -> 'overrules', '[]'), '', value ->> 'text'
    FROM old, json_each(data, '$.instructions') said WHERE value ->> 'state' != 'replaced';
  INSERT INTO verdicts SELECT old.id, said.key + 1, said.key + 1, iif(json_array_length(value, '$.later'), 'lifted', 'stands'),
    iif(value ->> 'learning' != '', 'form', 'model'), coalesce(value ->> 'learning', ''), data ->> 'started', value ->> 'text'
    FROM old, json_each(data, '$.instructions') said WHERE value ->> 'kind' = 'standing'
    AND (value ->> 'state' = 'confirmed' OR value ->> 'state' = 'heard' AND value ->> 'learning' != '');
  INSERT INTO notes SELECT old.id, file.key + 1, 'file', value, '', 0 FROM old, json_each(data, '$.notes.files') file;
  DROP TABLE old;
`;
