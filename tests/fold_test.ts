import assert from "node:assert/strict";
import * as fc from "fast-check";
import { guardsInForce } from "../lib/guard/in_force.ts";
import { changeSession } from "../lib/rules/apply.ts";
import { hear, heard } from "../lib/rules/hear.ts";
import { instructionsIn, liveMessages, standingOf } from "../lib/rules/standing.ts";
import { dropsOf, retract, steer } from "../lib/rules/steer.ts";
import { append, refold } from "../lib/session/messages.ts";
import { openDatabase } from "../lib/store/database.ts";
import { MESSAGES, STANDING, VERDICTS } from "../lib/store/tables.ts";
import { forAll } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

const TEXTS = [
  "Don't push.",
  "From now on, don't push. Leave migrations/ alone.",
  "ok, push it",
  "You can push now.",
  "From now on use npm.",
  "Use pnpm, not npm.",
  "scratch that",
  "Fix the parser",
];
const said = fc.record({ text: fc.constantFrom(...TEXTS), channel: fc.constantFrom("prompt", "aside") });
const commanded = fc.record({ act: fc.constantFrom("stands", "dropped", "history"), which: fc.nat() });

/** Stores each step by itself, as hooks and commands do, and undoes it all after `look`. */
function played(db, steps, look) {
  db.begin();
  try {
    for (const { act, which, ...message } of [{ text: "Hello", channel: "prompt" }, ...steps]) {
      changeSession(db, "s", (session) => {
        const all = session.rows(MESSAGES), chosen = all[which % all.length];
        if (act) steer(session, [{ message: chosen.id, quote: chosen.text }], act, 0);
        else append(session, message);
      });
    }
    look(heard(db, "s"));
  } finally {
    db.rollBack();
  }
}

Deno.test(
  "property: what stands is the same whether each message adds to it or it is folded from the start",
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    await forAll(
      fc.array(fc.oneof(said, said, commanded), { maxLength: 40, size: "max" }),
      (steps) =>
        played(db, steps, (session) => {
          const stored = session.row(STANDING), verdicts = session.rows(VERDICTS).length;
          refold(session);
          hear(session);
          assert.deepEqual([session.row(STANDING), session.rows(VERDICTS).length], [stored, verdicts]);
        }),
    );
  }),
);

Deno.test(
  "property: a dropped message gives no guard, instruction or words, and undoing the drop brings its guards back",
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    await forAll(
      fc.array(said),
      fc.array(said),
      (before, after) =>
        played(
          db,
          [...before, { text: "Never run `zig up`.", channel: "prompt" }, { text: "Go on" }, ...after],
          (session) => {
            const isGuarded = () =>
              guardsInForce({ session, scope: "p1", now: 0 }).some(({ quote }) => quote.includes("zig"));
            const words = [{ message: before.length + 2, quote: "Never run `zig up`." }];
            steer(session, words, "stands", 0);
            steer(session, words, "dropped", 0);
            const left = JSON.stringify([liveMessages(session), instructionsIn(standingOf(session))]);
            assert.deepEqual([isGuarded(), left.includes("zig")], [false, false]);
            retract(session, dropsOf(session, words[0].message), 0);
            assert.ok(isGuarded());
          },
        ),
    );
  }),
);

Deno.test(
  "property: a verdict of the user's that is retracted, however much later, leaves what stands as if never given",
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    const outcome = (steps, last = () => {}) => {
      let found;
      played(db, steps, (session) => {
        last(session);
        const { rules, dropped, permits } = session.row(STANDING);
        found = { rules, dropped, permits };
      });
      return found;
    };
    const retractLast = (session) =>
      retract(session, [session.rows(VERDICTS).findLast(({ judge }) => judge === "command")], 0);
    await forAll(
      fc.array(fc.oneof(said, said, commanded)),
      commanded,
      fc.array(fc.record({ text: fc.constantFrom("Fix the parser", "Go on"), channel: fc.constant("prompt") })),
      (before, given, after) =>
        assert.deepEqual(outcome([...before, given, ...after], retractLast), outcome([...before, ...after])),
    );
  }),
);

Deno.test(
  'property: a message and "scratch that" leave the guards and instructions as they were',
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    const outcome = (steps) => {
      let found;
      played(db, [...steps, { text: "Go on" }], (session) => {
        const guards = guardsInForce({ session, scope: "p1", now: 0 }).map(({ check, quote }) => [check, quote]);
        found = [guards, instructionsIn(standingOf(session)).map(({ quote }) => quote)];
      });
      return found;
    };
    await forAll(
      fc.array(fc.oneof(said, said, commanded)),
      said.filter(({ text }) => text !== "scratch that"),
      (steps, last) => assert.deepEqual(outcome([...steps, last, { text: "scratch that" }]), outcome(steps)),
    );
  }),
);
