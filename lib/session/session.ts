import type { Scope } from "../store/scopes.ts";

/** Something the user said that should hold for the rest of the session, or words that lift such a thing. */
export interface Instruction {
  text: string;
  kind: "standing" | "lift";
  /** Where in the transcript it was said. */
  position: number;
  /** How many characters the user had typed before it. */
  spoken: number;
  /** The distiller confirms or drops; a later instruction replaces. */
  state: "heard" | "confirmed" | "dropped" | "replaced";
  /** Later words that lift it. */
  later: string[];
  /** The learning made of it, if it was meant for good. */
  learning?: string;
  /** Ids of learnings that it contradicts, and so keeps out of this session. */
  overrules?: string[];
}

/** Exact details that a summary drops. Newest last. */
export interface Notes {
  worked: string[];
  fixes: { failed: string; fix: string }[];
  files: string[];
  /** Failures with no fix yet, each with the last command that has changed something since. */
  failing: { command: string; since: string }[];
  /** Tool calls whose result isn't read yet. */
  calls: { id: string; command: string; file: string }[];
}

/** Where the latest compaction stands. See compaction.ts. */
export interface Compaction {
  /** The last of its events, until its counterpart comes. */
  last: "" | "before" | "compacted" | "after";
  /** We printed its block on a channel that reaches the model. */
  served: boolean;
  /** The transcript shows a compaction that no delivery of ours follows. */
  boundary: "" | "seen" | "unreceipted";
}

/** What holdfast knows of one conversation: a session, or one subagent in it. Stored as JSON, so only add fields. */
export interface Session {
  id: string;
  agent: string;
  host: string;
  /** The host's profile folder, which decides whose login a model call uses. */
  profile: string;
  root: string;
  scope: Scope;
  /** Projects that it has moved on from, each with the place in the transcript where it did. */
  left: { scope: Scope; until: number }[];
  started: number;
  /** It is a fork, and has yet to take over the instructions of the session that it came from. */
  orphan: boolean;

  transcript: string;
  /** How far the transcript has been read, apart from `gap`, which a hook had no time for. */
  cursor: number;
  gap: [number, number] | null;
  spoken: number;
  instructions: Instruction[];
  notes: Notes;
  /** The start of each of the last few prompts. */
  prompts: string[];

  /** Ids of the learnings in the context now. */
  shown: string[];
  /** The transcript shows a block of ours since the last compaction. */
  blockInContext: boolean;
  compaction: Compaction;
  /** For a host that needs the block with each request: the same bytes until the next compaction. */
  carried: { compaction: string; text: string | null } | null;
  /** The last call, to know its twin when holdfast is registered twice. */
  lastCall: { digest: string; via: string } | null;

  /** How far the distiller has read. */
  learned: number;
  turns: number;
  /** There is something new that might teach. */
  promising: boolean;
  /** The distiller has been asked for. */
  due: boolean;
}

/** A conversation of which nothing is known yet. */
export function newSession(id: string, agent: string, now: number): Session {
  return {
    id,
    agent,
    host: "",
    profile: "",
    root: "",
    scope: "",
    left: [],
    started: now,
    orphan: false,
    transcript: "",
    cursor: 0,
    gap: null,
    spoken: 0,
    instructions: [],
    notes: { worked: [], fixes: [], files: [], failing: [], calls: [] },
    prompts: [],
    shown: [],
    blockInContext: false,
    compaction: { last: "", served: false, boundary: "" },
    carried: null,
    lastCall: null,
    learned: 0,
    turns: 0,
    promising: false,
    due: false,
  };
}

/** Points a session at a transcript of which nothing has been read. */
export function startReading(session: Session, transcript: string): void {
  Object.assign(session, { transcript, cursor: 0, gap: null, learned: 0, left: [] });
}

/** The project that the session was in at a place in its transcript. */
export function scopeAt(session: Session, position: number): Scope {
  return session.left.find(({ until }) => position < until)?.scope ?? session.scope;
}

/** The instructions to restore, in the order they were said. */
export function standing(session: Session): Instruction[] {
  return session.instructions.filter(({ kind, state }) =>
    kind === "standing" && (state === "heard" || state === "confirmed")
  );
}
