// Keeps imported learnings in step with their files. Only what changed in a file since it was last read is acted on,
// so a learning that the user has edited, forgotten or restored stays so. A learning is active while any checkout has
// its line.
import { noteClone } from "../store/clones.ts";
import type { Database } from "../store/database.ts";
import { passRemovals } from "../store/guards.ts";
import { type Learning, listLearnings, saveLearning } from "../store/learnings.ts";
import { dropOverrides } from "../store/overrides.ts";
import { addRevision } from "../store/revisions.ts";
import type { Scope } from "../store/scopes.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import {
  absenceIn,
  copiesOf,
  deleteSource,
  fingerprint,
  meetingIn,
  saveSource,
  type Source,
} from "../store/sources.ts";
import { locate } from "../system/project.ts";
import { terms } from "../text/terms.ts";
import { stampOf } from "./changes.ts";
import { compare, type Difference } from "./difference.ts";
import type { Documents } from "./documents.ts";
import { addRow, replaceByImported } from "./import.ts";
import type { ImportRow } from "./jsonl.ts";
import { holdsWords, keysOf, partsOf } from "./regrouping.ts";

/** What following did. */
export interface Followed {
  added: number;
  changed: number;
  removed: number;
}

/** How many pairs of a gone line and a new one are compared, to find those that were only reworded. */
const COMPARED = 50_000;
/** The share of their words that two such lines have in common. */
const REWORDED = 0.5;

/** Updates a scope's learnings from its sources, and from one that the user is importing now. */
export function follow(db: Database, scope: Scope, root: string, now: number, named: [Source, Documents]): Followed {
  return apply(db, scope, root, now, compare(db, scope, root, named));
}

/** Updates a scope's learnings from its sources, unless more than `mostLines` have come and gone. Returns whether it did. */
export function followUpTo(db: Database, scope: Scope, root: string, now: number, mostLines: number): boolean {
  const difference = compare(db, scope, root);
  if (difference.gone.length + difference.left.length + difference.fresh.length > mostLines) return false;
  apply(db, scope, root, now, difference);
  return true;
}

function apply(db: Database, scope: Scope, root: string, now: number, difference: Difference): Followed {
  const { read, lost, before, stored, asked, left, misread, fresh, isEdited } = difference;
  const rows = fresh.filter(([key]) => !stored.has(key)).map(([, row]) => row);
  const forebears = forebearsOf(rows, [...difference.gone, ...left]);
  // A pinned learning that no new one takes the place of stays as it is, and no longer follows its file.
  const staying = misread.filter((old) =>
    ![...forebears].some(([{ text, when }, olds]) =>
      olds[0] === old || olds.includes(old) && holdsWords(`${when} ${text}`, old.text)
    )
  );
  for (const learning of staying) saveLearning(db, { ...learning, source: "" });
  const gone = difference.gone.filter((old) => !staying.includes(old));
  const goneIds = new Set(gone.map(({ id }) => id)), added: Learning[] = [];
  const result = { added: 0, changed: 0, removed: gone.length };
  db.inBatches([...gone, ...left], (learning) => {
    if (goneIds.has(learning.id)) saveLearning(db, { ...learning, state: "archived" });
    // A running session is told that a learning no longer holds only if there is a revision of it.
    addRevision(db, { learning: learning.id, was: learning.text });
  });

  /** Stores a new line. It has the pin of any learning that it comes from, and the id of one that no copy has now. */
  const add = (row: ImportRow): void => {
    const olds = (forebears.get(row) ?? []).filter((old) => !staying.includes(old));
    const pinned = olds.some(({ pinned }) => pinned);
    const like = olds.find(({ id }) => goneIds.has(id));
    const learning = like
      ? saveLearning(db, { ...like, ...row, scope, pinned, successor: "", updated: now })
      : addRow(db, { ...row, pinned }, scope, now);
    if (!learning) return;
    if (like) {
      dropOverrides(db, like.id);
      result.changed++;
      result.removed--;
    } else added.push(learning);
    for (const old of olds.filter((old) => old !== like)) {
      saveLearning(db, { ...old, state: goneIds.has(old.id) ? "archived" : "active", successor: learning.id });
      passRemovals(db, old.id, learning.id);
    }
  };
  db.inBatches(fresh, ([key, row]) => {
    const same = stored.get(key);
    if (!same) return add(row);
    if (same.origin !== "import" || same.state === "forgotten") return;
    const returns = same.state === "archived" || goneIds.has(same.successor) || !(key in before) && same.source !== "";
    const next = {
      ...same,
      ...isEdited(same) ? { source: row.source!, onRequest: row.onRequest! } : row,
      scope,
      ...(returns && { state: "active" as const, successor: "" }),
    };
    if (next.state !== same.state) result.added++;
    else if (fingerprint(next) !== fingerprint({ ...same, source: next.source })) result.changed++;
    else if (next.source === same.source && next.successor === same.successor) return;
    saveLearning(db, next);
  });
  db.transaction(() => {
    if (gone.length + left.length > 0) dropCarriedBlocks(db);
    const { path } = locate(root);
    // A copy that is new here shares its lines with the clone that imported them.
    const shared = read.filter(({ source }) => source.folder === root && !source.stamp).flatMap(({ lines }) =>
      Object.keys(lines)
    );
    for (const { id } of [...added, ...[...asked, ...shared].flatMap((key) => stored.get(key) ?? [])]) {
      noteClone(db, id, path);
    }
    for (const source of lost) deleteSource(db, source);
    for (const { source, lines } of read) saveSource(db, { ...source, stamp: stampOf(source) }, lines);
  });
  replaceByImported(db, added, meetingIn(db, scope));
  return { ...result, added: result.added + added.length };
}

/** Stops following a file or folder in every checkout. The learnings of this checkout's copy stay as they are. */
export function unfollow(db: Database, { scope, path, folder }: Source, files: string[]): void {
  db.transaction(() => {
    const isAbsent = absenceIn(db, scope, folder);
    for (const learning of listLearnings(db, { scopes: [scope] }).filter(({ source }) => files.includes(source))) {
      const state = learning.state === "active" && isAbsent(learning) ? "archived" : learning.state;
      saveLearning(db, { ...learning, state, source: "" });
    }
    for (const copy of copiesOf(db, [scope])) if (copy.path === path) deleteSource(db, copy);
  });
}

/** For each new row, the learnings that it is made of or is a rewording of, with a pinned one first. */
function forebearsOf(rows: ImportRow[], olds: Learning[]): Map<ImportRow, Learning[]> {
  const found = new Map<ImportRow, Learning[]>(), free = new Set(olds);
  // Where two texts have one key, the text that has it without losing a label wins.
  const keyed = olds.map((old) => keysOf(old.text).map((key) => [key, old] as const));
  const byKey = new Map([...keyed.flat(), ...keyed.map(([own]) => own!)]);
  for (const depth of olds.length > 0 ? [1, Infinity] : []) {
    for (const row of rows) {
      const keys = [keysOf(row.text), ...partsOf(row.text).map(({ keys }) => keys)];
      const same = keys.flatMap((some) => {
        const old = some.slice(0, depth).map((key) => byKey.get(key)).find((old) => old && free.has(old));
        return old && old.source === row.source && free.delete(old) ? old : [];
      });
      found.set(row, [...found.get(row) ?? [], ...same].sort((a, b) => +b.pinned - +a.pinned));
    }
  }
  const words = free.size > 0 ? rows.map(({ text }) => new Set(terms(text))) : [];
  for (const old of [...free].sort((a, b) => +b.pinned - +a.pinned).slice(0, Math.ceil(COMPARED / rows.length))) {
    const own = new Set(terms(old.text));
    const scores = rows.map((row, i) => {
      if (row.source !== old.source) return 0;
      const shared = own.intersection(words[i]!).size, overlap = shared / (own.size + words[i]!.size - shared);
      // A line that has joined another, or has been divided, shares less than half of the words of both. A pin is
      // worth a looser match.
      const least = Math.max(3, Math.min(own.size, words[i]!.size) * (old.pinned ? 0.75 : 1));
      if (shared >= least) return REWORDED + overlap / 2;
      return found.get(row)!.length > 0 && !old.pinned ? 0 : overlap || 0;
    });
    const best = scores.reduce((a, b) => Math.max(a, b), 0);
    if (best >= REWORDED) found.get(rows[scores.indexOf(best)]!)!.push(old);
  }
  return found;
}
