// What `decide` is given, and what it returns.
import type { Config } from "../config/settings.ts";
import type { Composed, Surroundings } from "../framer/compose.ts";
import type { Judgement } from "../guard/judge.ts";
import type { Answer, EventKind, EventOf, HookEvent, Host } from "../hosts/host.ts";
import type { Repository } from "../repository/current.ts";
import type { AgentLine, Effect } from "../session/effects.ts";
import type { Draft } from "../session/session.ts";
import type { Dated, Unread } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import type { Route } from "../store/tables.ts";
import type { Environment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";

/** Another project that the agent has gone into during a turn, and the session's record there if it has one. */
export interface Visited {
  place: Place;
  record: string | undefined;
}

/** All that a decision goes by. The database is only read. */
export interface State {
  db: Database;
  config: Config;
  host: Host;
  env: Environment;
  now: number;
  place: Place;
  visited?: Visited | undefined;
  /** The rules file of the working tree at `place`. */
  repository: Repository;
  /** What is new in the transcript; nothing if that can't be read. */
  unread?: Unread | undefined;
  /** Where the session's text goes, if this event is the one to show it. */
  route?: Route | undefined;
  /** The session with the changes of an earlier event that is not stored, as when a preview plays two. */
  draft?: Draft;
  /** Which of two registrations called. */
  via?: string;
  /** The code for this kind of event, and for a reply of the agent's that has lines to us. */
  handle: Handler;
  closingLines?: ((reply: string) => AgentLine[]) | undefined;
}

/** What an event gets. The last two are the reasons, for a preview to show. */
export interface Reply extends Answer {
  /** The call or the turn is stopped only this once, which holds only if that can be stored. */
  once?: boolean;
  block?: Composed;
  judgement?: Judgement;
}

/** What to print, to store, to log as an error, and to start in the background. */
export interface Decision {
  reply: Reply;
  effects: Effect[];
  problems: { source: string; message: string }[];
  jobs: string[];
}

/** One event, with its session brought up to date. */
export interface HookCall<Event = HookEvent> extends Surroundings, Omit<State, "handle"> {
  event: Event;
  session: Draft;
  /** What was newly read of the transcript. */
  entries: Dated[];
}

/** A call with one kind of event. */
export type At<Kind extends EventKind> = HookCall<EventOf<Kind>>;

/** Answers one kind of event, and makes its changes to the call's draft. */
export type Handler<Kind extends EventKind = EventKind> = (call: At<Kind>) => Reply | Promise<Reply>;

/** No answer. */
export const SILENCE: Reply = { context: "", notice: "" };
