/** Where each session went, so that a background call goes there too. */
export const ROUTES = `CREATE TABLE routes (session TEXT PRIMARY KEY, route TEXT NOT NULL, skipped TEXT NOT NULL);`;
