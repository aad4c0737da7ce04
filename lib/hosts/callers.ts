// Which host sent a payload. A hook loads the code of that host alone.
import { type Json, string } from "../text/json.ts";
import type { Host } from "./host.ts";

/** What can be told of a host from a payload, before its code is loaded. */
interface Caller {
  load(): Promise<Host>;
  /** Whether a payload that came with no `--host` is surely this host's. */
  recognises?(payload: Json): boolean;
  /** Whether a payload shows that another program is running this host's hooks. */
  disowns?(payload: Json): boolean;
}

/** VS Code, Qwen Code, Cursor and Grok Build run Claude Code's hooks, and send keys that it never does. */
const NOT_CLAUDES = ["timestamp", "workspace_roots", "cursor_version", "hookEventName", "sessionId"];

const CALLERS: Record<string, Caller> = {
  claude: {
    load: async () => (await import("./claude/mod.ts")).claude,
    // Copilot CLI runs them too, though it has its own.
    disowns: (payload) => NOT_CLAUDES.some((key) => key in payload) || CALLERS.copilot!.recognises!(payload),
  },
  codex: {
    load: async () => (await import("./codex/mod.ts")).codex,
    recognises: (payload) =>
      "turn_id" in payload || payload.transcript_path === null || string(payload.transcript_path).includes("rollout-2"),
  },
  gemini: {
    load: async () => (await import("./gemini/mod.ts")).gemini,
    recognises: (payload) =>
      "llm_request" in payload || /Agent$|^BeforeTool$/.test(string(payload.hook_event_name)) ||
      ("timestamp" in payload && string(payload.transcript_path).includes(".gemini")),
  },
  opencode: { load: async () => (await import("./opencode/mod.ts")).opencode },
  copilot: {
    load: async () => (await import("./copilot/mod.ts")).copilot,
    recognises: (payload) =>
      "agentName" in payload ||
      ("timestamp" in payload && string(payload.transcript_path ?? "session-state").includes("session-state")),
    // VS Code runs the hooks in this folder too, and has transcripts of its own.
    disowns: ({ transcript_path: path }) => Boolean(path) && !string(path).includes("session-state"),
  },
};

/** The host that is named, or else the one that a payload shows, or else Claude Code. Nothing for another program. */
export async function callerOf(payload: Json, named: string): Promise<Host | undefined> {
  const names = Object.keys(CALLERS),
    name = named || (names.find((one) => CALLERS[one]!.recognises?.(payload)) ?? "claude");
  if (!names.includes(name)) throw new Error(`unknown host "${name}"; the hosts are ${names.join(", ")}`);
  return CALLERS[name]!.disowns?.(payload) ? undefined : await CALLERS[name]!.load();
}
