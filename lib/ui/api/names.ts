// How the page names sessions and words.
import { hostNamed } from "../../hosts/mod.ts";
import { shortId } from "../../rules/handoff.ts";
import { Session } from "../../session/session.ts";
import type { Database } from "../../store/database.ts";
import { summaryOf } from "../../store/session_list.ts";
import { clip, oneLine } from "../../text/strings.ts";

/** A session as the page names it. */
export interface Named {
  id: string;
  /** The start of its first message, and its host with the start of its id and any worktree of its own. */
  title: string;
  label: string;
  started: number;
  updated: number;
}

/** Some words of the user's, for a sentence about them, which has its own full stop. */
export function cited(words: string): string {
  return `“${clip(oneLine(words).replace(/(?<=\p{L})\.$/u, ""), 60)}”`;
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
