import { messageOf, UsageError } from "../errors.ts";
import { addFirmGuard, type FirmDraft, indexFirmGuards } from "../guard/firm.ts";
import { replaceContradicted, vetted } from "../rules/learnings/remember.ts";
import { noteClone } from "../store/clones.ts";
import type { Database } from "../store/database.ts";
import { wasErased } from "../store/erased.ts";
import { parseGuard } from "../guard/format.ts";
import { addGuards, isModelWorded, markRemoved, saveGuards } from "../store/guards.ts";
import { UNKNOWN_SPAN } from "../store/tables.ts";
import {
  insertLearning,
  type Learning,
  learningById,
  learningsByText,
  listLearnings,
  newLearning,
  saveLearning,
} from "../store/learnings.ts";
import { addOverride } from "../store/overrides.ts";
import { absentProject, recordProject } from "../store/projects.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { redact } from "../text/redact.ts";
import { stat } from "../system/files.ts";
import { locate } from "../system/project.ts";
import { normaliseRemote } from "../system/remotes.ts";
import type { ImportRow, Parsed } from "./jsonl.ts";
import { stanceOf } from "../language/stance.ts";
import { isSwap, supersedes } from "../language/supersede.ts";

/** What an import did. */
export interface Imported {
  added: number;
  /** Firm guards added, if any were. */
  guards?: number;
  /** Already there, or forgotten. */
  skipped: number;
  /** Of those added, how many belong to another project than this one. */
  elsewhere: number;
  refused: { file?: string; line: number; problem: string }[];
}

/** Where rows go: `here` unless they say otherwise, and with `forced` there whatever they say. */
export interface ImportScopes {
  here: Scope;
  /** The path of the clone that `here` is. */
  checkout: string;
  forced?: Scope | undefined;
}

/** Stores every good row that isn't there yet. */
export function importRows(db: Database, parsed: Parsed[], destination: ImportScopes, now: number): Imported {
  const result: Imported = { added: 0, skipped: 0, elsewhere: 0, refused: [] };
  const rows: ImportRow[] = [];
  const scopeOf = scoper(db, destination);
  const cloneOf = (row: ImportRow) => scopeOf(row) === destination.here ? destination.checkout : row.project ?? "";
  const guards: (FirmDraft & { line: number })[] = [];
  for (const one of parsed) {
    try {
      if ("problem" in one) result.refused.push(one);
      else if (!one.row.guard) {
        // A learning whose guards are wrong is refused with its line, before anything of it is stored.
        one.row.guards?.forEach(parseGuard);
        rows.push(vetted(one.row));
      } else {
        const { guard, id, created = now } = one.row;
        const where = { scope: scopeOf(one.row), checkout: cloneOf(one.row) };
        guards.push({ rule: parseGuard(guard), why: guard.why, ...(id && { id }), ...where, created, line: one.line });
      }
    } catch (error) {
      result.refused.push({ line: one.line, problem: messageOf(error) });
    }
  }
  const index = indexFirmGuards(db);
  db.inBatches(guards, ({ line, ...draft }) => {
    try {
      if (addFirmGuard(db, draft, now, index).added) result.guards = (result.guards ?? 0) + 1;
      else result.skipped++;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      result.refused.push({ line, problem: error.message });
    }
  });
  result.refused.sort((a, b) => a.line - b.line);
  const added = new Map<string, ImportRow>();
  const unsettled: Learning[] = [];
  const ids = new Map<string, string>();
  db.inBatches(rows, (row) => {
    const scope = scopeOf(row);
    // A row with a state comes from an export, which may hold two learnings with the same text. Both are added.
    const known = row.state && learningsByText(db, row.text).find((old) => old.scope === scope && !added.has(old.id));
    if (known && row.id) ids.set(row.id, known.id);
    const learning = known ? undefined : addRow(db, row, scope, now);
    if (!learning) return void result.skipped++;
    const { id } = learning;
    noteClone(db, id, cloneOf(row));
    if (!row.state) unsettled.push(learning);
    added.set(id, row);
    if (row.id) ids.set(row.id, id);
    if (scope !== GLOBAL && scope !== destination.here) result.elsewhere++;
  });
  // A row gets a new id if its own is in use, so the links between rows are made once all ids are known.
  db.inBatches([...added].filter(([, row]) => row.successor || row.overriddenBy?.length), ([id, row]) => {
    const successor = ids.get(row.successor ?? "");
    if (successor && successor !== row.successor) saveLearning(db, { ...learningById(db, id)!, successor });
    for (const winner of row.overriddenBy ?? []) if (ids.has(winner)) addOverride(db, ids.get(winner)!, id);
  });
  replaceByImported(db, unsettled);
  return { ...result, added: added.size };
}

/** Stores one vetted row and returns it, unless it was erased or, without a state of its own, is there already. */
export function addRow(db: Database, row: ImportRow, scope: Scope, now: number): Learning | undefined {
  const { project: _, remote: __, overriddenBy: ___, guards, removedGuards = [], ...fields } = row;
  const known = !row.state && learningsByText(db, row.text).some((old) => old.scope === scope || old.scope === GLOBAL);
  if (known || wasErased(db, row.text, scope)) return undefined;
  const origin = row.origin && row.origin !== "pool" ? row.origin : "import";
  const learning = insertLearning(db, newLearning({ ...fields, scope, origin }, now));
  const safe = (text: string) => redact(text).toWellFormed();
  const quoted = guards?.map(({ examples, ...guard }) => ({
    ...{ check: parseGuard(guard), quote: safe(guard.quote) },
    ...(examples && { examples: { stop: safe(examples.stop), pass: safe(examples.pass) } }),
  }));
  if (quoted && isModelWorded(origin)) saveGuards(db, learning.id, quoted);
  // A guard holds no words but its learning's.
  else if (quoted && origin !== "agent") {
    const own = quoted.filter(({ quote }) => learning.text.includes(quote));
    addGuards(db, learning.id, own.map((guard) => ({ ...guard, span: UNKNOWN_SPAN })));
  }
  for (const guard of removedGuards) markRemoved(db, `${learning.id}.${guard}`);
  return learning;
}

function scoper(db: Database, { here, forced }: ImportScopes): (row: ImportRow) => Scope {
  const scopes = new Map<string, Scope>();
  return ({ scope, project, remote = "" }) => {
    if (forced || scope === "global") return forced ?? GLOBAL;
    // Other tools have a `project` key too, holding a name; ours is an absolute path.
    if (!project || !/^(?:[a-zA-Z]:)?\//.test(project)) return here;
    const key = `${project}\n${remote}`;
    if (!scopes.has(key)) {
      const place = stat(project) && locate(project);
      scopes.set(
        key,
        place?.path === project
          ? recordProject(db, place).scope
          : absentProject(db, project, remote.includes(":") ? normaliseRemote(remote) : remote),
      );
    }
    return scopes.get(key)!;
  };
}

/** For each word, how many of the latest rules with it are looked at. */
const LATEST = 6;

/**
 * Settles what each new rule of the form "use X, not Y" contradicts among the learnings written before it. This is one
 * pass after an import, since a search of the store for each rule would take quadratic time. Only rules that
 * `meet` in some checkout, and that hold for every task, contradict each other.
 */
export function replaceByImported(
  db: Database,
  added: Learning[],
  meet: (one: Learning, other: Learning) => boolean = () => true,
): void {
  const swaps = new Set(added.filter(({ text }) => isSwap(text)).map(({ id }) => id));
  if (swaps.size === 0) return;
  const wanting = new Map<string, Learning[]>(), refusing = new Map<string, Learning[]>();
  const conflicts = listLearnings(db, { state: "active" }).flatMap((learning) => {
    const { id, text } = learning, { wanted = [], refused = [] } = stanceOf(text) ?? {};
    const near = swaps.has(id)
      ? [...refused.flatMap((word) => wanting.get(word) ?? []), ...wanted.flatMap((word) => refusing.get(word) ?? [])]
      : [];
    for (const [index, words] of [[wanting, wanted], [refusing, refused]] as const) {
      for (const word of words) index.set(word, [...index.get(word)?.slice(1 - LATEST) ?? [], learning]);
    }
    const rivals = [...new Set(near)].filter((other) => supersedes(text, other.text) || supersedes(other.text, text))
      .filter((other) => meet(learning, other) && !learning.onRequest && !other.onRequest);
    return rivals.length > 0 ? [{ learning, rivals }] : [];
  });
  db.inBatches(conflicts, ({ learning, rivals }) => {
    const current = rivals.flatMap(({ id }) => learningById(db, id) ?? []).filter(({ state }) => state === "active");
    replaceContradicted(db, learning, current);
  });
}
