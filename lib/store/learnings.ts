import { hash, textKey } from "../text/hash.ts";
import { terms } from "../text/terms.ts";
import type { Database } from "./database.ts";
import { dropFromMerges, guardsOfWords, isModelWorded } from "./guards.ts";
import { dropOverrides } from "./overrides.ts";
import { addRevision, takeRevisions } from "./revisions.ts";
import { isUnverified, type Scope } from "./scopes.ts";

/** What sort of lesson a learning is. */
export const KINDS = ["preference", "correction", "fix", "fact"] as const;
/** Only active learnings are recalled. The curator archives and merges, a later lesson supersedes, the user forgets. */
export const STATES = ["active", "archived", "merged", "superseded", "forgotten"] as const;
/** Who wrote it: `add`, the user in a session, `import`, the distiller, an agent's tool call, the curator, the pool. */
export const ORIGINS = ["user", "said", "import", "distiller", "agent", "curator", "pool"] as const;

/** The origins of the learnings that are in the user's own words, which the model reads for keywords and guards. */
const STUDIED: Learning["origin"][] = ["user", "said", "import"];

/** The first key of the standing order: higher goes first. */
export const TIER = { pinned: 4, preference: 3, other: 2, pool: 1, unverified: 0 } as const;

/** A short durable lesson. Times are milliseconds since 1970. */
export interface Learning {
  id: string;
  text: string;
  /** When it applies. */
  when: string;
  /** Words that a later prompt might use. */
  keywords: string;
  kind: typeof KINDS[number];
  scope: Scope;
  state: typeof STATES[number];
  pinned: boolean;
  /** From 0 to 1. */
  confidence: number;
  origin: typeof ORIGINS[number];
  /** The session that taught it, and the words that did. */
  session: string;
  quote: string;
  created: number;
  updated: number;
  /** How often it was taught again. */
  confirmed: number;
  /** How often it was recalled in injections that have since been pruned. */
  recalled: number;
  /** The user brought it back, so the curator leaves it alone. */
  restored: boolean;
  /** The id of the learning that replaced it. */
  successor: string;
  /** Globs, relative to the project: it is only for work on such files. Empty for all. */
  paths: string[];
  /** When it expires; 0 for never. */
  until: number;
  /** The file that it was imported from and follows; empty if none. */
  source: string;
  /** It applies only to a task that its `when` describes, so only a prompt recalls it, and it gives no guard. */
  onRequest: boolean;
}

/** What a new learning must say for itself; the rest has defaults. */
export type NewLearning = Pick<Learning, "text" | "scope" | "origin"> & Partial<Learning>;

const FIELDS = `id, text, applies AS "when", keywords, kind, scope, state, pinned, confidence, origin, session, quote,
  created, updated, confirmed, recalled, restored, successor, paths, until, source, onRequest`;

/** The learnings that a block may give unasked, as SQL. It is the condition of the index by rank. */
export const RANKED = "state = 'active' AND paths = '' AND (onRequest = 0 OR pinned = 1)";

const UNSTUDIED = `FROM learnings INDEXED BY learnings_unstudied
  WHERE scope IN (SELECT value FROM json_each(?)) AND state = 'active' AND modelKeywords IS NULL`;

/** A complete learning with a fresh id. Nothing is checked or stored here. */
export function newLearning(draft: NewLearning, now: number): Learning {
  return {
    id: draft.id ?? newId(),
    when: "",
    keywords: "",
    kind: "fact",
    state: "active",
    pinned: false,
    confidence: 0.7,
    session: "",
    quote: "",
    created: now,
    updated: draft.created ?? now,
    confirmed: 0,
    recalled: 0,
    restored: false,
    successor: "",
    paths: [],
    until: 0,
    source: "",
    onRequest: false,
    ...draft,
  };
}

/** Stores a new learning, under another id if its own is taken. */
export function insertLearning(db: Database, learning: Learning): Learning {
  let { id } = learning;
  while (db.value("SELECT 1 FROM learnings WHERE id = ?", id)) id = newId();
  return saveLearning(db, { ...learning, id });
}

/**
 * Stores a learning under its id, and keeps its guards and the search index in step. `studied` are the keywords that the
 * model has just written for it. They last until its words change.
 */
export function saveLearning(db: Database, learning: Learning, studied?: string): Learning {
  const l = learning;
  db.transaction(() => {
    const old = unindex(db, l.id);
    const wasActive = old?.state === "active";
    const isBack = old?.state === "forgotten" || old?.state === "archived" && l.restored;
    if (wasActive && (old.text !== l.text || l.state === "forgotten" || l.state === "superseded")) {
      addRevision(db, { learning: l.id, was: old.text });
    } else if (l.state === "active" && (l.pinned && !(wasActive && old.pinned) || isBack)) {
      addRevision(db, { learning: l.id, was: "" });
    }
    const untaught = old?.text === l.text && old.confirmed === l.confirmed && wasActive;
    const written = untaught ? old.written : (db.value<number>("SELECT max(written) FROM learnings") ?? 0) + 1;
    const paths = l.paths.join("\n");
    const isWordedAlike = old?.text === l.text && old.quote === l.quote && old.origin === l.origin &&
      old.paths === paths && Boolean(old.onRequest) === l.onRequest &&
      (l.origin !== "import" || old.applies === l.when);
    const found = isWordedAlike ? [] : guardsOfWords(l);
    const guards = isWordedAlike ? old.guards : found.length > 0 ? JSON.stringify(found) : "";
    if (old?.guards && !isWordedAlike) dropFromMerges(db, l.id, found);
    const isUsers = STUDIED.includes(l.origin) || old && old.text !== l.text && isModelWorded(l.origin);
    const modelKeywords = studied ?? (isWordedAlike ? old.modelKeywords : isUsers ? null : "");
    const indexed = terms(`${l.text}\n${l.when}\n${l.keywords}\n${modelKeywords ?? ""}`).join(" ");
    // A statement that SQLite might have to undo makes the search index write out all that it holds.
    const n = db.run(
      `${old ? "REPLACE" : "INSERT OR FAIL"} INTO learnings (
         n, id, scope, state, pinned, tier, confidence, updated, text, applies, keywords, terms, key, kind, origin,
         session, quote, created, confirmed, recalled, restored, successor, paths, until, source, written, guards,
         modelKeywords, onRequest
       ) VALUES (
         :n, :id, :scope, :state, :pinned, :tier, :confidence, :updated, :text, :when, :keywords, :terms, :key, :kind,
         :origin, :session, :quote, :created, :confirmed, :recalled, :restored, :successor, :paths, :until, :source, :written,
         :guards, :modelKeywords, :onRequest
       )`,
      {
        ...l,
        n: old?.n ?? null,
        written,
        tier: tierOf(l),
        terms: indexed,
        key: textKey(l.text),
        paths,
        guards,
        modelKeywords,
      },
    );
    index(db, { ...l, n, terms: indexed });
  });
  return learning;
}

/** Keeps the search index in step while `write` replaces or deletes a learning's row. */
export function aroundRawWrite(db: Database, id: string, write: () => void): void {
  unindex(db, id);
  write();
  const next = storedRow(db, id);
  if (next) index(db, next);
}

/** Removes a learning's row. Its bytes stay in the file until `scrub`. */
export function deleteLearning(db: Database, id: string): void {
  db.transaction(() => {
    if (unindex(db, id)?.guards) dropFromMerges(db, id, []);
    db.run("DELETE FROM learnings WHERE id = ?", id);
    for (const table of ["learned_in", "wordings"]) db.run(`DELETE FROM ${table} WHERE item = ?`, id);
    dropOverrides(db, id);
    takeRevisions(db, id);
  });
}

/** The learning with exactly this id. */
export function learningById(db: Database, id: string): Learning | undefined {
  return select(db, "id = ?", id)[0];
}

/** Whether the store has this learning exactly so: nothing has changed it since it was read. */
export function isStored(db: Database, learning: Learning): boolean {
  return JSON.stringify(learningById(db, learning.id)) === JSON.stringify(learning);
}

/** A few of the learnings whose id starts with the prefix. */
export function learningsByPrefix(db: Database, prefix: string): Learning[] {
  return select(db, "id >= ?1 AND id < ?1 || char(127) ORDER BY id LIMIT 6", prefix);
}

/** Learnings in any scope and state that say the same thing, case and spacing aside. */
export function learningsByText(db: Database, text: string): Learning[] {
  return select(db, "key = ?", textKey(text));
}

/** The learnings that this one replaced. */
export function predecessorsOf(db: Database, id: string): Learning[] {
  return select(db, "successor = ? ORDER BY n", id);
}

/** Learnings in the order they were stored. What the filter leaves out is not filtered on. */
export function listLearnings(db: Database, filter: { scopes?: Scope[]; state?: Learning["state"] } = {}): Learning[] {
  const states = JSON.stringify(filter.state ? [filter.state] : STATES);
  const inState = "state IN (SELECT value FROM json_each(?))";
  return filter.scopes
    ? select(
      db,
      `scope IN (SELECT value FROM json_each(?)) AND ${inState} ORDER BY n`,
      JSON.stringify(filter.scopes),
      states,
    )
    : select(db, `${inState} ORDER BY n`, states);
}

/** The active learnings of some scopes that the model has yet to read as they are worded now, in the order stored. */
export function unstudiedLearnings(db: Database, scopes: Scope[], limit = -1): Learning[] {
  return select(
    db,
    `n IN (SELECT n ${UNSTUDIED} LIMIT ?) ORDER BY n`,
    ...[JSON.stringify(scopes), limit],
  );
}

/** How many of those there are. */
export function unstudiedCount(db: Database, scopes: Scope[]): number {
  return db.value<number>(
    `SELECT count(*) ${UNSTUDIED}`,
    JSON.stringify(scopes),
  )!;
}

/** The keywords that the model wrote for a learning. Nothing if it has yet to read it. */
export function modelKeywordsOf(db: Database, id: string): string | undefined {
  return db.value<string | null>("SELECT modelKeywords FROM learnings WHERE id = ?", id) ?? undefined;
}

/** Every learning that a damaged database still gives up, read in small runs so that one bad page loses few. */
export function readableLearnings(db: Database): Learning[] {
  const found: Learning[] = [];
  for (let from = 0, empty = 0; empty < 2_000; from += 10) {
    const before = found.length;
    try {
      found.push(...select(db, "n BETWEEN ?1 AND ?1 + 9", from));
    } catch { /* a damaged page */ }
    empty = found.length > before ? 0 : empty + 1;
  }
  return found.filter(({ text, state }) => typeof text === "string" && STATES.includes(state));
}

/** Learnings whose text, condition or evidence holds these characters, whatever their case in ASCII. */
export function learningsContaining(db: Database, text: string): Learning[] {
  return select(db, "instr(lower(text || ' ' || applies || ' ' || quote), lower(?)) ORDER BY n DESC", text);
}

/** The learnings that were drawn from exactly these words. */
export function learningsQuoting(db: Database, quote: string): Learning[] {
  return select(db, "quote = ? AND quote != ''", quote);
}

/** The active learnings of some scopes that a list of rules shows first: the pinned ones, then the last written. */
export function foremostLearnings(db: Database, scopes: Scope[], limit: number): Learning[] {
  const inScopes = "scope IN (SELECT value FROM json_each(?1))";
  return [
    ...select(db, `${inScopes} AND ${RANKED} AND tier = ${TIER.pinned} LIMIT ?2`, JSON.stringify(scopes), limit),
    ...select(db, `+${inScopes} AND +state = 'active' ORDER BY written DESC LIMIT ?2`, JSON.stringify(scopes), limit),
  ];
}

/** The active learnings that were written last, in any scope. */
export function lastWritten(db: Database, limit: number): Learning[] {
  return select(db, "+state = 'active' ORDER BY written DESC LIMIT ?", limit);
}

/** The learnings that a session taught. */
export function learningsOfSession(db: Database, session: string): Learning[] {
  return select(db, "session = ? AND session != ''", session);
}

/** Forgotten learnings that could be a rewording: they have its quote, or at least half of its terms. */
export function forgottenNear(db: Database, scopes: Scope[], text: string, quote: string): Learning[] {
  const wanted = [...new Set(terms(text))].slice(0, 100);
  const held = wanted.map((_, i) => `(instr(terms, ?${i + 3}) > 0)`).join(" + ") || "0";
  return select(
    db,
    `scope IN (SELECT value FROM json_each(?1)) AND state = 'forgotten'
     AND (quote = ?2 AND quote != '' OR 2 * (${held}) >= ${wanted.length})`,
    ...[JSON.stringify(scopes), quote, ...wanted],
  );
}

/** What has become of some learnings. `retired`: forgotten, replaced, or overridden by a learning of these scopes. */
export function fatesOf(db: Database, ids: string[], scopes: Scope[]): { id: string; text: string; retired: number }[] {
  return db.all(
    `SELECT id, text, state IN ('forgotten', 'superseded') OR EXISTS (
       SELECT 1 FROM overrides JOIN learnings w ON w.id = winner
       WHERE loser = l.id AND w.state = 'active' AND w.scope IN (SELECT value FROM json_each(?2))
     ) AS retired FROM learnings l WHERE id IN (SELECT value FROM json_each(?1))`,
    ...[JSON.stringify(ids), JSON.stringify(scopes)],
  );
}

/**
 * The forgotten learnings of some scopes that have the id or the text of one of some rules, each with the time of its
 * forgetting. Only those that gave a guard count, because no one but the user can forget those.
 */
export function forgottenAmong(
  db: Database,
  rules: { id: string; quote: string }[],
  scopes: Scope[],
): Pick<Learning, "id" | "text" | "updated">[] {
  return db.all<Pick<Learning, "id" | "text" | "updated" | "scope">>(
    `SELECT id, text, updated, scope FROM learnings WHERE +state = 'forgotten' AND guards != ''
     AND (id IN (SELECT value FROM json_each(?)) OR key IN (SELECT value FROM json_each(?)))`,
    ...[JSON.stringify(rules.map(({ id }) => id)), JSON.stringify(rules.map(({ quote }) => textKey(quote)))],
  ).filter(({ scope }) => scopes.includes(scope));
}

/** Active learnings that hold every one of the terms, the shortest first. A long term may be the start of a word. */
export function learningsWithTerms(db: Database, scopes: Scope[], wanted: string[]): Learning[] {
  if (wanted.length === 0) return [];
  const inScope = (scope: Scope) =>
    wanted.map((term) => `"${scope}_${term}"${term.length > 3 ? "*" : ""}`).join(" AND ");
  return scopes.flatMap((scope) => select(db, "n IN (SELECT rowid FROM search WHERE search MATCH ?)", inScope(scope)))
    .sort((a, b) => a.text.length - b.text.length);
}

/** How many active learnings each scope has; empty scopes are left out. */
export function scopeSizes(db: Database): Map<Scope, number> {
  const rows = db.all<{ name: Scope; size: number }>("SELECT name, size FROM scopes WHERE size > 0");
  return new Map(rows.map(({ name, size }) => [name, size]));
}

function tierOf({ pinned, kind, origin, scope }: Learning): number {
  if (origin === "pool") return isUnverified(scope) ? TIER.unverified : TIER.pool;
  return pinned ? TIER.pinned : kind === "preference" ? TIER.preference : TIER.other;
}

function select(db: Database, where: string, ...values: (string | number)[]): Learning[] {
  return db.all<Omit<Learning, "paths"> & { paths: string }>(
    `SELECT ${FIELDS} FROM learnings WHERE ${where}`,
    ...values,
  )
    .map((row) => ({
      ...row,
      pinned: Boolean(row.pinned),
      restored: Boolean(row.restored),
      onRequest: Boolean(row.onRequest),
      paths: row.paths ? row.paths.split("\n") : [],
    }));
}

type Stored = Pick<Learning, "scope" | "state" | "text" | "pinned" | "confirmed" | "origin" | "quote"> & {
  applies: string;
  paths: string;
  guards: string;
  modelKeywords: string | null;
  n: number;
  terms: string;
  onRequest: number;
  written: number;
};

function storedRow(db: Database, id: string): Stored | undefined {
  return db.all<Stored>(
    `SELECT n, scope, state, terms, text, pinned, confirmed, written, origin, quote, applies, paths, guards, modelKeywords,
     onRequest FROM learnings WHERE id = ?`,
    id,
  )[0];
}

function index(db: Database, { n, scope, state, terms }: Pick<Stored, "n" | "scope" | "state" | "terms">): void {
  if (state !== "active") return;
  db.run("INSERT INTO search (rowid, terms) VALUES (?, ?)", n, scoped(scope, terms));
  db.run("INSERT OR FAIL INTO scopes VALUES (?, 1) ON CONFLICT DO UPDATE SET size = size + 1", scope);
}

/** Takes a stored learning out of the index, and returns its row. */
function unindex(db: Database, id: string): Stored | undefined {
  const old = storedRow(db, id);
  if (old?.state === "active") {
    db.run("INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)", old.n, scoped(old.scope, old.terms));
    db.run("UPDATE scopes SET size = size - 1 WHERE name = ?", old.scope);
  }
  return old;
}

/** Each scope has its own posting lists, so other projects cost a lookup nothing and can't sway its statistics. */
function scoped(scope: Scope, indexed: string): string {
  return indexed && `${scope}_${indexed.replaceAll(" ", ` ${scope}_`)}`;
}

/** Seven characters that are hard to misread, the first a letter so that no tool takes an id for a number. */
export function newId(numbers: ArrayLike<number> = crypto.getRandomValues(new Uint8Array(7))): string {
  const alphabet = "abcdefghjkmnpqrstuvwxyz23456789";
  return Array.from(numbers, (number, i) => alphabet[number % (i ? 31 : 23)]).join("");
}

/** An id of the same form that is always the same for the same text. */
export function idFrom(text: string): string {
  return newId(hash(text).match(/../g)!.map((pair) => parseInt(pair, 36)));
}
