/** Several clones may share a scope. Those of one remote are joined when one of them is next seen with no `address`. */
export const CLONES = `
  ALTER TABLE projects ADD scope TEXT NOT NULL DEFAULT '';
  ALTER TABLE projects ADD address TEXT;
  ALTER TABLE projects ADD spellings TEXT NOT NULL DEFAULT '';
  UPDATE projects SET scope = 'p' || n, spellings = remote;
`;
