// The sessions of a project, one's timeline, and what can be done there.
import * as z from "zod";
import { timelineOf } from "../../exchange/timeline.ts";
import { sharesInBlock } from "../../framer/shares.ts";
import { changeSession } from "../../rules/apply.ts";
import { handOff } from "../../rules/handoff.ts";
import { caughtUp, hostOf, readToEnd } from "../../rules/read_to_end.ts";
import { instructionsIn, liveMessages, standingOf } from "../../rules/standing.ts";
import { dropsOf, keep, retract, steer } from "../../rules/steer.ts";
import { sessionNamed } from "../../session/find.ts";
import { runningIn } from "../../session/running.ts";
import { Draft, type Session } from "../../session/session.ts";
import { summariesOf } from "../../store/session_list.ts";
import { clearHandoff, hasHeirSince, pendingHandoffs } from "../../store/sessions.ts";
import { MESSAGES } from "../../store/tables.ts";
import { logChange } from "../../system/log.ts";
import { plainForm } from "../../text/hash.ts";
import { action, LIMIT, type Serving, view } from "../endpoint.ts";
import type { Work } from "../undo.ts";
import { cited, nameSession } from "./names.ts";

const text = z.string();
const WORDS = { session: text, message: z.number(), quote: text };

/** The whole id of a session of the project. Throws if there is none. */
export function sessionHere({ db, place }: Serving, id: string): string {
  return sessionNamed(db, id, place, true);
}

/** The work of changing a session, once what its transcript has is on record. */
export function inSession(serving: Serving, id: string, change: (session: Draft) => ReturnType<Work>): Work {
  const session = sessionHere(serving, id);
  readToEnd(serving.db, session);
  return () => changeSession(serving.db, session, change);
}

/** The views of the sessions. */
export const SESSION_VIEWS = {
  sessions: view({ limit: LIMIT }, ({ db, project }, { limit }) => {
    const live = new Set(runningIn(db, project.path));
    return summariesOf(db, project.path, limit).map(({ id, messages, compactions }) => (
      { ...nameSession(db, id), messages, compactions, isRunning: live.has(id) }
    ));
  }),

  session: view({ id: text }, (serving, { id }) => {
    const { db, off } = serving, session = caughtUp(new Draft(db, sessionHere(serving, id)));
    const timeline = timelineOf(session, Date.now()), { compactions, events } = timeline;
    const latest = compactions.findLastIndex(({ block }) => block);
    const until = events.findIndex(({ type, index }) => type === "compaction" && index === latest);
    const before = events.slice(0, Math.max(until, 0)).filter(({ type }) => type === "message").length;
    const texts = timeline.messages.slice(0, before).map(({ text, restored }) => restored ?? text);
    const shares = sharesInBlock(compactions[latest]?.block ?? "", texts);
    return {
      ...timeline,
      ...nameSession(db, session.id),
      off,
      /** The place of the latest compaction with a block, and whether its host carries recent prompts by itself. */
      compared: latest,
      keepsPrompts: Boolean(hostOf(session)?.keptPrompts),
      messages: timeline.messages.map((message, i) => ({
        ...message,
        inBlock: !message.dropped && shares[i] || "",
        isRestorable: (message.dropped || Boolean(message.restored)) && dropsOf(session, message.id).length > 0,
      })),
    };
  }),
};

/** The actions on a session. */
export const SESSION_ACTIONS = {
  keepWords: action(WORDS, (serving, { session, ...words }) =>
    inSession(serving, session, (draft) => {
      if (stands(draft, words.quote)) return "That is an instruction already.";
      steer(draft, [words], "stands", Date.now());
      return `Kept ${cited(words.quote)}.${whenHeard(serving, draft)}`;
    })),

  keep: action({ session: text, text }, (serving, { session, text }) =>
    inSession(serving, session, (draft) => {
      if (stands(draft, text)) return "That is an instruction already.";
      const known = draft.rows(MESSAGES).map(({ id }) => id), { message, quote } = keep(draft, text, Date.now());
      return {
        said: `Kept ${cited(quote)}.${whenHeard(serving, draft)}`,
        ...(!known.includes(message) && { added: message }),
      };
    })),

  drop: action(WORDS, (serving, { session, ...words }) =>
    inSession(serving, session, (draft) => {
      if (!liveText(draft, words.message)) return "That is dropped already.";
      const isLearnt = steer(draft, [words], "dropped", Date.now()).length > 0;
      logChange(serving.home, `the page dropped words of session ${draft.id}`);
      const elsewhere = isLearnt ? " Other sessions still get it as a learning." : "";
      return `Dropped ${cited(words.quote)}.${whenHeard(serving, draft)}${elsewhere}`;
    })),

  /** What was a rule before it was dropped is one again. */
  restore: action(
    { session: text, message: z.number() },
    (serving, { session, message }) =>
      inSession(serving, session, (draft) => {
        const drops = dropsOf(draft, message), before = liveText(draft, message);
        if (drops.length === 0) return "Nothing of that message is dropped.";
        retract(draft, drops, Date.now());
        if (liveText(draft, message) !== before) {
          return `Restored ${cited(drops[0]!.quote)}.${whenHeard(serving, draft)}`;
        }
        throw new Error("its learning has been forgotten or changed; restore that under Learnings first");
      }),
  ),

  handoff: action(
    { session: text, offered: z.boolean() },
    (serving, { session, offered }) =>
      inSession(serving, session, (draft) => {
        const { db, id, about } = draft, now = Date.now();
        const offer = pendingHandoffs(db, about.checkout, now).find((one) => one.session === id);
        if (offered && offer) return "It is on offer already.";
        if (offered) {
          handOff(draft, about.root, now);
          return {
            said: "Handed off. The next session here starts from this one, on any host.",
            spent: (db) => hasHeirSince(db, id, now) && "a session has started from it",
          };
        }
        if (!offer) return "There is no handoff to cancel: it has been used, or has lapsed.";
        clearHandoff(db, id);
        return `The handoff is cancelled.${hasHeirSince(db, id, offer.at) ? " One session has it already." : ""}`;
      }),
  ),
};

function stands(session: Session, words: string): boolean {
  return instructionsIn(standingOf(session)).some(({ quote }) => plainForm(quote) === plainForm(words));
}

function liveText(session: Session, message: number): string | undefined {
  return liveMessages(session).find(({ id }) => id === message)?.text;
}

/** When the agent will hear of a change, as far as that can be promised. */
function whenHeard({ off }: Serving, { about }: Session): string {
  if (off) return " holdfast is off here, so the agent is not told.";
  return about.ended ? "" : " The agent hears at your next prompt.";
}
