// Keeps imported learnings in step with their files. Only what changed in a file since it was last read is acted on,
// so a learning that the user has edited, forgotten or restored stays so.
import { overlap } from "../language/similarity.ts";
import { noteClone } from "../store/clones.ts";
import type { Database } from "../store/database.ts";
import { type Learning, listLearnings, saveLearning } from "../store/learnings.ts";
import { dropOverrides } from "../store/overrides.ts";
import { addRevision } from "../store/revisions.ts";
import type { Scope } from "../store/scopes.ts";
import { deleteSource, type Lines, linesOf, saveSource, type Source, sourcesOf } from "../store/sources.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { resolve } from "../system/paths.ts";
import { locate } from "../system/project.ts";
import { hash, textKey } from "../text/hash.ts";
import { checkoutFor, stampOf } from "./changes.ts";
import { type Documents, readDocuments } from "./documents.ts";
import { addRow, replaceByImported } from "./import.ts";
import type { ImportRow } from "./jsonl.ts";

/** What following did. */
export interface Followed {
  added: number;
  changed: number;
  removed: number;
}

/** How many gone lines and new lines are compared, to find those that were only reworded. */
const COMPARED = 40;

/** How a scope's learnings differ from what its sources say now. Each map's keys are the `textKey` of a text. */
interface Difference {
  /** Each source, with what it says now if it can be read, and what it said when it was last read. */
  read: { source: Source; documents: Documents | undefined; old: Lines | undefined }[];
  before: Lines;
  rows: Map<string, ImportRow>;
  stored: Map<string, Learning>;
  /** The texts of the source that the user is importing now. */
  asked: Set<string>;
  /** The learnings whose lines are gone, and the lines that are new or changed. */
  gone: Learning[];
  fresh: [string, ImportRow][];
}

/** Updates a scope's learnings from its sources, and from one that the user is importing now. */
export function follow(db: Database, scope: Scope, root: string, now: number, named: [Source, Documents]): Followed {
  return apply(db, scope, root, now, compare(db, scope, root, named));
}

/** Updates a scope's learnings from its sources, unless more than `mostLines` have come and gone. Returns whether it did. */
export function followUpTo(db: Database, scope: Scope, root: string, now: number, mostLines: number): boolean {
  const difference = compare(db, scope, root);
  if (difference.gone.length + difference.fresh.length > mostLines) return false;
  apply(db, scope, root, now, difference);
  return true;
}

function compare(db: Database, scope: Scope, root: string, named?: [Source, Documents]): Difference {
  const others = sourcesOf(db, [scope]).filter(({ path }) => path !== named?.[0].path);
  const read = [...others.map((source) => [source, reread(source, root)] as const), ...named ? [named] : []]
    .map(([source, documents]) => ({ source, documents, old: linesOf(db, source) }));
  const before: Lines = Object.assign({}, ...read.map(({ old }) => old));
  const rows = merged(read.flatMap(({ documents }) => documents?.rows ?? []));
  const unknown: Lines = Object.assign({}, ...read.map(({ documents, old }) => !documents && old));
  const asked = new Set(named?.[1].rows.map(({ text }) => textKey(text)));
  // Learnings that came in an export name their file, but it has not been read here.
  const unread = read.flatMap(({ documents, old }) => old ? [] : documents?.watched ?? []);

  const stored = new Map(
    listLearnings(db, { scopes: [scope] }).sort((a, b) => +(a.state === "active") - +(b.state === "active"))
      .map((learning) => [textKey(learning.text), learning]),
  );
  const gone = [...stored].filter(([key, { source, state }]) =>
    state === "active" && source && (key in before || unread.includes(source)) && !rows.has(key) && !(key in unknown)
  ).map(([, learning]) => learning);
  const goneIds = new Set(gone.map(({ id }) => id));
  const fresh = [...rows].filter(([key, row]) =>
    asked.has(key) || before[key] !== fingerprint(row) || goneIds.has(stored.get(key)?.successor ?? "")
  );
  return { read, before, rows, stored, asked, gone, fresh };
}

function apply(db: Database, scope: Scope, root: string, now: number, difference: Difference): Followed {
  const { read, before, rows, stored, asked, gone, fresh } = difference;
  const goneIds = new Set(gone.map(({ id }) => id));
  const added: Learning[] = [];
  const result = { added: 0, changed: 0, removed: 0 };
  db.inBatches(gone, (learning) => {
    saveLearning(db, { ...learning, state: "archived" });
    // A running session is told that a learning no longer holds only if there is a revision of it.
    addRevision(db, { learning: learning.id, was: learning.text });
  });
  const reworded = gone.length <= COMPARED && fresh.filter(([key]) => !stored.has(key)).length <= COMPARED;
  db.inBatches(fresh, ([key, row]) => {
    const same = stored.get(key), like = !same && reworded ? takeNearest(gone, row) : undefined;
    if (like) {
      saveLearning(db, { ...like, ...row, scope, updated: now });
      dropOverrides(db, like.id);
      result.changed++;
    } else if (!same) {
      const learning = addRow(db, row, scope, now);
      if (learning) added.push(learning);
    } else if (same.origin === "import" && same.state !== "forgotten") {
      const returns = same.state === "archived" || goneIds.has(same.successor) ||
        !(key in before) && same.source !== "";
      const next = { ...same, ...row, scope, ...(returns && { state: "active" as const, successor: "" }) };
      if (next.state !== same.state) result.added++;
      else if (fingerprint(next) !== fingerprint({ ...same, source: next.source })) result.changed++;
      else if (next.source === same.source) return;
      saveLearning(db, next);
    }
  });
  db.transaction(() => {
    if (goneIds.size > 0) dropCarriedBlocks(db);
    const { path } = locate(root);
    for (const { id } of [...added, ...[...asked].flatMap((key) => stored.get(key) ?? [])]) noteClone(db, id, path);
    for (const { source, documents, old } of read) {
      const watched = documents?.watched ?? source.watched;
      const lines = documents?.rows.map(({ text }) => [textKey(text), fingerprint(rows.get(textKey(text))!)]);
      const stamp = stampOf(watched, checkoutFor(source, root));
      saveSource(db, { ...source, watched, stamp }, lines ? Object.fromEntries(lines) : old!);
    }
  });
  replaceByImported(db, added);
  return { ...result, added: result.added + added.length, removed: gone.length };
}

/** Stops following a file or folder. Its learnings stay as they are. */
export function unfollow(db: Database, source: Source, files: string[]): void {
  db.transaction(() => {
    deleteSource(db, source);
    for (const learning of listLearnings(db, { scopes: [source.scope] })) {
      if (files.includes(learning.source)) saveLearning(db, { ...learning, source: "" });
    }
  });
}

/** Reads a source again. If it is unreadable, or gone from outside the project, its learnings stay: undefined. */
function reread(source: Source, root: string): Documents | undefined {
  const checkout = checkoutFor(source, root), file = resolve(checkout, source.path);
  try {
    return file === source.path && !stat(file) ? undefined : readDocuments(source.path, checkout);
  } catch {
    return undefined;
  }
}

/** One row for each text. A text that several files have is for the files of them all. */
function merged(all: ImportRow[]): Map<string, ImportRow> {
  return new Map([...Map.groupBy(all, ({ text }) => textKey(text))].map(([key, rows]) => {
    const paths = rows.every(({ paths }) => paths?.length) ? [...new Set(rows.flatMap(({ paths }) => paths!))] : [];
    return [key, { ...rows[0]!, paths }];
  }));
}

function fingerprint({ text, when, paths, source }: Pick<ImportRow, "text" | "when" | "paths" | "source">): string {
  return hash(JSON.stringify([text, when, paths, source]));
}

/** Takes from `gone` the learning that a row is a rewording of, so that it keeps its id and its pin. */
function takeNearest(gone: Learning[], { text, source }: ImportRow): Learning | undefined {
  const scores = gone.map((old) => old.source === source ? overlap(old.text, text) : 0), best = Math.max(...scores);
  return best >= 0.5 ? gone.splice(scores.indexOf(best), 1)[0] : undefined;
}
