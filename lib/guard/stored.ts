import type { Database } from "../store/database.ts";
import { firmGuards, learningRules, type QuotedRule } from "../store/guards.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { guardId } from "./rule.ts";
import type { Guard } from "./standing.ts";

/** A project's firm guards and those of its learnings, with the global ones. `read` is for learnings not read yet. */
export function storedGuards(db: Database, scope: Scope, now: number, read: (id: string) => QuotedRule[]): Guard[] {
  const firm = firmGuards(db, [scope, GLOBAL])
    .map(({ id, rule, why, created }): Guard => ({ id, rule, quote: why, source: "firm", at: created }));
  const learnt = learningRules(db, [scope, GLOBAL], now).flatMap(({ id, updated, rules }) =>
    (rules ?? read(id)).map((one): Guard => ({ id: guardId(id, one.rule), ...one, source: "learning", at: updated }))
  );
  return [...firm, ...learnt];
}
