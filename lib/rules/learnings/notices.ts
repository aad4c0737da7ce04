// No learning is saved, changed or removed behind the user's back.
import { enforcement } from "../../shell/check.ts";
import { checksOfLearning } from "../../store/guards.ts";
import type { Learning } from "../../store/learnings.ts";
import { addNotice, type Notice, takeNotices } from "../../store/notices.ts";
import { GLOBAL } from "../../store/scopes.ts";
import type { Session } from "../../session/session.ts";
import { clip, count, oneLine } from "../../text/strings.ts";
import type { Remembered } from "./remember.ts";

const MOST_LINES = 12;

const AUTHORS: Record<Notice["author"], string> = {
  said: "",
  agent: " for the agent",
  distiller: " in the background",
  curator: " in the background",
};

const VERBS: Record<Notice["verb"], (id: string, how: string, text: string, proposal: string) => string> = {
  saved: (id, how, text) => `saved ${id}${how}: ${text}`,
  replaced: (id, how, text) => `replaced ${id}${how}, which said: ${text}`,
  overrode: (id, how, text) => `replaced ${id}${how}, in this project only; in others it still says: ${text}`,
  forgot: (id, how, text) => `forgot ${id}${how} (undo: holdfast restore ${id}): ${text}`,
  "forgot everywhere": (id, how, text) =>
    `forgot ${id}${how}, in every project (undo: holdfast restore ${id}): ${text}`,
  guarded: (id, _, text) => `had the model read ${id}: ${text}`,
  unguarded: (id, _, text) => `dropped a guard of ${id} that its words or its file don't bear out: ${text}`,
  contradicts: (id, _, text) =>
    `found that ${id} contradicts another learning (\`holdfast status\` shows both): ${text}`,
  withdrew: (id, _, text) => `archived ${id}, as its message was withdrawn: ${text}`,
  refused: (id, how, text) => `left ${id} as it is${how}; only you can change it: ${text}`,
  proposed: (id, _, text, proposal) =>
    `kept ${id}, a rule of yours that stops calls: ${text}\n` +
    (proposal
      ? `The agent proposes "${proposal}" in its place; \`holdfast edit ${id}\` changes it.`
      : `The agent proposes to forget it; \`holdfast forget ${id}\` does that.`),
};

/** Keeps a line about a learning for the next hook in this project that can show one. */
export function announce(
  session: Session,
  verb: Notice["verb"],
  { id }: Learning,
  author: Notice["author"],
  proposal = "",
): void {
  addNotice(session.db, {
    session: session.id,
    scope: session.about.scope,
    learning: id,
    verb,
    author,
    at: Date.now(),
    proposal,
  });
}

/** Announces what a lesson added and what it replaced. */
export function announceLesson(session: Session, result: Remembered, author: Notice["author"]): void {
  if (result.outcome === "refused") return;
  if (result.outcome === "added" || author === "said") announce(session, "saved", result.learning, author);
  for (const old of result.replaced) announceReplaced(session, old, result.learning, author);
}

/** Announces that one learning has given way to another. */
export function announceReplaced(session: Session, old: Learning, next: Learning, author: Notice["author"]): void {
  announce(session, old.scope === GLOBAL && next.scope !== GLOBAL ? "overrode" : "replaced", old, author);
}

/** The lines that the user has yet to see in this session's project, which then count as seen. */
export function takeLines({ db, about }: Session, areGuardsOn: boolean): string[] {
  const notices = takeNotices(db, [about.scope, GLOBAL]);
  const lines = notices.slice(0, MOST_LINES).map(({ learning, verb, author, text, proposal = "" }) =>
    `holdfast ${VERBS[verb](learning, AUTHORS[author], clip(oneLine(text), 100), clip(proposal, 300))}` +
    (["saved", "guarded", "unguarded"].includes(verb) && author !== "agent"
      ? ` [${enforcement(areGuardsOn ? checksOfLearning(db, learning) : [])}]`
      : "")
  );
  const rest = notices.slice(MOST_LINES).map(({ verb, learning }) => `${verb} ${learning}`);
  return rest.length > 0
    ? [...lines, `holdfast made ${count(rest.length, "more change")}: ${clip(rest.join(", "), 1_500)}`]
    : lines;
}
