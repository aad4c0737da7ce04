import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A change to a learning that the user has yet to be told of. */
export interface Notice {
  session: string;
  /** The project in which it happened. */
  scope: Scope;
  learning: string;
  verb:
    | "saved"
    | "replaced"
    | "overrode"
    | "forgot"
    | "forgot everywhere"
    | "withdrew"
    | "refused"
    | "proposed"
    | "guarded"
    | "unguarded"
    | "contradicts";
  author: "said" | "agent" | "distiller" | "curator";
  at: number;
  /** The text that the agent proposes in the learning's place. */
  proposal?: string;
}

/** Keeps a notice for the next hook that can show one. */
export function addNotice(db: Database, notice: Notice): void {
  db.run(
    `INSERT INTO notices (session, scope, learning, verb, author, at, proposal)
     VALUES (:session, :scope, :learning, :verb, :author, :at, :proposal)`,
    { proposal: "", ...notice },
  );
}

/** Removes and returns the notices of some scopes, oldest first, each with its learning's text. */
export function takeNotices(db: Database, scopes: Scope[]): (Notice & { text: string })[] {
  const here = JSON.stringify(scopes);
  const notices = db.all<Notice & { text: string }>(
    `SELECT notices.*, text FROM notices JOIN learnings ON id = learning
     WHERE notices.scope IN (SELECT value FROM json_each(?)) ORDER BY notices.n`,
    here,
  );
  if (notices.length > 0) db.run("DELETE FROM notices WHERE scope IN (SELECT value FROM json_each(?))", here);
  return notices;
}
