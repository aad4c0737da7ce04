import type { Database } from "./database.ts";
import { RANKED, scopeSizes } from "./learnings.ts";
import type { Scope } from "./scopes.ts";

/** The part of an active learning that recall needs. */
export interface Card {
  id: string;
  text: string;
  when: string;
  scope: Scope;
  /** See `TIER`. */
  tier: number;
  updated: number;
  /** Its place in the order of writing. */
  written: number;
  until: number;
  /** The globs of the files that it is for, one to a line. */
  paths: string;
  /** Its terms, with spaces between. */
  indexed: string;
  /** The file that it was imported from. */
  source: string;
  /** 1 if only a prompt recalls it. */
  onRequest: number;
  /** The id of a learning that contradicts this one here and wins. */
  overriddenBy: string | null;
}

/** A card found through the index. */
export interface IndexedCard extends Card {
  terms: string[];
  isStudied: boolean;
}

/** How many index entries one lookup walks, heaviest terms first. It keeps a hook's time flat as the store grows. */
const POSTINGS = 1_000;
/** Above this size, learnings that match by the very same terms count once, or near-copies would fill every place. */
const CROWDED = 5_000;

const FOR_PATHS = `FROM learnings INDEXED BY learnings_for_paths
  WHERE scope IN (SELECT value FROM json_each(?1)) AND state = 'active' AND paths != ''`;

const CARD =
  `l.id, l.text, l.applies AS "when", l.scope, l.tier, l.updated, l.written, l.until, l.paths, l.terms AS indexed, l.source,
  l.onRequest, (
  SELECT w.id FROM overrides o CROSS JOIN learnings w ON w.id = o.winner
  WHERE o.loser = l.id AND w.state = 'active' AND instr(?1, ' ' || w.scope || ' ')) AS overriddenBy`;

/** The active learnings of some scopes, with the bounded lookups that a hook makes. */
export class LearningIndex {
  /** How many learnings are on it. */
  readonly size: number;
  #db: Database;
  #scopes: Scope[];

  constructor(db: Database, scopes: Scope[]) {
    const sizes = scopeSizes(db);
    this.#db = db;
    this.#scopes = scopes.filter((scope) => sizes.has(scope));
    this.size = this.#scopes.reduce((sum, scope) => sum + sizes.get(scope)!, 0);
  }

  /** The first by tier, confidence and recency. */
  best(limit: number): Card[] {
    return this.#top("learnings_by_rank", ["tier", "confidence", "updated", "n"], limit);
  }

  /** The most recently added or confirmed. */
  newest(limit: number): Card[] {
    return this.#top("learnings_by_age", ["updated", "n"], limit);
  }

  /** Whether any rule is for some files only. */
  hasPathRules(): boolean {
    return this.size > 0 && Boolean(this.#db.value(`SELECT 1 ${FOR_PATHS} LIMIT 1`, JSON.stringify(this.#scopes)));
  }

  /** The rules for some files that may be for one of these: a glob's literal parts are all there, in order. */
  forPaths(files: string[]): { id: string; paths: string }[] {
    return this.#db.all(
      `SELECT id, paths ${FOR_PATHS} AND (
         paths GLOB '*[[{\\' || char(10) || ']*' OR ?2 GLOB '*' || replace(ltrim(paths, './'), '/', '*') || '*')`,
      ...[JSON.stringify(this.#scopes), files.join("\n")],
    );
  }

  /** Those of some ids that are on it, the last written first. */
  named(ids: string[]): Card[] {
    return this.#db.all<Card>(
      `SELECT ${CARD} FROM json_each(?2) q CROSS JOIN learnings l ON l.id = q.value
       WHERE l.state = 'active' AND instr(?1, ' ' || l.scope || ' ') ORDER BY l.written DESC`,
      ...[this.#visible(), JSON.stringify(ids)],
    );
  }

  /** How many learnings hold each term. */
  frequencies(terms: string[]): number[] {
    const counts = this.#db.value<string>(
      `SELECT json_group_array((SELECT doc FROM vocabulary WHERE term = value)) FROM json_each(?)`,
      JSON.stringify(terms.flatMap((term) => this.#scopes.map((scope) => `${scope}_${term}`))),
    );
    const perScope: (number | null)[] = JSON.parse(counts!);
    const width = this.#scopes.length;
    return terms.map((_, i) => perScope.slice(i * width, (i + 1) * width).reduce<number>((a, b) => a + (b ?? 0), 0));
  }

  /** The learnings with the highest sum of weights of the terms that they hold. */
  candidates(weights: Map<string, number>, limit: number): IndexedCard[] {
    const queries = [...weights].sort((a, b) => b[1] - a[1])
      .flatMap(([term, weight]) => this.#scopes.map((scope) => [`"${scope}_${term}"`, weight]));
    return this.#db.all<Card & { keyed: number }>(
      `SELECT ${CARD}, l.modelKeywords != '' AS keyed FROM (
         SELECT max(n) AS n, total FROM (SELECT n, sum(weight) AS total FROM (
           SELECT search.rowid AS n, q.value AS weight FROM json_each(?2) q CROSS JOIN search
           WHERE search MATCH q.key LIMIT ${POSTINGS}
         ) GROUP BY n) GROUP BY ${this.size > CROWDED ? "total" : "n"} ORDER BY total DESC, n DESC LIMIT ?3
       ) found CROSS JOIN learnings l USING (n) ORDER BY total DESC, n DESC`,
      ...[this.#visible(), JSON.stringify(Object.fromEntries(queries)), limit],
    ).map(({ keyed, ...row }) => ({ ...row, terms: row.indexed.split(" "), isStudied: Boolean(keyed) }));
  }

  /** The learnings that share the most with some terms, where a rare term counts for more. */
  nearest(terms: string[], limit: number): IndexedCard[] {
    const holders = terms.length > 0 ? this.frequencies(terms) : [];
    const weights = terms.map((term, i): [string, number] => [term, Math.log(1 + this.size / holders[i]!)])
      .filter((_, i) => holders[i]);
    return weights.length > 0 ? this.candidates(new Map(weights), limit) : [];
  }

  /** Merges each scope's walk of an index, so that only `limit` rows are ever read. */
  #top(index: string, order: string[], limit: number): Card[] {
    if (this.size === 0) return [];
    const walks = this.#scopes.map((_, i) =>
      `SELECT ${order} FROM learnings INDEXED BY ${index} WHERE scope = ?${i + 3} AND ${RANKED}`
    );
    return this.#db.all<Card>(
      `SELECT ${CARD} FROM (${walks.join(" UNION ALL ")} ORDER BY ${order.join(" DESC, ")} DESC LIMIT ?2) top
       CROSS JOIN learnings l USING (n) ORDER BY top.${order.join(" DESC, top.")} DESC`,
      ...[this.#visible(), limit, ...this.#scopes],
    );
  }

  #visible(): string {
    return ` ${this.#scopes.join(" ")} `;
  }
}
