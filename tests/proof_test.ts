import assert from "node:assert/strict";
import * as fc from "fast-check";
import { PROPOSAL, prove } from "../lib/background/proposals.ts";
import { stopsExample } from "../lib/guard/proof.ts";
import { Session } from "../lib/session/session.ts";
import { openDatabase } from "../lib/store/database.ts";
import { locate } from "../lib/system/project.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

const mostly = (...likely) =>
  fc.oneof({ arbitrary: fc.constantFrom(...likely), weight: 6 }, { arbitrary: awkwardText, weight: 1 });
const commands = fc.array(mostly("git push", "git", "*", "make|just test", "ls"), { minLength: 1, maxLength: 2 });
const pattern = mostly("x", ".*", "(", "^$", "push");
const example = mostly(
  "git push",
  "ls",
  "make test",
  "edit a.ts: x",
  "create b.md",
  "delete a.ts",
  "finish after make test",
);
const proposals = fc.oneof(
  fc.record({ command: commands, with: pattern, except: commands, first: commands, stop: example, pass: example }, {
    requiredKeys: ["command", "stop", "pass"],
  }),
  fc.record({ path: mostly("**", "*.ts", "../a"), adds: pattern, new: fc.boolean(), stop: example, pass: example }, {
    requiredKeys: ["path", "stop", "pass"],
  }),
  fc.jsonValue(),
);

Deno.test(
  "property: whatever a model proposes is refused with a reason, or stops its example and lets the agent look around",
  inScratch(async (folder) => {
    using db = openDatabase(`${folder}/data`, "write");
    const trial = { session: new Session(db, ""), place: locate(folder), start: folder, home: folder };
    let proven = 0;
    await forAll(proposals, async (given) => {
      const grounds = { words: "a rule", known: [], trial, unopposed: [], objection: () => undefined };
      const { guards, refusals } = await prove([PROPOSAL.parse(given)], grounds);
      assert.equal(guards.length + refusals.length, 1);
      for (const { check, examples } of guards) {
        proven++;
        const stops = await Promise.all(
          [examples.stop, examples.pass, "ls", "git status"].map((call) => stopsExample([check], call, trial)),
        );
        assert.deepEqual(stops, [true, false, false, false]);
      }
    });
    assert.ok(proven > 0);
  }),
);
