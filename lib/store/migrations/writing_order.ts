/** A learning's place in the order of writing, which no clock decides. Rules for some files get their own index. */
export const WRITING_ORDER = `
  ALTER TABLE learnings ADD written INTEGER NOT NULL DEFAULT 0;
  UPDATE learnings SET written = ranked.place
    FROM (SELECT n, row_number() OVER (ORDER BY updated, n) AS place FROM learnings) ranked WHERE ranked.n = learnings.n;
  CREATE INDEX learnings_by_writing ON learnings (written);
  DROP INDEX learnings_by_rank;
  CREATE INDEX learnings_by_rank ON learnings (scope, tier, confidence, updated) WHERE state = 'active' AND paths = '';
  CREATE INDEX learnings_for_paths ON learnings (scope, paths, id) WHERE state = 'active' AND paths != '';
`;
