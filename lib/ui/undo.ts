// Undo puts back the very rows that an action changed, and retracts its verdicts. If it can't, it is not offered.
import { supersedes } from "../language/supersede.ts";
import { changeSession } from "../rules/apply.ts";
import { heard } from "../rules/hear.ts";
import { retract, unkeep } from "../rules/steer.ts";
import { latestMessages } from "../session/messages.ts";
import type { Database } from "../store/database.ts";
import { erasedSince } from "../store/erased.ts";
import { givenUnawares } from "../store/injections.ts";
import { areLatest, type Change, journalled, revert } from "../store/journal.ts";
import { lastWritten } from "../store/learnings.ts";
import { wasClosedSince } from "../store/pauses.ts";
import { addRevision, dropRevisions, lastRevision } from "../store/revisions.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { dropCarriedBlocks, hasHeirSince, isShownAnywhere } from "../store/sessions.ts";
import { rulesStoppingSince } from "../store/stops.ts";
import { CONTEXTS, STANDING, VERDICTS } from "../store/tables.ts";
import type { Done } from "./endpoint.ts";

/** Says why what an action did has had an effect that Undo can't take back, if it has. */
type Spent = (db: Database) => string | false;

/** What some work has done. */
interface Outcome {
  /** A sentence for the user, and one more that can be known only once the change is stored. */
  said: string;
  afterwards?: () => Promise<string>;
  spent?: Spent;
  /** The id of a message that it put on record. */
  added?: number;
}

/** Makes a change, and returns what it did, or only the sentence. */
export type Work = () => string | Outcome;

/** All that is needed to take one action back. */
interface Performed extends Outcome {
  at: number;
  rows: Change[];
  /** The verdicts that it gave in the user's name. */
  verdicts: Change[];
  /** The numbers of the last revision before it and after it. */
  revisions: [number, number];
}

/** Each open tab offers to undo its last action. */
const MOST_KEPT = 10;
/** How many of the latest learnings are compared with those that Undo would bring back. */
const MOST_COMPARED = 10;

/** The latest actions, for as long as the server runs. */
export class Undoing {
  #performed = new Map<string, Performed>();

  /** Does some work, all or nothing. Work that changes nothing in the store gets no Undo. */
  async perform(db: Database, work: Work): Promise<Done> {
    const [{ afterwards, ...more }, changes] = journalled(db, () => {
      const [at, from] = [Date.now(), lastRevision(db)], result = work();
      const revisions: Performed["revisions"] = [from, lastRevision(db)];
      const outcome: Outcome = typeof result === "string" ? { said: result } : result;
      return { at, revisions, ...outcome };
    });
    const said = more.said + (await afterwards?.() ?? "");
    const rows = changes.filter(({ table }) => table !== VERDICTS.name);
    const verdicts = changes.filter(({ before, after }) => !before && after?.judge === "command");
    if (rows.length + verdicts.length === 0) return { said };
    const undo = crypto.randomUUID();
    this.#performed = new Map([...this.#performed, [undo, { ...more, rows, verdicts }] as const].slice(-MOST_KEPT));
    return { said, undo };
  }

  /** Why an action can no longer be undone; empty if it can. */
  obstacle(db: Database, token: string): string {
    const performed = this.#performed.get(token);
    if (!performed) return "it has been undone already, or is too long ago";
    const { at, rows, verdicts, spent, added } = performed;
    const used = spent?.(db);
    if (used) return used;
    if (erasedSince(db, at) || wasClosedSince(db, at)) return "something has been erased since";
    if (!areLatest(db, [...rows, ...verdicts])) return "it has been changed again since";
    if (hasSpread(db, performed)) return "an agent has been given it";
    if (isContradicted(db, performed)) return "a later rule says otherwise";
    for (const [id, given] of bySession(verdicts)) {
      const session = heard(db, id);
      if (hasHeirSince(db, id, at)) return "a session has started from that one";
      if (session.row(STANDING).command > Math.max(...given)) return "its session has been changed again since";
      if (!added) continue;
      if (session.rows(CONTEXTS).some(({ verdict }) => verdict >= given[0]!)) {
        return "the agent has been told of it; drop it instead";
      }
      if (latestMessages(session).at(-1)?.id !== added) return "its session has gone on since; drop it instead";
    }
    return "";
  }

  /** Takes an action back, or throws. Returns the first sentence that the user was told about that action. */
  undo(db: Database, token: string): string {
    db.transaction(() => {
      const obstacle = this.obstacle(db, token);
      if (obstacle) throw new Error(`That can't be undone: ${obstacle}.`);
      const { rows, verdicts, revisions, added } = this.#performed.get(token)!;
      revert(db, rows);
      const dropped = dropRevisions(db, ...revisions);
      for (const change of rows) if (change.table === "learnings") unrevise(db, change, dropped);
      for (const [id, given] of bySession(verdicts)) {
        changeSession(db, id, (session) => {
          if (!added) return retract(session, given.map((one) => session.row(VERDICTS, one)), Date.now());
          unkeep(session, added);
        });
      }
      dropCarriedBlocks(db);
    });
    const { said } = this.#performed.get(token)!;
    this.#performed.delete(token);
    return /^[^“.]*(?:“[^]*?”[^.]*)?\./.exec(said)?.[0] ?? said;
  }
}

/** Whether an agent has a learning as an action left it, and wouldn't be told that this was undone. */
function hasSpread(db: Database, { at, rows, revisions: [lastKnown] }: Performed): boolean {
  const changes = rows.filter(({ table }) => table === "learnings"), given = givenUnawares(db, at, lastKnown);
  const stopping = rulesStoppingSince(db, at);
  return changes.some((change) => {
    const id = String(change.key[0]);
    return given.has(id) || !change.before && isShownAnywhere(db, id) || stopping.has(id) && altersText(change);
  });
}

/** Whether a learning that would come back is at odds with one that has been given since. */
function isContradicted(db: Database, { at, rows }: Performed): boolean {
  const changes = rows.filter(({ table }) => table === "learnings"), own = new Set(changes.map(({ key }) => key[0]));
  const later = lastWritten(db, MOST_COMPARED).filter(({ id, updated }) => updated >= at && !own.has(id));
  return changes.filter(altersText).some(({ before }) =>
    textOf(before) &&
    later.some(({ scope, text }) =>
      [scope, GLOBAL].includes(before!.scope as Scope) && supersedes(text, textOf(before))
    )
  );
}

/** The text of a learning's row if it is in force, or else nothing. */
function textOf(row: Change["before"]): string {
  return row?.state === "active" ? String(row.text) : "";
}

/** Whether a change to a learning puts other words in force, or none. */
function altersText({ before, after }: Change): boolean {
  return textOf(before) !== textOf(after);
}

/** A conversation that has heard of a learning's change hears of its undoing. To the others, neither has happened. */
function unrevise(db: Database, change: Change, dropped: Map<string, number>): void {
  const learning = String(change.key[0]), undoes = dropped.get(learning) ?? 0;
  // A deleted learning gets no revision, because erasing finds revisions only through their learning.
  if (change.before && altersText(change)) addRevision(db, { learning, was: textOf(change.after), undoes });
}

/** The ids of some verdicts, by their session. */
function bySession(verdicts: Change[]): [string, number[]][] {
  return [...Map.groupBy(verdicts, ({ key }) => String(key[0]))]
    .map(([session, own]) => [session, own.map(({ key }) => Number(key[1]))]);
}
