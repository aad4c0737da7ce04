import type { Environment } from "../system/paths.ts";
import type { Json } from "../text/json.ts";
import type { ModelCommand } from "./model_command.ts";

/** What happened, in words that no host uses. */
export type EventKind =
  | "start" // A genuine session start.
  | "beforeCompaction"
  | "compacted" // The context was compacted, and the answer reaches the next request.
  | "afterCompaction" // The same news, on a channel that may not reach the model.
  | "prompt"
  | "subagent"
  | "request" // A model request is about to go, and the answer lasts for that request alone.
  | "turnEnd"
  | "end";

/** A hook call. Strings that the payload lacks are empty. */
export interface HookEvent {
  kind: EventKind;
  /** The host's name for it. */
  name: string;
  /** For a start: how it began, such as `resume` or `clear`. */
  source: string;
  session: string;
  /** The subagent that it concerns. */
  agent: string;
  cwd: string;
  transcript: string;
  /** For a prompt: the user's own words. */
  prompt: string;
  /** For a request: a mark that changes with each compaction, empty before the first, and the texts in the context. */
  request?: { compaction: string; texts: string[] };
}

/** What to tell the model, and what to show the user. */
export interface Answer {
  context: string;
  notice: string;
}

/** How the words reached the agent: an ordinary prompt, typed mid-turn, or the reason for rejecting a tool call. */
export type Channel = "prompt" | "aside" | "rejection";

/** One fact from a transcript. */
export type Entry =
  | { type: "said"; text: string; channel: Channel; at: number }
  | { type: "reply"; text: string }
  | { type: "call"; id: string; command: string; file: string }
  | { type: "result"; id: string; failed: boolean; output: string }
  /** `receipts`: this version of the host records hook context that it delivered. */
  | { type: "boundary"; receipts: boolean }
  | { type: "delivered"; text: string }
  /** This row was copied from the session that this one was forked from. */
  | { type: "inherited"; session: string };

/** An event to register. */
export interface Registration {
  event: string;
  /** The oldest host version that knows the event, where not every supported one does. */
  since?: string;
}

/** What `--install` gives a host. */
export type Setup = HookSetup | PluginSetup;

interface BaseSetup {
  /** The settings file or the plugin, in the profile folder. */
  file: string;
  /** The file that lists MCP servers. */
  mcpFile(env: Environment): string;
  /** That file's key for servers and our entry there, if not the usual `mcpServers` and `{command, args}`. */
  mcpShape?: { key: string; entry(executable: string): Json };
  /** The payload that brings the start block, less the session and folder. */
  sample: Json;
}

/** For a host that loads code, where others run commands. */
export interface PluginSetup extends BaseSetup {
  plugin(executable: string): string;
}

/** Where and how a host's hooks are configured. */
export interface HookSetup extends BaseSetup {
  events: Registration[];
  /** The version to assume when the host's own can't be read. */
  oldestTested: string;
  /** In the host's own unit. */
  timeout: number;
  /** Keys of a handler besides its type, command and timeout. */
  handlerKeys?(event: string): Json;
  /** Whether the host reads a settings file that has comments. */
  allowsComments: boolean;
  /** The shell that runs commands on Windows. */
  windowsShell: "sh" | "powershell";
  /** A failing command blocks a prompt or a tool call, so ours must succeed even when the executable is gone. */
  mustNotFail?: boolean;
  /** For a host whose user approves each hook by its place in the file. Nothing there may be moved. */
  approval?: { given(profile: string, event: string, group: number, handler: number): boolean; advice: string };
  /** A setting that turns every hook off, if it is set. */
  disabledBy?(settings: Json): string | undefined;
}

/** A past session's transcript. */
export interface PastSession {
  session: string;
  cwd: string;
  transcript: string;
}

/** Everything that differs between agent programs. */
export interface Host {
  /** For `--host`, and the name of its executable. */
  name: string;
  title: string;
  /** Whether a payload that came with no `--host` is surely this host's. */
  recognises(payload: Json): boolean;
  /** Undefined for an event that holdfast has no use for. */
  parse(payload: Json, name: string): HookEvent | undefined;
  /** The hook's stdout for an answer that has context. */
  reply(event: HookEvent, answer: Answer, payload: Json): string;
  /** The host keeps no block for us, so it goes with each request and not with the start. */
  blockPerRequest: boolean;
  /** How many characters of the user's latest prompts the host itself carries through a compaction. */
  keptPromptChars: number;
  /** The host's folder for this user. */
  profile(env: Environment): string;
  /** Instruction files that the host loads: in the profile, and in a folder of the project. */
  memoryFiles: { inProfile: string[]; inFolder(has: (name: string) => boolean): string[] };
  /** The facts in one transcript row. */
  entries(row: Json): Entry[];
  pastSessions(profile: string): PastSession[];
  setup: Setup;
  /** For background calls through its own CLI. */
  model?: ModelCommand;
}
