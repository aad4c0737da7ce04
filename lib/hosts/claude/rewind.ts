// A rewind leaves no row. The next prompt just hangs from the place that an earlier prompt hung from.
import { type Json, string } from "../../text/json.ts";
import type { Entry } from "../host.ts";

/** Part of the reader's memo. Ids are shortened, since it is stored. */
interface Chain {
  /** The rows since the agent's last one, that one included. */
  trail?: string[];
  /** For each recent prompt, its id and the rows that led up to it. */
  prompts?: [key: string, trail: string[]][];
  /** The prompt that the chain has gone back to, if a prompt follows before the agent speaks. */
  fork?: string;
  /** Some row has named the one before it, so a row without a parent is a new beginning. */
  linked?: boolean;
}

const ROOT = "root";

/** Follows the chain of rows. For a prompt that takes the place of an earlier one, returns the entry that says so. */
export function followChain(row: Json, isPrompt: boolean, chain: Chain): Entry[] {
  const key = string(row.uuid);
  if (!key || row.parentUuid === undefined) return [];
  const id = key.slice(-12);
  const parent = row.parentUuid === null ? ROOT : string(row.parentUuid).slice(-12);
  const trail = chain.trail ?? [];
  if (row.type === "assistant" || row.subtype === "compact_boundary" || row.subtype === "api_error") {
    Object.assign(chain, { trail: [id], fork: "", linked: chain.linked || parent === trail.at(-1) });
    return [];
  }
  if (parent !== trail.at(-1) && (parent !== ROOT || (chain.linked && isPrompt))) {
    chain.fork = chain.prompts?.findLast(([, before]) => before.includes(parent))?.[0] ?? "";
  }
  const { fork, prompts = [] } = chain;
  chain.trail = isPrompt ? [id] : [...trail.slice(0, 3), ...trail.slice(3).slice(-2), id];
  if (!isPrompt) return [];
  chain.fork = "";
  if (prompts.some(([known]) => known === key)) return [];
  const kept = fork ? prompts.slice(0, prompts.findIndex(([known]) => known === fork)) : prompts;
  chain.prompts = [...kept.slice(-60), [key, fork || !trail.includes(parent) ? [parent] : trail]];
  return fork ? [{ type: "rewound", key: fork }] : [];
}
