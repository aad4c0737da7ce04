import { binds } from "../../language/imported.ts";
import { readSavedRule } from "../../language/read.ts";
import { markOf } from "../../shell/check.ts";
import { locate } from "../../system/project.ts";
import { cloneRows, folderOf, saveRow } from "../clone_rows.ts";
import type { Database } from "../database.ts";
import { dropFromMerges, guardsOfLearning, markRemoved, placed, removedGuards, saveGuards } from "../guards.ts";
import type { QuotedCheck } from "../tables.ts";
import { verdicts } from "./verdicts.ts";

/**
 * The schema, as numbered steps: a database's `user_version` is how many it has had. Append, never edit a released
 * step, and add a fixture of each released version to tests/fixtures/stores. A change to `terms()` needs a step that
 * rebuilds the index.
 */
export const MIGRATIONS: (string | ((db: Database) => void))[] = [
  // 1. Learnings, sessions, background work and the pool, as first released.
  `
  CREATE TABLE projects (
    n INTEGER PRIMARY KEY, path TEXT NOT NULL, inode TEXT NOT NULL, lineage TEXT NOT NULL, remote TEXT NOT NULL,
    present INTEGER NOT NULL DEFAULT 1
  );
  CREATE INDEX projects_by_path ON projects (path);

  CREATE TABLE learnings (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, state TEXT NOT NULL,
    pinned INTEGER NOT NULL, tier INTEGER NOT NULL, confidence REAL NOT NULL, updated INTEGER NOT NULL,
    text TEXT NOT NULL, applies TEXT NOT NULL, keywords TEXT NOT NULL, terms TEXT NOT NULL, key TEXT NOT NULL,
    kind TEXT NOT NULL, origin TEXT NOT NULL, session TEXT NOT NULL, quote TEXT NOT NULL, created INTEGER NOT NULL,
    confirmed INTEGER NOT NULL, recalled INTEGER NOT NULL, restored INTEGER NOT NULL, successor TEXT NOT NULL
  );
  CREATE INDEX learnings_by_rank ON learnings (scope, tier, confidence, updated) WHERE state = 'active';
  CREATE INDEX learnings_by_age ON learnings (scope, state, updated);
  CREATE INDEX learnings_by_key ON learnings (key);
  CREATE VIRTUAL TABLE search USING fts5 (
    terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
  );
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab (search, row);
  CREATE TABLE scopes (name TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE overrides (loser TEXT NOT NULL, winner TEXT NOT NULL, PRIMARY KEY (loser, winner)) WITHOUT ROWID;
  CREATE TABLE erased (key TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE TABLE sessions (
    id TEXT NOT NULL, agent TEXT NOT NULL, updated INTEGER NOT NULL, data TEXT NOT NULL, PRIMARY KEY (id, agent)
  );
  CREATE TABLE injections (
    n INTEGER PRIMARY KEY, at INTEGER NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL, event TEXT NOT NULL,
    chars INTEGER NOT NULL, learnings TEXT NOT NULL, instructions INTEGER NOT NULL, digest TEXT NOT NULL,
    confirmed INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE pool_files (
    path TEXT PRIMARY KEY, blob TEXT NOT NULL, learning TEXT NOT NULL, signer TEXT NOT NULL, entry TEXT NOT NULL,
    problem TEXT NOT NULL
  );
  CREATE INDEX pool_files_by_learning ON pool_files (learning);
  CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
`,
  // 2. Which files a learning is for, until when, and from which file.
  `
  ALTER TABLE learnings ADD paths TEXT NOT NULL DEFAULT '';
  ALTER TABLE learnings ADD until INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE learnings ADD source TEXT NOT NULL DEFAULT '';
`,
  // 3. Firm guards, and what each learning forbids. Saving a learning leaves its `rules` null: not read yet.
  `
  CREATE TABLE guards (
    id TEXT PRIMARY KEY, scope TEXT NOT NULL, command TEXT NOT NULL, path TEXT NOT NULL, why TEXT NOT NULL,
    rule TEXT NOT NULL, created INTEGER NOT NULL
  );
  CREATE TABLE removed_guards (id TEXT PRIMARY KEY) WITHOUT ROWID;
  ALTER TABLE learnings ADD rules TEXT;
  CREATE INDEX learnings_with_rules ON learnings (scope, rules) WHERE state = 'active' AND rules IS NOT '';
`,
  // 4. The imported files and folders that learnings follow.
  `
  CREATE TABLE sources (
    scope TEXT NOT NULL, path TEXT NOT NULL, folder TEXT NOT NULL, watched TEXT NOT NULL, stamp TEXT NOT NULL,
    lines TEXT NOT NULL, PRIMARY KEY (scope, path)
  );
`,
  // 5. Several clones may share a scope. Those of one remote are joined when one of them is next seen with no
  // `address`.
  `
  ALTER TABLE projects ADD scope TEXT NOT NULL DEFAULT '';
  ALTER TABLE projects ADD address TEXT;
  ALTER TABLE projects ADD spellings TEXT NOT NULL DEFAULT '';
  UPDATE projects SET scope = 'p' || n, spellings = remote;
`,
  // 6. A file belongs to one of several pools. Those that were there belong to the pool of every project.
  `
  ALTER TABLE pool_files RENAME TO old_files;
  CREATE TABLE pool_files (
    pool TEXT NOT NULL, path TEXT NOT NULL, blob TEXT NOT NULL, learning TEXT NOT NULL, signer TEXT NOT NULL,
    entry TEXT NOT NULL, problem TEXT NOT NULL, PRIMARY KEY (pool, path)
  );
  INSERT INTO pool_files SELECT '', * FROM old_files;
  DROP TABLE old_files;
  CREATE INDEX pool_files_by_learning ON pool_files (learning);
`,
  // 7. A session's one JSON value becomes a table for each owner. Only its instructions were kept, so each becomes a
  // fragment of a message, and the transcript is read again from its start to find the whole ones.
  `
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
`,
  // 8. A learning's place in the order of writing, which no clock decides. Rules for some files get their own index.
  `
  ALTER TABLE learnings ADD written INTEGER NOT NULL DEFAULT 0;
  UPDATE learnings SET written = ranked.place
    FROM (SELECT n, row_number() OVER (ORDER BY updated, n) AS place FROM learnings) ranked WHERE ranked.n = learnings.n;
  CREATE INDEX learnings_by_writing ON learnings (written);
  DROP INDEX learnings_by_rank;
  CREATE INDEX learnings_by_rank ON learnings (scope, tier, confidence, updated) WHERE state = 'active' AND paths = '';
  CREATE INDEX learnings_for_paths ON learnings (scope, paths, id) WHERE state = 'active' AND paths != '';
`,
  // 9. The calls that guards have stopped, and the rules of a session's messages.
  `
  CREATE TABLE stops (
    n INTEGER PRIMARY KEY, at INTEGER NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL, scope TEXT NOT NULL,
    guard TEXT NOT NULL, rule TEXT NOT NULL, quote TEXT NOT NULL, call TEXT NOT NULL, repeated INTEGER NOT NULL,
    key TEXT NOT NULL
  );
  CREATE TABLE heard_rules (session TEXT PRIMARY KEY, upTo INTEGER NOT NULL, gone INTEGER NOT NULL, rules TEXT NOT NULL);
  CREATE TABLE proposed_guards (
    session TEXT NOT NULL, id INTEGER NOT NULL, quote TEXT NOT NULL, rule TEXT NOT NULL, PRIMARY KEY (session, id)
  );
`,
  // 10. Where each session went, so that a background call goes there too.
  `CREATE TABLE routes (session TEXT PRIMARY KEY, route TEXT NOT NULL, skipped TEXT NOT NULL);`,
  // 11. What keeps words where they belong: the clone that taught each learning, the stretches of a transcript that
  // are not a session's, and how far an erasure reaches. An old learning is put with the clone of its session or file,
  // or with its project's only one. A route that was noted for another program, which ran Claude Code's hooks, becomes
  // unknown.
  `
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
`,
  // 12. What clones and sessions need when they part: each clone's words for a learning that another has edited, the
  // folder that outlasts a clone's `.git`, and a move that the user has yet to be told of.
  `
  CREATE TABLE wordings (
    item TEXT NOT NULL, clone INTEGER NOT NULL, text TEXT NOT NULL, applies TEXT NOT NULL, keywords TEXT NOT NULL,
    paths TEXT NOT NULL, until INTEGER NOT NULL, UNIQUE (item, clone)
  );
  ALTER TABLE projects ADD folder TEXT NOT NULL DEFAULT '';
  ALTER TABLE projects ADD former TEXT NOT NULL DEFAULT '';
  ALTER TABLE contexts ADD movedFrom TEXT NOT NULL DEFAULT '';
`,
  verdicts,
  oldShapes,
  // 15. A verdict of taking back moves to the message that it undoes. A rule that was marked there stays as it was.
  `
  UPDATE verdicts SET because = quote, quote = '', message = coalesce((
    SELECT m.id FROM messages m JOIN messages own ON own.session = m.session AND own.id = verdicts.since
    WHERE m.session = verdicts.session AND m.place < own.place ORDER BY m.place DESC
  ), 0) WHERE ruling ->> 'act' = 'undoes';
  UPDATE verdicts SET ruling = iif(ruling ->> 'onlyLeave' OR EXISTS (
    SELECT 1 FROM verdicts v WHERE v.session = verdicts.session AND v.message = verdicts.message AND v.ruling ->> 'act' = 'stands'
  ), '{"act":"undone","onlyLeave":true}', '{"act":"undone"}') WHERE ruling ->> 'act' = 'undoes';
  DELETE FROM standings;
`,
  // 16. What came of each stop and how to know its call again, what the user has been told and has asked for, and the
  // files that an agent has made. A firm guard is written out from its check.
  `
  ALTER TABLE stops ADD outcome TEXT NOT NULL DEFAULT 'stopped';
  ALTER TABLE stops ADD digest TEXT NOT NULL DEFAULT '';
  ALTER TABLE stops ADD parts TEXT NOT NULL DEFAULT '[]';
  UPDATE stops SET outcome = 'passed' WHERE repeated;
  ALTER TABLE stops DROP repeated;
  CREATE INDEX stops_by_session ON stops (session, key);
  ALTER TABLE guards DROP command;
  ALTER TABLE guards DROP path;
  DELETE FROM standings;
  ALTER TABLE standings ADD released TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE contexts DROP lastCall;
  ALTER TABLE contexts ADD lastCalls TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE contexts ADD steering TEXT NOT NULL DEFAULT '';
  ALTER TABLE contexts ADD announced INTEGER NOT NULL DEFAULT 0;
  UPDATE contexts SET announced = coalesce((SELECT max(id) FROM verdicts WHERE session = contexts.session), 0);
  CREATE TABLE made_files (session TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (session, file)) WITHOUT ROWID;
`,
  keepRemoved,
  // 18. Which messages the model is to read at once, and which learnings it has yet to read: those without its keywords.
  `
  ALTER TABLE distillations ADD turn INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE distillations ADD seen INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE distillations ADD cued TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE distillations ADD hindrances TEXT NOT NULL DEFAULT '{}';
  UPDATE distillations SET turn = cursor;
  ALTER TABLE learnings ADD modelKeywords TEXT;
  UPDATE learnings SET modelKeywords = '' WHERE origin NOT IN ('user', 'import', 'said');
  CREATE INDEX learnings_unstudied ON learnings (scope) WHERE state = 'active' AND modelKeywords IS NULL;
`,
  // 19. The last good copy of each working tree's rules file, with what is switched off in it. What a handoff carries.
  `
  CREATE TABLE repository_copies (
    root TEXT PRIMARY KEY, scope TEXT NOT NULL, digest TEXT NOT NULL, rules TEXT NOT NULL, problem TEXT NOT NULL,
    at INTEGER NOT NULL
  );
  CREATE TABLE switched_off (scope TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (scope, id)) WITHOUT ROWID;
  ALTER TABLE contexts ADD repository TEXT NOT NULL DEFAULT '';
  ALTER TABLE contexts ADD handedTo TEXT NOT NULL DEFAULT '';
  CREATE TABLE replies (
    session TEXT NOT NULL, message INTEGER NOT NULL, text TEXT NOT NULL, handsOff INTEGER NOT NULL,
    PRIMARY KEY (session, message)
  );
`,
  // 20. Rules that apply on request, and a copy of each imported file for each checkout. Every file is read again.
  `
  ALTER TABLE learnings ADD onRequest INTEGER NOT NULL DEFAULT 0;
  DROP INDEX learnings_by_rank;
  CREATE INDEX learnings_by_rank ON learnings (scope, tier, confidence, updated)
    WHERE state = 'active' AND paths = '' AND (onRequest = 0 OR pinned = 1);
  ALTER TABLE sources RENAME TO old;
  CREATE TABLE sources (
    scope TEXT NOT NULL, path TEXT NOT NULL, folder TEXT NOT NULL, watched TEXT NOT NULL, stamp TEXT NOT NULL,
    lines TEXT NOT NULL, PRIMARY KEY (scope, path, folder)
  );
  INSERT INTO sources SELECT scope, path, folder, watched, '', lines FROM old;
  DROP TABLE old;
`,
  correctImportedGuards,
  // 22. Which sessions have ended, leave and Undo from the page, and the learnings that a session taught. The parts of
  // a stop start with their guard's mark.
  `
  ALTER TABLE sessions ADD ended INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE standings ADD releasedNext TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE revisions ADD undoes INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE contexts ADD withdrawn TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE contexts ADD framed INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX learnings_by_session ON learnings (session) WHERE session != '';
  UPDATE stops SET parts = (SELECT json_group_array(substr(guard, -3) || ' ' || value) FROM json_each(parts));
`,
];

/**
 * An imported learning loses each guard that rests on a description, or on a rule with a limit or an exception. A path in
 * a folder's own file now starts from that folder, and a guard on it that the user had removed stays removed.
 */
function correctImportedGuards(db: Database): void {
  const removed = removedGuards(db);
  const imported = db.all<{ id: string; text: string; applies: string; source: string; paths: string }>(
    "SELECT id, text, applies, source, paths FROM learnings WHERE origin = 'import' AND guards != ''",
  );
  for (const { id, text, applies, source, paths } of imported) {
    const moved = (guard: QuotedCheck) =>
      placed(guard, { origin: "import", source, paths: paths ? paths.split("\n") : [] });
    const old = guardsOfLearning(db, id);
    for (const guard of [...old, ...readSavedRule(text)].filter(({ check }) => removed.has(`${id}.${markOf(check)}`))) {
      for (const { check } of moved(guard)) markRemoved(db, `${id}.${markOf(check)}`);
    }
    const kept = old.filter(({ quote, examples }) => examples || binds(quote, text, applies));
    dropFromMerges(db, id, kept);
    saveGuards(db, id, kept.flatMap(moved));
  }
}

/** A learning whose guard the user had removed doesn't get the guards on added lines that its words now give. */
function keepRemoved(db: Database): void {
  for (const learning of new Set([...removedGuards(db)].map((id) => id.split(".")[0]!))) {
    for (const { check } of guardsOfLearning(db, learning)) {
      if (check.kind === "path" && check.adds) markRemoved(db, `${learning}.${markOf(check)}`);
    }
  }
}

/** The one pool of schema 1 becomes a list, and each clone that is still where it was gets its folder noted. */
function oldShapes(db: Database): void {
  db.exec(
    `UPDATE state SET value = json_array(json_insert(value, '$.project', ''))
     WHERE name = 'pool' AND json_type(value) = 'object'`,
  );
  for (const row of cloneRows(db).filter(({ present, folder, inode }) => present && inode && !folder)) {
    const place = locate(row.path);
    if (place.inode === row.inode) saveRow(db, { ...row, folder: folderOf(place) });
  }
}
