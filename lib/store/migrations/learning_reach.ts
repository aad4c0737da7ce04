/** Which files a learning is for, until when, and from which file. */
export const LEARNING_REACH = `
  ALTER TABLE learnings ADD paths TEXT NOT NULL DEFAULT '';
  ALTER TABLE learnings ADD until INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE learnings ADD source TEXT NOT NULL DEFAULT '';
`;
