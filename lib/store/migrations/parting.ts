/**
 * What clones and sessions need when they part: each clone's words for a learning that another has edited, the folder
 * that outlasts a clone's `.git`, and a move that the user has yet to be told of.
 */
export const PARTING = `
  CREATE TABLE wordings (
    item TEXT NOT NULL, clone INTEGER NOT NULL, text TEXT NOT NULL, applies TEXT NOT NULL, keywords TEXT NOT NULL,
    paths TEXT NOT NULL, until INTEGER NOT NULL, UNIQUE (item, clone)
  );
  ALTER TABLE projects ADD folder TEXT NOT NULL DEFAULT '';
  ALTER TABLE projects ADD former TEXT NOT NULL DEFAULT '';
  ALTER TABLE contexts ADD movedFrom TEXT NOT NULL DEFAULT '';
`;
