// The agent saves, corrects and forgets with a line in its reply, which no sandbox or permission stands in the way of.
import type { Host } from "../../hosts/host.ts";
import { LIMITS } from "../../limits.ts";
import { withoutHidden } from "../../session/hidden.ts";
import { linesInOutput } from "../../session/tool_output.ts";
import { guardsOfLearning } from "../../store/guards.ts";
import { PROGRESS } from "../../store/tables.ts";
import { type Learning, learningById, learningsByText, learningsWithTerms } from "../../store/learnings.ts";
import { allOverrides } from "../../store/overrides.ts";
import { GLOBAL } from "../../store/scopes.ts";
import type { Draft, Session } from "../../session/session.ts";
import { hash, plainForm } from "../../text/hash.ts";
import { redact } from "../../text/redact.ts";
import { clip } from "../../text/strings.ts";
import { terms } from "../../text/terms.ts";
import type { AgentLine } from "../../session/effects.ts";
import { forget } from "./states.ts";
import { announce, announceLesson, announceReplaced } from "./notices.ts";
import { remember, supersede } from "./remember.ts";

const MOST_PER_REPLY = 8;

/**
 * Has the closing lines of a reply carried out. `start` is where in the transcript its row starts. Returns a line for the
 * user about each that is left undone.
 */
export function obey(session: Draft, host: Host, closing: AgentLine[], start: number, now: number): string[] {
  const { obeyed, transcript } = session.row(PROGRESS), keyOf = ({ verb, rest }: AgentLine) => hash(`${verb} ${rest}`);
  const fresh = closing.slice(0, MOST_PER_REPLY).filter((line) =>
    !obeyed.includes(keyOf(line)) && !/^<[^>]*>(?: =>.*)?$/.test(line.rest) && line.rest.length <= LIMITS.learningChars
  );
  if (fresh.length === 0) return [];
  const wasInOutput = linesInOutput(host, transcript, start);
  const own = fresh.filter(({ verb, rest }) => !wasInOutput(`holdfast: ${verb} ${rest}`));
  session.patch(PROGRESS, { obeyed: [...obeyed.slice(-30), ...own.map(keyOf)] });
  return own.flatMap((line) => {
    const masked = withoutHidden(session, line.rest), shown = clip(redact(masked), 80);
    if (masked !== line.rest) {
      return `holdfast: the agent's line to ${line.verb} "${shown}" was left undone, as it seems to have words that ` +
        "you hid or erased";
    }
    session.also({ kind: "agentLine", line, at: now });
    return [];
  });
}

/** Carries out one such line. Returns a line for the user if it failed. */
export function carryOut(session: Session, { verb, rest }: AgentLine, now: number): string[] | undefined {
  const [words = "", ...others] = verb === "replace" ? rest.split(/ *(?:=>|→) */) : [rest];
  const text = verb === "remember" ? rest : others.join(" => ");
  const found = verb === "remember" ? [] : meantBy(session, words.replace(/^["“<]|["”>]$/g, ""));
  const old = found.length === 1 ? found[0] : undefined;
  if (old?.pinned) return void announce(session, "refused", old, "agent");
  if (old && (verb === "forget" || text) && guardsOfLearning(session.db, old.id).length > 0) {
    return void announce(session, "proposed", old, "agent", redact(text));
  }
  if (verb === "forget" && old) {
    forget(session.db, old);
    return void announce(session, old.scope === GLOBAL ? "forgot everywhere" : "forgot", old, "agent");
  }
  if (text) save(session, text, old, now);
  if (verb === "remember" || (old && text)) return undefined;
  const which = found.length > 1
    ? `could be any of ${found.slice(0, 5).map(({ id }) => id).join(", ")}`
    : "was not found";
  const named = `the learning that the agent wanted to ${verb}, "${clip(words, 60)}"`;
  return [`holdfast: ${named}, ${which}; \`holdfast list\` shows them all`];
}

function save(session: Session, text: string, old: Learning | undefined, now: number): void {
  const { db, id, about } = session;
  const kept = old && { kind: old.kind, paths: old.paths, when: old.when };
  // The new words were said in this project, so a global learning gives way to them only here.
  const where = { scope: about.scope, session: id, checkout: about.checkout };
  const result = remember(db, { text, kind: "preference", ...kept, origin: "agent", ...where }, now);
  if (result.outcome === "refused") return result.because && announce(session, "refused", result.because, "agent");
  announceLesson(session, result, "agent");
  if (!old || old.id === result.learning.id || result.replaced.some((one) => one.id === old.id)) return;
  supersede(db, old, result.learning);
  announceReplaced(session, old, result.learning, "agent");
}

/** The active learnings here that some words name: by id, by their whole text, by a part of it, or by all the terms. */
function meantBy({ db, about }: Session, words: string): Learning[] {
  const scopes = [about.scope, GLOBAL];
  const exact = [learningById(db, words) ?? [], learningsByText(db, words)].flat()
    .filter(({ scope, state }) => state === "active" && scopes.includes(scope));
  if (exact.length > 0) return exact;
  const overridden = allOverrides(db, scopes);
  const holding = learningsWithTerms(db, scopes, [...new Set(terms(words))].slice(0, 40))
    .filter(({ id, scope }) => scope !== GLOBAL || !overridden.has(id));
  const literal = holding.filter(({ text }) => plainForm(text).includes(plainForm(words)));
  return literal.length > 0 ? literal : holding;
}
