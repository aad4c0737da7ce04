/** Which files a learning is for, until when, from which file, and its place in the order of writing. */
export const LEARNING_REACH = `
  ALTER TABLE learnings ADD paths TEXT NOT NULL DEFAULT '';
  ALTER TABLE learnings ADD until INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE learnings ADD source TEXT NOT NULL DEFAULT '';
`;
