/** Learnings, sessions, background work and the pool, as first released. */
export const FIRST = `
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
`;
