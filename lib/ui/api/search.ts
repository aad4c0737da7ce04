// A search covers every stored message at once. The hosts' transcripts take longer, and so are searched on request.
import * as z from "zod";
import { checkQuery } from "../../recall/search.ts";
import { excerpted, type Hit, inTranscript, sessionToSearch } from "../../recall/sessions.ts";
import { Session } from "../../session/session.ts";
import { matchingMessages, messageAround } from "../../store/browse.ts";
import type { Database } from "../../store/database.ts";
import { listSessions } from "../../store/sessions.ts";
import { clip } from "../../text/strings.ts";
import { LIMIT, view } from "../endpoint.ts";
import { type Named, nameSession } from "./names.ts";

/** How long one request goes on into further transcripts, and how many hits it takes from each. */
const STEP_MS = 150, HITS_EACH = 10;

/** A hit, with its session's name and the id of the message that it is, or that it follows. */
export interface ShownHit extends Hit {
  named: Named;
  message: number;
}

/** The two searches. */
export const SEARCHES = {
  search: view(
    { query: z.string(), limit: LIMIT },
    ({ db, project }, { query, limit }) => {
      checkQuery(query);
      const { total, messages } = matchingMessages(db, project.path, query, limit);
      const hits = messages.map(({ session, id, at, text }): ShownHit => {
        const hit: Hit = { session, who: "user", at, text };
        const shown = excerpted(new Session(db, session), hit, query) ?? { ...hit, text: clip(text, 240) };
        return { ...shown, named: nameSession(db, session), message: id };
      });
      return { total, hits };
    },
  ),

  /** Goes through the sessions from place `from`, the last started first. `next` is where to go on. */
  transcripts: view({ query: z.string(), from: z.number().int().min(0) }, ({ db, project }, { query, from }) => {
    const sessions = listSessions(db, project.path).sort((a, b) => b.started - a.started);
    const deadline = performance.now() + STEP_MS, hits: ShownHit[] = [];
    let next = from, isCut = false;
    for (; next < sessions.length && performance.now() < deadline; next++) {
      const found = hitsIn(db, sessions[next]!.id, query);
      isCut ||= found.length > HITS_EACH;
      hits.push(...found.slice(0, HITS_EACH));
    }
    return { hits, isCut, next, sessions: sessions.length };
  }),
};

function hitsIn(db: Database, id: string, query: string): ShownHit[] {
  const session = sessionToSearch(db, id);
  return inTranscript(session, query, HITS_EACH + 1).reverse().flatMap((hit) => excerpted(session, hit, query) ?? [])
    .map((hit) => ({ ...hit, named: nameSession(db, id), message: messageAround(db, id, hit.at) ?? 0 }));
}
