// What a hook would give, and why, for `holdfast recall` and the page.
import type { Config } from "../config/settings.ts";
import type { Host } from "../hosts/host.ts";
import { contextOf } from "../session/context.ts";
import { join, placeOf } from "../session/join.ts";
import type { Session } from "../store/sessions.ts";
import type { Environment } from "../system/paths.ts";
import { compose, type Composed, type Purpose } from "../framer/compose.ts";
import { rankForPrompt } from "../recall/prompt.ts";

/** A candidate, and the reason that it is in or out. */
export interface Explained {
  id: string;
  text: string;
  when: string;
  chosen: boolean;
  why: string;
}

/** The block for a prompt, a compaction or else a start, in a session or in `cwd`. It stores nothing. */
export function preview(
  where: { session: Session; host: Host; env: Environment; config: Config; cwd: string },
  { prompt, compact = false }: { prompt?: string | undefined; compact?: boolean },
): { block: Composed; learnings: Explained[] } {
  const { session, host, env, config, cwd } = where;
  const now = Date.now();
  const place = placeOf(session, { kind: "start", cwd });
  const project = join(session, host, env, place, now);
  const purpose: Purpose = prompt !== undefined
    ? { occasion: "prompt", rank: (index) => rankForPrompt(index, prompt), shown: contextOf(session).shown }
    : { occasion: compact ? "compaction" : "start", withRecord: compact };
  const block = compose({ db: session.db, config, host, place, project, session, now }, purpose);
  const chosen = new Set(block.learnings.map(({ card }) => card.id));
  const learnings = block.candidates.map(({ card: { id, text, when }, why, against = "no room left in the block" }) =>
    chosen.has(id)
      ? { id, text, when, chosen: true, why }
      : { id, text, when, chosen: false, why: `${against}; ${why}` }
  );
  return { block, learnings };
}
