/** A file belongs to one of several pools. Those that were there belong to the pool of every project. */
export const POOLS = `
  ALTER TABLE pool_files RENAME TO old_files;
  CREATE TABLE pool_files (
    pool TEXT NOT NULL, path TEXT NOT NULL, blob TEXT NOT NULL, learning TEXT NOT NULL, signer TEXT NOT NULL,
    entry TEXT NOT NULL, problem TEXT NOT NULL, PRIMARY KEY (pool, path)
  );
  INSERT INTO pool_files SELECT '', * FROM old_files;
  DROP TABLE old_files;
  CREATE INDEX pool_files_by_learning ON pool_files (learning);
`;
