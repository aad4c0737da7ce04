import { hash } from "../text/hash.ts";

/**
 * Where a learning applies: `g` everywhere, `p7` in project 7. The pool's are apart from the user's own: `t` (trusted)
 * or `u` (unverified), then `g` or the hash of a remote. Only letters and digits, since it prefixes index terms.
 */
export type Scope = string;

/** The scope of the user's learnings that apply in every project. */
export const GLOBAL: Scope = "g";

/** The scope of the user's learnings for one project. */
export function projectScope(n: number): Scope {
  return `p${n}`;
}

/** The scope of pool entries for a remote, or with an empty remote for every project. */
export function poolScope(remote: string, trusted: boolean): Scope {
  return (trusted ? "t" : "u") + (remote ? hash(remote) : GLOBAL);
}

/** Whether the scope holds pool entries that no trusted key has signed. */
export function isUnverified(scope: Scope): boolean {
  return scope.startsWith("u");
}

/** Whether the scope holds the user's own learnings, and not the pool's. */
export function isOwn(scope: Scope): boolean {
  return scope === GLOBAL || scope.startsWith("p");
}

/** Whether the scope, the user's own or the pool's, holds in every project or in one. */
export function reachOf(scope: Scope): "global" | "project" {
  return [GLOBAL, poolScope("", true), poolScope("", false)].includes(scope) ? "global" : "project";
}

/** Every scope that applies in a project. */
export function scopesOf(project: { scope: Scope; remotes: string[] }, withUnverified: boolean): Scope[] {
  const remotes = [...project.remotes, ""];
  const pool = (trusted: boolean) => remotes.map((remote) => poolScope(remote, trusted));
  return [project.scope, GLOBAL, ...pool(true), ...(withUnverified ? pool(false) : [])];
}
