// The tables of a session. Reading, writing, erasing, expiry and recovery all go by these declarations. The log of blocks
// is not among them: it holds no words, and has an expiry of its own.
import type { Channel } from "../hosts/host.ts";
import type { Launch } from "../hosts/model_command.ts";
import type { Consent } from "../language/consent.ts";
import type { Check } from "../shell/check.ts";
import type { Json } from "../text/json.ts";
import type { Span } from "../text/strings.ts";
import type { Scope } from "./scopes.ts";

/** A table with a `session` column, and where in it the user's words may be. */
export interface Declared {
  name: string;
  /** The columns that hold the user's messages, or parts of them. */
  said?: string[];
  /** The columns in which holdfast or the agent may have repeated the user's words. */
  repeats?: string[];
  /** The columns that may hold them too, and in which no word can be masked, each with its empty value. */
  retells?: Record<string, string>;
  /** What erasing a whole session does: it deletes the rows, or gives some columns these values. Otherwise they stay. */
  erased?: "deleted" | Record<string, string>;
  /** Its rows are worked out from other tables, and so are deleted whenever words in those are erased. */
  derived?: boolean;
  /** No transcript could bring its rows back, so recovery reads what it can of them from a damaged database. */
  salvaged?: boolean;
}

/** A table that is read and written by whole rows. A column's type is that of its value in `blank`; objects are JSON. */
export interface Table<Row> extends Declared {
  blank: Row;
  /** The column that tells one session's rows apart. With none, a session has one row. */
  key?: keyof Row & string;
  /** The column to sort by, if not the key. */
  order?: keyof Row & string;
}

/** Where and when a session ran. `started` is 0 for a session that no hook has seen. */
export interface About {
  host: string;
  /** The host's profile folder, which decides whose login a model call uses. */
  profile: string;
  /** The top of its working tree. */
  root: string;
  /** The path of its clone, which all worktrees share. Sessions belong to a clone, and learnings to a scope. */
  checkout: string;
  scope: Scope;
  started: number;
  updated: number;
  /** The session that it was forked from or handed. */
  parent: string;
  /** The last that its host said of it was that it is over. A host that is killed says nothing. */
  ended: boolean;
}

/** One row for each session. */
export const ABOUT: Table<About> = {
  name: "sessions",
  blank: { host: "", profile: "", root: "", checkout: "", scope: "", started: 0, updated: 0, parent: "", ended: false },
  salvaged: true,
};

/** Something that the user typed. */
export interface Message {
  /** Unique in its session, and stable. */
  id: number;
  /** Its place in the order said, from 0. */
  place: number;
  /** `kept` came from `holdfast session keep`, and not through the host. */
  channel: Channel | "kept";
  /**
   * Who has told of it so far. `queue`: it was typed while the agent worked, and has not been seen delivered. `handed`:
   * it was said in the session that was handed to this one.
   */
  source: "hook" | "queue" | "transcript" | "both" | "handed";
  /** The host's id for it. */
  key: string;
  /** A hash of its redacted text, which outlasts an erasure so that the message isn't stored again. */
  digest: string;
  at: number;
  /** The project that the session was in. */
  scope: Scope;
  /** How its turn ended; empty if it hasn't, or if that is unknown. */
  outcome: "" | "answered" | "interrupted";
  /** How much of it the reader has read. `ends`: a hook had time for its two ends at most, and the worker reads it again. */
  read: "" | "ends" | "whole";
  /** How much a short one reads like a rule, as the reader found; null if it says nothing by itself. */
  weight: number | null;
  /** The distiller has read it. */
  judged: boolean;
  /** It was withdrawn or erased, and its text is empty. */
  gone: boolean;
  /** The agent's question or call that it answers, shortened. */
  asked: string;
  text: string;
}

/** A session's record. An erased message keeps its row, since its hash keeps it from being read in again. */
export const MESSAGES: Table<Message> = {
  name: "messages",
  key: "id",
  order: "place",
  blank: {
    id: 0,
    place: 0,
    channel: "prompt",
    source: "hook",
    key: "",
    digest: "",
    at: 0,
    scope: "",
    outcome: "",
    read: "",
    weight: 0,
    judged: false,
    gone: false,
    asked: "",
    text: "",
  },
  said: ["text"],
  repeats: ["asked"],
  salvaged: true,
};

/** What a verdict decides about some words. */
export type Ruling =
  /** They are an instruction, and made this learning if they are meant for good. */
  | { act: "stands"; learning: string }
  /** Their rule is saved as this learning: by the distiller in words of its own, or by the user in theirs. */
  | { act: "saved"; learning: string }
  /** `span` is where the ban is in the words, if they may say other things too. */
  | { act: "forbids"; check: Check; span?: Span; examples?: Examples }
  | Consent
  /** They let a stopped call through for this turn, or from the page for the next too. `parts` are those of its stop. */
  | { act: "releases"; parts: string[]; nextTurnToo?: boolean }
  /**
   * The next message has taken them back, so they count as never said. With no quote, that holds for their whole message,
   * or with `onlyLeave` for what it allowed and lifted.
   */
  | { act: "undone"; onlyLeave?: boolean }
  /** They contradict this learning, which is then kept out of the session. */
  | { act: "overrules"; learning: string }
  /** Later words have ended their rule. They stay in the record as history. */
  | { act: "lifted" }
  /** They are no longer restored at all. With `onlyRule`, whatever they say besides their rule still is. */
  | { act: "dropped"; onlyRule?: boolean }
  /** A message repeats them after their learning has ended or changed. If it gives a rule with them, that is a new one. */
  | { act: "outdated" }
  /** They are plain history again, whether they stood or were dropped. Only stored sessions have this. */
  | { act: "history" }
  /** The user's earlier verdict with this id counts as never given. Both have the same `since`. */
  | { act: "retracts"; verdict: number }
  /** The message's guard with this mark is removed. Only stored sessions have `guarded`, which brings it back. */
  | { act: "unguarded" | "guarded"; mark: string }
  /** The words were withdrawn or erased. The row stays, so that its id is never used again. */
  | { act: "erased" };

/** A decision about some words of a message. Verdicts are only added, and a later one may undo an earlier. */
export interface Verdict {
  id: number;
  /** The id of the message that the words are in. */
  message: number;
  quote: string;
  ruling: Ruling;
  /** The reader found a form that it knows, the distiller's model quoted the words, or the user gave a command. */
  judge: "form" | "model" | "command";
  /** The id of the message from which it counts: the same one, the one that lifts it, or the last before a command. */
  since: number;
  /** The later words that lift the rule, if they are known. */
  because: string;
  at: number;
}

/** A session's verdicts, in the order given. */
export const VERDICTS: Table<Verdict> = {
  name: "verdicts",
  key: "id",
  blank: { id: 0, message: 0, quote: "", ruling: { act: "erased" }, judge: "form", since: 0, because: "", at: 0 },
  said: ["quote", "because"],
  erased: { quote: "", because: "", ruling: '{"act":"erased"}' },
  salvaged: true,
};

/** Some words of a message. */
export type Words = Pick<Verdict, "message" | "quote">;

/** A check and the user's words for it. `span` is where the ban is in those, if they may say other things too. */
export interface QuotedCheck {
  check: Check;
  quote: string;
  span?: Span | undefined;
  examples?: Examples | undefined;
}

/** A call that a guard of the model's was shown to stop, and a look-alike that it was shown to pass. */
export interface Examples {
  stop: string;
  pass: string;
}

/** The span of a guard that the model proposed, which says nothing of where in the words the ban is. */
export const UNKNOWN_SPAN: Span = [0, 0];

/** Words of the user's that are an instruction, or give guards, or both. */
export interface Rule extends Words, Pick<Verdict, "judge" | "because" | "at"> {
  /** Its learning's id, if it has a learning. */
  id: string;
  /** The earlier messages that have the very same words. */
  earlier: number[];
  state: "standing" | "lifted" | "dropped";
  /** It is lifted because the user took its words back, which says nothing against a learning that they restore. */
  isUndone?: boolean;
  /** Its learning had ended or changed when its words came again. */
  isOutdated?: boolean;
  isInstruction: boolean;
  /** The learning that was made of its words; empty if none. */
  learning: string;
  /** `step` counts the messages up to the one from which a guard holds. Only a later one can allow a call. */
  guards: (QuotedCheck & { step: number; removed: boolean })[];
}

/** Later words that allow what a guard may forbid. */
export type Permit = Words & Consent & { step: number; at: number };

/** Words that give no rule any more. If they have `bans`, only those parts are left out of a block. */
export type Dropped = Words & { bans?: string[] };

/** What a session's verdicts come to. It is stored, so that a prompt or a tool call needs none of the history. */
export interface Standing {
  /** How many messages have been folded in, and the id of the last. */
  step: number;
  last: number;
  /** The id of the latest verdict that the user gave by command. */
  command: number;
  rules: Rule[];
  permits: Permit[];
  /** The parts of the stopped calls that the user has let through for this turn. */
  released: string[];
  /** Those that also hold in the next turn. The page has no turn of its own, and the agent may be waiting for a prompt. */
  releasedNext: string[];
  /** The words that are no longer restored. */
  dropped: Dropped[];
  /** The learnings that some words keep out of this session. */
  overruled: (Words & { learning: string })[];
}

/** One row for each session. Where it is missing, it is worked out again from the messages and the verdicts. */
export const STANDING: Table<Standing> = {
  name: "standings",
  blank: {
    step: 0,
    last: 0,
    command: 0,
    rules: [],
    permits: [],
    released: [],
    releasedNext: [],
    dropped: [],
    overruled: [],
  },
  derived: true,
  erased: "deleted",
};

/** How far a session's transcript has been read, and what the next rows need to be understood. */
export interface Progress {
  transcript: string;
  cursor: number;
  /** A hash of the bytes before the cursor, which shows whether the file has been rewritten. */
  seam: string;
  /** A hook had time only for the end, and the worker has yet to read it all. */
  partial: boolean;
  memo: Json;
  /** The end of the agent's last reply, for the message that answers it. */
  reply: string;
  /** Tool calls whose result isn't read yet. */
  calls: { id: string; command: string; file: string }[];
  /** Hashes of the agent's last few lines to us, since both a hook and the transcript bring each. */
  obeyed: string[];
  /** Whether the user's rows are understood: a message was found, or turns were and that has been logged. */
  health: "" | "found" | "reported";
}

/** One row for each session. */
export const PROGRESS: Table<Progress> = {
  name: "readings",
  blank: {
    transcript: "",
    cursor: 0,
    seam: "",
    partial: false,
    memo: {},
    reply: "",
    calls: [],
    obeyed: [],
    health: "",
  },
  repeats: ["reply"],
  retells: { calls: "[]" },
  erased: { reply: "", calls: "[]" },
};

/** The end of the agent's last reply to a message, and whether it ran `holdfast handoff` in that message's turn. */
export interface Replied {
  message: number;
  text: string;
  handsOff: boolean;
}

/** A row for each of a session's last few messages, which tell a handoff where the work stands. */
export const REPLIES: Table<Replied> = {
  name: "replies",
  key: "message",
  blank: { message: 0, text: "", handsOff: false },
  repeats: ["text"],
  erased: "deleted",
};

/** A file that was edited, or the last run of a command. */
export interface Note {
  id: number;
  kind: "file" | "test" | "build" | "lint" | "other";
  text: string;
  /** `unknown`: the status was that of a later step, as in `npm test | tail`. Empty for a file. */
  result: "" | "succeeded" | "failed" | "unknown";
  /** A file has been edited since the command ran. */
  edited: boolean;
}

/** A session's notes, oldest first. */
export const NOTES: Table<Note> = {
  name: "notes",
  key: "id",
  blank: { id: 0, kind: "file", text: "", result: "", edited: false },
  repeats: ["text"],
  erased: "deleted",
};

/** What one conversation has been given: the main one, or a subagent's. */
export interface Context {
  /** Empty for the main conversation. */
  agent: string;
  /** Where its latest compaction stands, by the hooks that have run. session/delivery.ts explains each state. */
  phase: "idle" | "begun" | "announced" | "sent" | "served";
  /**
   * What the transcript shows last. `fork`: nothing yet, and the conversation probably has its parent's blocks. `block`:
   * a block of ours. `compaction`: a compaction. `undelivered`: one on a host that would show our block if it had come.
   */
  shows: "nothing" | "fork" | "block" | "compaction" | "undelivered";
  /** Ids of the learnings that are in it now. */
  shown: string[];
  /** Ids of the rules for some files that tool calls have called for since the last compaction. */
  touched: string[];
  /** Ids of the learnings that it has been told no longer hold. It hears of it if that is undone. */
  withdrawn: string[];
  /** The last change to the learnings before its latest whole block. It hears of it if that, or an earlier one, is undone. */
  framed: number;
  /** The last change to the learnings, and the last verdict by command, that it knows of. */
  revision: number;
  verdict: number;
  /** For a host that needs the block with each request: the same bytes until the next compaction. */
  carried: { compaction: string; text: string | null } | null;
  /** The last calls, to know their twins when holdfast is registered twice. */
  lastCalls: { digest: string; via: string }[];
  /** The project that the session has left its messages in, until the user has been told. */
  movedFrom: string;
  /** The session that has taken this one's handoff, until the user has been told. */
  handedTo: string;
  /** A hash of what the user has typed after `/holdfast` in this turn. */
  steering: string;
  /** The id of the last verdict that the user has been told of. */
  announced: number;
  /** A hash of the repository's rules that it was last given; empty if it has none. */
  repository: string;
}

/** A session's conversations. Any erasure drops every carried block. */
export const CONTEXTS: Table<Context> = {
  name: "contexts",
  key: "agent",
  blank: {
    agent: "",
    phase: "idle",
    shows: "nothing",
    shown: [],
    touched: [],
    withdrawn: [],
    framed: 0,
    revision: 0,
    verdict: 0,
    carried: null,
    lastCalls: [],
    movedFrom: "",
    handedTo: "",
    steering: "",
    announced: 0,
    repository: "",
  },
};

/** Where the distiller stands with a session. Each message says for itself whether it was read. */
export interface Distillation {
  /** How far the transcript has been read for commands. */
  cursor: number;
  /** Where the turn that the cursor is in starts. The next message may answer something in that turn. */
  turn: number;
  /** Turns since it was last asked for. */
  turns: number;
  /** There is something new that might teach. */
  promising: boolean;
  /** It has been asked for. */
  due: boolean;
  /** The id of the last message that was looked at for a cue, and of those that had one and are still unread. */
  seen: number;
  cued: number[];
  /** For each reason why a call was not made, the line that tells the user; empty once they have been told. */
  hindrances: Record<string, string>;
}

/** One row for each session. */
export const DISTILLATION: Table<Distillation> = {
  name: "distillations",
  blank: { cursor: 0, turn: 0, turns: 0, promising: false, due: false, seen: 0, cued: [], hindrances: {} },
};

/** How a session was started, with a hash of its endpoint and account; or why they can't be known. */
export type Route = { launch: Launch; seal: string } | { unknown: string };

/** One row for each session: its route if a hook has noted one, and why the last call for it was not made. */
export const ROUTES: Table<{ route: Route | null; skipped: string }> = {
  name: "routes",
  blank: { route: null, skipped: "" },
};

/** One row for each session in which the user hid or erased words. */
export const HIDDEN_WORDS: Table<{ marks: string[] }> = { name: "hidden_words", blank: { marks: [] }, salvaged: true };

/** A hash of the path of each file that the agent has created with its editing tools. */
export const MADE_FILES: Table<{ file: string }> = { name: "made_files", key: "file", blank: { file: "" } };

/** All of them. The last four have modules of their own for reading and writing. */
export const SESSION_TABLES: Declared[] = [
  ...[ABOUT, MESSAGES, VERDICTS, STANDING, PROGRESS, NOTES, CONTEXTS, DISTILLATION, ROUTES, HIDDEN_WORDS, MADE_FILES],
  REPLIES,
  { name: "compactions", repeats: ["block"], retells: { summary: "" }, erased: "deleted" },
  { name: "stops", repeats: ["quote", "call"], erased: "deleted" },
  { name: "notices", repeats: ["proposal"], erased: { proposal: "" } },
  { name: "handoffs", erased: "deleted" },
];
