// What a user or an agent means by "here", and by an id.
import { UsageError } from "../../errors.ts";
import type { Database } from "../../store/database.ts";
import { type Learning, learningById, learningsByPrefix } from "../../store/learnings.ts";
import { placeHere } from "../../store/places.ts";
import { type Project, projectAt, recordProject } from "../../store/projects.ts";
import { isOwn, type Scope } from "../../store/scopes.ts";
import { clip, oneLine } from "../../text/strings.ts";

/** Where a learning came from, in words. */
export const SOURCES: Record<Learning["origin"], string> = {
  user: "added by you",
  said: "said by you in a session",
  import: "imported",
  distiller: "distilled from a session by a model",
  agent: "written by an agent",
  curator: "merged by the curator",
  pool: "shared in the pool",
};

/** The project of the working directory, which need not be on record. */
export function here(db: Database): Project {
  return projectAt(db, placeHere(db));
}

/** Puts the project of the working directory on record, so that something can be stored for it, and returns it. */
export function recordHere(db: Database): Project {
  return recordProject(db, placeHere(db));
}

/** The learning that an id, or a unique start of one, names; only in some scopes if they are given. */
export function named(db: Database, id: string, scopes?: Scope[]): Learning {
  if (!id) throw new UsageError("the id is empty");
  const exact = learningById(db, id);
  const found = (exact ? [exact] : learningsByPrefix(db, id)).filter(({ scope }) => scopes?.includes(scope) ?? true);
  if (found.length === 0) throw new Error(`no learning has the id "${id}"; \`holdfast list\` shows the ids`);
  if (found.length > 1) throw new Error(`"${id}" starts several ids:\n  ${found.map(brief).join("\n  ")}`);
  return found[0]!;
}

/** A learning that is the user's to change, as a pool entry is not. */
export function namedOwn(db: Database, id: string): Learning {
  const learning = named(db, id);
  if (isOwn(learning.scope)) return learning;
  throw new Error(`${learning.id} comes from the pool; \`holdfast add\` its text to have a copy of your own`);
}

/** A learning's id and the start of its text. */
export function brief({ id, text }: Pick<Learning, "id" | "text">): string {
  return `${id}: ${clip(oneLine(text), 56)}`;
}
