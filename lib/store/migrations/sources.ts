/** The imported files and folders that learnings follow. */
export const SOURCES = `
  CREATE TABLE sources (
    scope TEXT NOT NULL, path TEXT NOT NULL, folder TEXT NOT NULL, watched TEXT NOT NULL, stamp TEXT NOT NULL,
    lines TEXT NOT NULL, PRIMARY KEY (scope, path)
  );
`;
