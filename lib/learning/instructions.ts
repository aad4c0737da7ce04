import { LIMITS } from "../limits.ts";
import { type Instruction, scopeAt, type Session, standing } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import { wasErased } from "../store/erased.ts";
import { learningById, saveLearning } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";
import { related, remember } from "./remember.ts";
import type { Heard } from "./speech/hear.ts";
import { isAwaitedBy, lifted, liftsForGood } from "./speech/lift.ts";
import { isSwap, supersedes } from "./speech/supersede.ts";
import { mightTeach } from "./worth.ts";

/** How many neighbours a new instruction is compared with, so that a long session doesn't slow its hooks. */
const NEIGHBOURS = 40;

/** Takes in one message of the user's, with what was heard in it. */
export function noteWords(
  db: Database,
  session: Session,
  text: string,
  heard: Heard[],
  place: { position: number; at: number },
): void {
  const isAwaited = heard.length === 0 && standing(session).some((rule) => isAwaitedBy(text, rule.text));
  for (const words of isAwaited ? [{ kind: "lift", text } as const] : heard) noteInstruction(db, session, words, place);
  if (heard.some((words) => isErased(db, words))) return;
  // Redacted from a longer piece than is kept, so that the cut can't leave half of a secret unrecognised.
  const start = clip(redact(text.slice(0, 600)), 300).toWellFormed();
  if (!session.prompts.includes(start)) session.prompts = [...session.prompts.slice(-3), start];
  session.promising ||= heard.length > 0 || mightTeach(start);
}

/**
 * Records what was heard at a place in the transcript. The same words come more than once (from the hook, then from
 * the transcript) and older ones may come late, so the outcome depends on places and not on the order of calls.
 */
export function noteInstruction(
  db: Database,
  session: Session,
  heard: Heard,
  { position, at, spoken = session.spoken }: { position: number; at: number; spoken?: number },
): Instruction | undefined {
  const text = redact(heard.text).toWellFormed();
  const known = session.instructions.find((other) => other.text === text);
  if (known && (known.state === "dropped" || known.position > position)) return known;
  if (isErased(db, heard)) return undefined;

  const state = known?.state === "confirmed" ? "confirmed" : "heard";
  const noted: Instruction = { ...known, text, kind: heard.kind, position, spoken, state, later: [] };
  const others = session.instructions.filter((other) => other !== known);
  const earlier = others.filter((other) => other.position <= position);
  const later = others.slice(earlier.length);
  overrule(db, noted, earlier.slice(-NEIGHBOURS));
  for (const next of later.slice(0, NEIGHBOURS)) overrule(db, next, [noted]);
  session.instructions = bounded([...earlier, noted, ...later]);

  if (heard.lesson && (!known || known.state === "replaced")) {
    const scope = heard.lesson.scope === "global" ? GLOBAL : scopeAt(session, position);
    const draft = { text: heard.lesson.text, scope, kind: "preference", confidence: 0.9, origin: "said" } as const;
    noted.learning = remember(db, { ...draft, session: session.id, quote: text }, at).learning?.id ?? "";
    session.shown.push(noted.learning);
  } else if (!known && heard.kind === "standing" && isSwap(text)) {
    const near = related(db, text, [session.scope, GLOBAL], 4);
    noted.overrules = near.filter((learning) => supersedes(text, learning.text)).map(({ id }) => id);
  }
  return noted;
}

/** Whether the user has erased these words, or the lesson in them. */
export function isErased(db: Database, { text, lesson }: Heard): boolean {
  return [text, lesson?.text].some((words) => words && wasErased(db, redact(words)));
}

function overrule(db: Database, next: Instruction, earlier: Instruction[]): void {
  const open = earlier.filter(({ kind, state }) => kind === "standing" && state !== "replaced" && state !== "dropped");
  if (next.kind === "standing") {
    for (const old of open) if (supersedes(next.text, old.text)) old.state = "replaced";
    return;
  }
  const concerned = lifted(next.text, open.map(({ text }) => text));
  for (const old of open.filter(({ text }) => concerned.includes(text))) {
    old.later = [...old.later.filter((words) => words !== next.text).slice(-2), next.text];
    const learning = old.learning && liftsForGood(next.text) ? learningById(db, old.learning) : undefined;
    if (learning?.state === "active" && !learning.pinned) saveLearning(db, { ...learning, state: "archived" });
  }
}

/** Over the limit, what is no longer in force goes first, then the middle: the first and the latest matter most. */
function bounded(instructions: Instruction[]): Instruction[] {
  if (instructions.length <= LIMITS.instructionsPerSession) return instructions;
  const spent = instructions.findIndex(({ kind, state }) =>
    kind === "lift" || state === "replaced" || state === "dropped"
  );
  return instructions.toSpliced(spent < 0 ? instructions.length >> 1 : spent, 1);
}
