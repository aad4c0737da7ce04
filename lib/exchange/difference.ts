// How the learnings of a scope differ from what its imported files say now.
import type { Database } from "../store/database.ts";
import { type Learning, listLearnings } from "../store/learnings.ts";
import type { Scope } from "../store/scopes.ts";
import { fingerprint, type Lines, linesOf, type Source } from "../store/sources.ts";
import { stat } from "../system/files.ts";
import { resolve } from "../system/paths.ts";
import { textKey } from "../text/hash.ts";
import { survey } from "./changes.ts";
import { type Documents, readDocuments } from "./documents.ts";
import type { ImportRow } from "./jsonl.ts";
import { holdsWords, keysOf, without } from "./regrouping.ts";

/** Each key here is the `textKey` of a text. */
export interface Difference {
  /** The copies that were read, with what they say now, and those that are no longer followed. */
  read: { source: Source; lines: Lines }[];
  lost: Source[];
  /** What any copy said when it was last read. */
  before: Lines;
  stored: Map<string, Learning>;
  /** The texts of the source that the user is importing now. */
  asked: Set<string>;
  /** The learnings whose lines are in no copy now, and those whose lines only another checkout's copy still has. */
  gone: Learning[];
  left: Learning[];
  /** Of those gone, the pinned ones whose words are still in a file that is read again only because of an upgrade. */
  misread: Learning[];
  /** The lines that are new or changed. */
  fresh: [string, ImportRow][];
  /** Whether the user has changed when a learning applies, or for which files. */
  isEdited(learning: Learning): boolean;
}

/** Without its labels, a shorter text could be any line's. */
const TELLING_CHARS = 16;

/** Reads the copies that count in a checkout, and compares them with the store. `named` is being imported now. */
export function compare(db: Database, scope: Scope, root: string, named?: [Source, Documents]): Difference {
  const { own, others, lost } = survey(db, scope, root), isNamed = ({ path }: Source) => path === named?.[0].path;
  const due = [...own.filter((copy) => !isNamed(copy)), ...others.filter(({ stamp }) => !stamp)];
  const read = [...due.map((source) => [source, reread(source)] as const), ...named ? [asCopy(named, own)] : []]
    .map(([source, documents]) => ({ source, documents, old: linesOf(db, source) }));
  const unread = [
    ...others.filter(({ stamp }) => stamp).map((copy) => linesOf(db, copy)!),
    ...read.flatMap(({ documents, old }) => !documents && old ? [old] : []),
  ];
  const earlier = [...read.map(({ old }) => old ?? {}), ...lost.map((copy) => linesOf(db, copy)!)];
  const [kept, had] = [joined(unread), joined(earlier)], before = { ...kept, ...had };
  const stored = new Map(
    listLearnings(db, { scopes: [scope] }).sort((a, b) => +(a.state === "active") - +(b.state === "active"))
      .map((learning) => [textKey(learning.text), learning]),
  );
  const isEdited = (learning: Learning) => {
    const key = textKey(learning.text), print = fingerprint(learning);
    return key in before && learning.source !== "" && ![...unread, ...earlier].some((lines) => lines[key] === print);
  };

  const given = new Set(read.flatMap(({ documents }) => documents?.rows ?? []).map(({ text }) => textKey(text)));
  const dismissed = new Map(
    Object.keys(before).filter((key) => !given.has(key)).flatMap((key) => {
      const learning = stored.get(key);
      if (learning && ["active", "archived"].includes(learning.state) && !isEdited(learning)) return [];
      return (learning ? keysOf(learning.text, TELLING_CHARS) : [key]).map((possible) => [possible, key]);
    }),
  );
  const readings = read.map(({ documents }) => lessDismissed(documents?.rows ?? [], dismissed, stored));
  const rows = merged(readings.flatMap(({ rows }) => rows));
  const now = read.map(({ source, documents, old }, i) => ({
    source: { ...source, watched: documents?.watched ?? source.watched },
    lines: !documents ? old ?? {} : Object.fromEntries([
      ...readings[i]!.found.map((key) => [key, before[key]]),
      ...readings[i]!.rows.map(({ text }) => textKey(text)).map((key) => [key, fingerprint(rows.get(key)!)]),
    ]),
  }));

  const has = joined(now.map(({ lines }) => lines));
  const asked = new Set(named ? readings.at(-1)!.rows.map(({ text }) => textKey(text)) : []);
  // Learnings that came in an export name their file, but it has not been read here.
  const firstRead = named && !own.some(isNamed) ? named[1].watched : [];
  const { gone = [], left = [] } = Object.groupBy(
    [...stored].filter(([key, { source, state }]) =>
      state === "active" && source && (key in had || firstRead.includes(source)) && !(key in has)
    ).map(([, learning]) => learning),
    ({ text }) => textKey(text) in kept ? "left" : "gone",
  );
  const upgraded = read.filter(({ source, old }) =>
    old &&
    [...own, ...others].some(({ path, folder, stamp }) => !stamp && path === source.path && folder === source.folder)
  );
  const misread = gone.filter(({ pinned, source, text }) =>
    pinned && upgraded.some(({ documents }) => holdsWords(documents?.texts.get(source) ?? "", text))
  );
  const goneIds = new Set(gone.map(({ id }) => id));
  // A copy that is new here doesn't change a line that another has.
  const isChanged = (key: string, row: ImportRow) => key in had ? had[key] !== fingerprint(row) : !(key in kept);
  const fresh = [...rows].filter(([key, row]) =>
    asked.has(key) || isChanged(key, row) || goneIds.has(stored.get(key)?.successor ?? "")
  );
  return { read: now, lost, before, stored, asked, gone, left, misread, fresh, isEdited };
}

function joined(all: Lines[]): Lines {
  return Object.assign({}, ...all);
}

/** A file from outside the project has one copy, in whichever checkout it is imported again. */
function asCopy([source, documents]: [Source, Documents], own: Source[]): [Source, Documents] {
  const isOutside = resolve(source.folder, source.path) === source.path;
  return [isOutside && own.find(({ path }) => path === source.path) || source, documents];
}

/** Reads a copy again. If it is unreadable, or gone from outside the project, its learnings stay: undefined. */
function reread({ path, folder }: Source): Documents | undefined {
  try {
    return resolve(folder, path) === path && !stat(path) ? undefined : readDocuments(path, folder);
  } catch {
    return undefined;
  }
}

/** Keeps the lines that the user has forgotten, edited or erased from coming back inside a new learning. */
function lessDismissed(
  all: ImportRow[],
  dismissed: Map<string, string>,
  stored: Map<string, Learning>,
): { rows: ImportRow[]; found: string[] } {
  if (dismissed.size === 0) return { rows: all, found: [] };
  const rests = all.map(({ text }) =>
    stored.get(textKey(text))?.state === "active" ? { rest: text, found: [] } : without(text, dismissed)
  );
  return {
    rows: all.map((row, i) => ({ ...row, text: rests[i]!.rest })).filter(({ text }) => text),
    found: rests.flatMap(({ found }) => found),
  };
}

/** One row for each text. A text that several files have applies wherever one of them does. */
function merged(all: ImportRow[]): Map<string, ImportRow> {
  return new Map([...Map.groupBy(all, ({ text }) => textKey(text))].map(([key, same]) => {
    const rows = same.some(({ onRequest }) => !onRequest) ? same.filter(({ onRequest }) => !onRequest) : same;
    const paths = rows.every(({ paths }) => paths?.length) ? [...new Set(rows.flatMap(({ paths }) => paths!))] : [];
    return [key, { ...rows[0]!, paths }];
  }));
}
