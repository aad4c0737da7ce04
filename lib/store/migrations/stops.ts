/** The calls that guards have stopped, and the rules of a session's messages. */
export const STOPS = `
  CREATE TABLE stops (
    n INTEGER PRIMARY KEY, at INTEGER NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL, scope TEXT NOT NULL,
    guard TEXT NOT NULL, rule TEXT NOT NULL, quote TEXT NOT NULL, call TEXT NOT NULL, repeated INTEGER NOT NULL,
    key TEXT NOT NULL
  );
  CREATE TABLE heard_rules (session TEXT PRIMARY KEY, upTo INTEGER NOT NULL, gone INTEGER NOT NULL, rules TEXT NOT NULL);
  CREATE TABLE proposed_guards (
    session TEXT NOT NULL, id INTEGER NOT NULL, quote TEXT NOT NULL, rule TEXT NOT NULL, PRIMARY KEY (session, id)
  );
`;
