// How the page names sessions and words, and which sessions it takes to be running.
import { hostNamed } from "../../hosts/mod.ts";
import { HOUR } from "../../limits.ts";
import { shortId } from "../../rules/handoff.ts";
import { Session } from "../../session/session.ts";
import type { Database } from "../../store/database.ts";
import { openSessions, summaryOf } from "../../store/session_list.ts";
import { clip, oneLine } from "../../text/strings.ts";

/** A host that is killed never says that its session is over, so one that is idle for this long counts as ended. */
const IDLE_MS = 12 * HOUR;

/** A session as the page names it. */
export interface Named {
  id: string;
  /** The start of its first message, and its host with the start of its id and any worktree of its own. */
  title: string;
  label: string;
  started: number;
  updated: number;
}

/** Some words of the user's, for a sentence about them. */
export function cited(words: string): string {
  return `“${clip(oneLine(words), 60)}”`;
}

/** The sessions of every project that are running, the most recently active first. */
export function running(db: Database): { id: string; checkout: string }[] {
  return openSessions(db, Date.now() - IDLE_MS);
}

/** The ids of those in one clone. */
export function runningIn(db: Database, checkout: string): string[] {
  return running(db).filter((one) => one.checkout === checkout).map(({ id }) => id);
}

/** The name of a session, which may have expired. */
export function nameSession(db: Database, id: string): Named {
  const { title = "", host = "", started = 0, updated = 0 } = summaryOf(db, id) ?? {};
  const { root, checkout } = new Session(db, id).about, worktree = root === checkout ? "" : root.split("/").at(-1);
  const label = `${host ? hostNamed(host).title : "Session"} ${shortId(id)}${worktree && ` in ${worktree}`}`;
  return {
    id,
    title: clip(oneLine(title).replace(/(?<=.{20}[.?!]) .*/, ""), 80) || "No messages",
    label,
    started,
    updated,
  };
}
