import type { Host } from "../hosts/host.ts";
import { noteInstruction } from "../learning/instructions.ts";
import type { Session } from "../session/session.ts";
import { sight } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import { updateSession } from "../store/sessions.ts";
import { stat } from "../system/files.ts";

const GAP_STEP_BYTES = 4 * 1024 * 1024;
/** How much was typed since is unknown, so no host can be counted on to have kept these words. */
const LONG_AGO = -1e9;

/** Finds the instructions in the part of a transcript that a hook had no time for. Needs no model. */
export async function fillGap(db: Database, host: Host, { id, transcript, gap }: Session): Promise<void> {
  while (gap && stat(transcript)?.isFile) {
    const [from, to] = gap;
    const stop = Math.min(to, from + GAP_STEP_BYTES);
    const now = Date.now();
    const heard = (await sight(host, transcript, from, stop)).sightings.filter(({ heard }) => heard.length > 0);
    const batches = Array.from({ length: Math.ceil(heard.length / 50) }, (_, i) => heard.slice(i * 50, i * 50 + 50));
    db.inBatches(batches, (batch) =>
      updateSession(db, id, now, (session) => {
        for (const { entry, position, heard } of batch) {
          const at = (entry.type === "said" && Math.min(entry.at, now)) || now;
          for (const words of heard) noteInstruction(db, session, words, { position, at, spoken: LONG_AGO });
        }
      }));
    gap = updateSession(db, id, now, (session) => {
      if (session.transcript !== transcript || !session.gap) return null;
      return session.gap = stop < session.gap[1] ? [stop, session.gap[1]] : null;
    });
  }
}
