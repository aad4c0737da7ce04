import type { Session, Table } from "../store/sessions.ts";
import type { Compaction } from "./compaction.ts";

/** What one conversation has been given: the main one, or a subagent's. */
export interface Context {
  /** Empty for the main conversation. */
  agent: string;
  /** Ids of the learnings that are in it now. */
  shown: string[];
  /** The transcript shows a block of ours since the last compaction. */
  holdsBlock: boolean;
  /** It is a fork whose transcript has yet to show what it has of its parent's. */
  forked: boolean;
  compaction: Compaction;
  /** The last call, to know its twin when holdfast is registered twice. */
  lastCall: { digest: string; via: string } | null;
  /** The last change to the learnings, and the last verdict, that it knows of. */
  revision: number;
  verdict: number;
  /** Ids of the rules for some files that tool calls have called for since the last compaction. */
  touched: string[];
  /** For a host that needs the block with each request: the same bytes until the next compaction. */
  carried: { compaction: string; text: string | null } | null;
  /** The project that the session has left its messages in, until the user has been told. */
  movedFrom: string;
}

const CONTEXTS: Table<Context> = {
  name: "contexts",
  key: "agent",
  blank: {
    agent: "",
    shown: [],
    holdsBlock: false,
    forked: false,
    compaction: { last: "", served: false, boundary: "" },
    lastCall: null,
    revision: 0,
    verdict: 0,
    touched: [],
    carried: null,
    movedFrom: "",
  },
};

/** The main conversation of a session, or a subagent's. */
export function contextOf(session: Session, agent = ""): Context {
  return session.row(CONTEXTS, agent);
}
