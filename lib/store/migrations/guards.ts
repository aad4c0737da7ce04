/** Firm guards, and what each learning forbids. Saving a learning leaves its `rules` null: not read yet. */
export const GUARDS = `
  CREATE TABLE guards (
    id TEXT PRIMARY KEY, scope TEXT NOT NULL, command TEXT NOT NULL, path TEXT NOT NULL, why TEXT NOT NULL,
    rule TEXT NOT NULL, created INTEGER NOT NULL
  );
  CREATE TABLE removed_guards (id TEXT PRIMARY KEY) WITHOUT ROWID;
  ALTER TABLE learnings ADD rules TEXT;
  CREATE INDEX learnings_with_rules ON learnings (scope, rules) WHERE state = 'active' AND rules IS NOT '';
`;
