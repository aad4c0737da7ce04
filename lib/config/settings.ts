import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** Every setting, by its dotted key. */
export interface Config {
  "block.maxChars": number;
  "block.fillChars": number;
  "compact.postCompact": "fallback" | "always" | "off";
  "compact.notice": boolean;
  "recall.perPrompt": number;
  "learn.everyTurns": number;
  "learn.fromAgent": boolean;
  "session.keepDays": number;
  "model.enabled": boolean;
  "model.dailyCalls": number;
  "model.dailyTokens": number;
  "model.timeoutSeconds": number;
  [modelOfHost: `model.name.${string}`]: string;
  "guard.enabled": boolean;
  "pool.unverified": boolean;
}

/** A setting's default, which also gives its type, and the values that it takes. */
export interface Setting {
  fallback: string | number | boolean;
  about: string;
  range?: [number, number];
  choices?: string[];
}

/** The table behind `holdfast config`. */
export const SETTINGS = new Map<string, Setting>([
  ["block.maxChars", {
    fallback: LIMITS.blockChars,
    range: [500, LIMITS.blockChars],
    about: "Size of the block, in characters",
  }],
  ["block.fillChars", {
    fallback: 6_000,
    range: [0, LIMITS.blockChars],
    about: "Size up to which learnings fill a block",
  }],
  ["compact.postCompact", {
    fallback: "fallback",
    choices: ["fallback", "always", "off"],
    about: "When PostCompact prints the block",
  }],
  ["compact.notice", { fallback: true, about: "Show a line saying what was restored" }],
  ["recall.perPrompt", { fallback: 3, range: [0, 3], about: "Most learnings added to one prompt" }],
  ["learn.everyTurns", { fallback: 10, range: [1, 1_000], about: "Turns that a message with no cue may wait" }],
  ["learn.fromAgent", { fallback: true, about: "Let the agent save, correct and forget learnings" }],
  ["session.keepDays", { fallback: 60, range: [1, 3_650], about: "Days that an idle session's record is kept" }],
  ["model.enabled", { fallback: true, about: "Call a model through the host's CLI" }],
  ["model.dailyCalls", { fallback: 200, range: [0, 10_000], about: "Most model calls in a day (UTC)" }],
  ["model.dailyTokens", { fallback: 300_000, range: [0, 1e9], about: "Most tokens in a day (UTC)" }],
  ["model.timeoutSeconds", { fallback: 90, range: [1, 600], about: "Time limit of one model call" }],
  ["model.name.claude", { fallback: "haiku", about: "Model for Claude Code; empty for its own" }],
  ["model.name.codex", { fallback: "", about: "Model for Codex; empty for its own" }],
  ["model.name.gemini", { fallback: "flash", about: "Model for Gemini CLI; empty for its own" }],
  ["model.name.opencode", { fallback: "", about: "Model for OpenCode; empty for its own" }],
  ["guard.enabled", { fallback: true, about: "Stop tool calls that break a guard" }],
  ["pool.unverified", { fallback: false, about: "Recall pool entries of untrusted keys" }],
]);

/** The setting with this key. */
export function settingNamed(key: string): Setting {
  const setting = SETTINGS.get(key);
  if (!setting) throw new UsageError(`there is no setting "${key}"; \`holdfast config\` lists them`);
  return setting;
}

/** A setting's value from JSON or the command line. Throws with the values that it takes. */
export function parseSetting(key: string, given: unknown): Setting["fallback"] {
  const { fallback, range, choices } = settingNamed(key);
  const text = typeof given === "object" ? undefined : String(given).trim();
  const word = text?.toLowerCase() ?? "";
  const refuse = (wanted: string) => new UsageError(`${key} must be ${wanted}, not ${JSON.stringify(given)}`);
  if (typeof fallback === "boolean") {
    if (["true", "on", "yes", "false", "off", "no"].includes(word)) return ["true", "on", "yes"].includes(word);
    throw refuse("true or false");
  }
  if (range) {
    if (/^\d+$/.test(word) && Number(word) >= range[0] && Number(word) <= range[1]) return Number(word);
    throw refuse(`a whole number from ${range[0]} to ${range[1]}`);
  }
  if (choices) {
    if (choices.includes(word)) return word;
    throw refuse(`one of ${choices.join(", ")}`);
  }
  if (text === undefined || text.startsWith("-")) throw refuse("a name");
  return text;
}
