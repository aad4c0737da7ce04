import type { Environment } from "../system/paths.ts";
import type { Json } from "../text/json.ts";
import type { ModelCommand } from "./model_command.ts";

/** An edit tool's change to a file: the first `old` in it, or with `all` each one, becomes `new`. */
export interface Replacement {
  old: string;
  new: string;
  all?: boolean;
}

/** A call of a host's shell, patch or file tool. */
export type ToolCall =
  /** `folder` is where it runs, if not in the working directory. It is bash unless it `isPowerShell`. */
  | { kind: "shell"; command: string; folder?: string; isPowerShell?: boolean }
  | { kind: "patch"; patch: string }
  | { kind: "read"; path: string }
  /** `text` is all that the file, or a notebook's cell, will hold. An edit with no `old` inserts its text. */
  | { kind: "write"; path: string; text?: string; edits?: Replacement[] };

/** What every hook call has. Strings that the payload lacks are empty. */
export interface Occurrence {
  /** The host's name for it, and that name with its source, for the log. */
  name: string;
  label: string;
  session: string;
  /** The subagent that it concerns. */
  agent: string;
  /** The kind of that subagent, if the host tells. */
  agentType?: string;
  cwd: string;
  /** The folder that the host was started in, if it tells. */
  startedIn: string;
  transcript: string;
  /** What the host's transcript will show this very hook call by, where that transcript is written late. */
  mark?: string;
}

/** A hook call, in words that no host uses. */
export type HookEvent =
  & Occurrence
  & (
    /** A genuine session start. `source` is how it began, such as `resume`, `fork` or `clear`. */
    | { kind: "start"; source: string }
    | { kind: "beforeCompaction"; manual: boolean }
    /** The context was compacted, and the answer reaches the next request. */
    | { kind: "compacted" }
    /** The same news, on a channel that may not reach the model. */
    | { kind: "afterCompaction"; summary: string }
    /** `text` is what the user typed of it. If they typed our own command, `steering` is the rest of that line. */
    | { kind: "prompt"; text: string; channel: Channel; steering?: string }
    | { kind: "subagent" }
    /**
     * A model request is about to go, and the answer lasts for that request alone. `compaction` is a mark that changes
     * with each compaction, empty before the first, and `texts` are what is in the context.
     */
    | { kind: "request"; compaction: string; texts: string[] }
    /** A tool is about to be called. `canAsk`: in this mode the host really puts an answer's `question` to the user. */
    | { kind: "tool"; call: ToolCall; canAsk?: boolean }
    /** `isFinal`: this time the agent can't be sent back, as when the user has stopped it. */
    | { kind: "turnEnd"; reply: string; isFinal?: boolean }
    /** `mayGoOn`: the host says the same after a mere turn. */
    | { kind: "end"; mayGoOn?: boolean }
  );

/** The kinds of event. */
export type EventKind = HookEvent["kind"];

/** The events of one kind. */
export type EventOf<Kind extends EventKind> = Extract<HookEvent, { kind: Kind }>;

/** What to tell the model, and what to show the user. */
export interface Answer {
  context: string;
  notice: string;
  /** The tool call must not be made, and this is the reason that the model gets. */
  denial?: string | undefined;
  /** The host must ask the user before it makes the tool call, and this is the reason that they get. */
  question?: string | undefined;
  /** The turn must not end yet, and this is the reason that the model gets. It starts with `holdfast: `. */
  sendBack?: string | undefined;
}

/**
 * How words reached the agent: as a prompt, typed mid-turn, as the reason for rejecting a call or a plan, as the answer
 * to a question, or as a slash command. `plan` is the title of a plan that the user approved.
 */
export type Channel = "prompt" | "aside" | "rejection" | "answer" | "command" | "plan";

/** One fact from a transcript. */
export type Entry =
  /**
   * `key` is the host's id for it. It answers the question `asked`, or the call with the id `call`. `queued`: it may not have been
   * delivered yet. `copy`: why the host wrote an earlier message again, under a new id or in a new session.
   */
  | {
    type: "said";
    text: string;
    channel: Channel;
    key?: string;
    asked?: string;
    call?: string;
    queued?: boolean;
    copy?: "compacted" | "reloaded";
    /** In a fork that gives its copies new keys: the message's key in the parent. */
    original?: string;
    /** The folder that the session was in, if the row says. */
    cwd?: string;
  }
  /** This text was not the user's after all, or was taken back before it was delivered. */
  | { type: "foreign"; text: string }
  /** The user went back to before the message with this key. */
  | { type: "rewound"; key: string }
  /** The transcript goes on from a point in an earlier one. `isAfter` tells, by key, the messages that it left there. */
  | { type: "branched"; isAfter(key: string): boolean }
  | { type: "reply"; text: string }
  | { type: "turnEnd"; outcome: "answered" | "interrupted" }
  | { type: "call"; id: string; command: string; file: string }
  | { type: "result"; id: string; failed: boolean; output: string }
  /** A compaction. `receipts`: this version of the host records hook context that it delivered. */
  | { type: "boundary"; receipts: boolean; key?: string }
  | { type: "summary"; text: string }
  /** Context of ours that arrived. `fleeting`: a resumed session won't have it. */
  | { type: "delivered"; text: string; fleeting?: boolean }
  /** This row was copied from the session that this one was forked from. */
  | { type: "inherited"; session: string };

/** An event to register. */
export interface Registration {
  event: string;
  /** The tools that it is for. */
  matcher?: string;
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
  /** What else in the user's setup keeps holdfast from working there, and the remedy. */
  obstacle?(env: Environment): { detail: string; fix: string } | undefined;
  /** The files of the `/holdfast` command, by their names in the profile folder. */
  chatCommand(executable: string): Record<string, string>;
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
  /** The version from which a handler can name a program and its arguments, and so needs no shell on Windows. */
  execFormSince?: string;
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

/** One row of a transcript, with its place there. */
export interface Line {
  start: number;
  end: number;
  text: string;
}

/** Transcripts that only grow, but are not files of lines. */
export interface Transcripts {
  /** Where the transcript ends; undefined if there is none. */
  size(transcript: string): number | undefined;
  lines(transcript: string, from: number): Iterable<Line>;
  /** The rows' texts, the latest first. */
  backwards(transcript: string): Iterable<string>;
}

/** What a tool call does: it runs a command or edits files, or neither. */
export interface Deed {
  command?: string;
  files?: string[];
  /** Where it runs, if the row says. A relative path is from the session's folder. */
  cwd?: string;
  isPowerShell?: boolean;
}

/** What a row says of the agent's work. */
export type Step =
  /** The user began a turn. */
  | { type: "prompt" }
  | { type: "call"; id: string; deed: Deed }
  /** A call has run to its end, at the row's time unless `at` says otherwise. One that was refused has no result. */
  | { type: "result"; id: string; failed: boolean; at?: number };

/** How to read, from the ends of a session's transcripts, what was run and edited. */
export interface WorkReader {
  /** The steps in one row, the latest first. Rows come the latest first too, and `memo` is kept from one to the next. */
  steps(row: Json, memo: Json): Step[];
  /** The transcripts of a session's subagents, at any depth, given its main one. */
  subagents?(transcript: string): string[];
  /** Whether the last rows of a transcript, the latest first, hold all that ended before a hook call. */
  hasCaughtUp?(rows: IteratorObject<Json>, event: HookEvent): boolean;
}

/** Where and for whom a host loads its instruction files. */
export interface Loading {
  profile: string;
  /** The top of the working tree, and the folder that the host was started in. */
  root: string;
  folder: string;
  /** The kind of subagent; empty for the main conversation. */
  agentType: string;
  env: Environment | undefined;
}

/** The instruction files that a host loads itself. */
export interface MemoryFiles {
  /** The paths that it loads at the start, if they exist. A folder stands for the `.md` files in it, at any depth. */
  atStart(loading: Loading): string[];
  /** How many bytes of a project's file it loads, if not all. */
  maxBytes?(loading: Loading): number;
  /** It also loads what they name with `@file`. */
  includes?: boolean;
  /** The paths of further files that it loads when one of its file tools touches a file that they are for. */
  onDemand?: RegExp;
}

/** Everything that differs between agent programs. */
export interface Host {
  /** For `--host`, and the name of its executable. */
  name: string;
  title: string;
  /** Undefined for an event that holdfast has no use for. */
  parse(payload: Json, name: string, env: Environment): HookEvent | undefined;
  /** The hook's stdout for an answer that isn't empty. */
  reply(event: HookEvent, answer: Answer, payload: Json): string;
  /** The host keeps no block for us, so it goes with each request and not with the start. */
  blockPerRequest: boolean;
  /** In some of its modes, a tool call's event has `canAsk`. */
  mayAsk?: boolean;
  /** The answer to the event before a compaction goes to the host's summariser. */
  steersSummary?: boolean;
  /** No event follows a compaction, and it keeps what is added while it runs. So its block goes out at once. */
  compactsAside?: boolean;
  /** It runs the start's hook and the first prompt's side by side, so either may come first. */
  startsAside?: boolean;
  /** How much of the user's latest prompts the host itself carries through a compaction. */
  keptPrompts?: { count: number; chars: number };
  /** The host's folder for this user. */
  profile(env: Environment): string;
  memoryFiles: MemoryFiles;
  /** The facts in one transcript row. `memo` is the reader's own, kept from row to row and stored: no text goes in it. */
  entries(row: Json, memo: Json): Entry[];
  /** The part of a row that came from a tool, a file or another program, in any shape. */
  toolOutput(row: Json): unknown;
  transcripts?: Transcripts;
  work: WorkReader;
  /** How a command knows that this host's agent runs it: by a variable with the session's id, or one that is just set. */
  shell: { session?: string; mark?: string };
  pastSessions?(profile: string): PastSession[];
  setup: Setup;
  /** For background calls through its own CLI. */
  model?: ModelCommand;
}
