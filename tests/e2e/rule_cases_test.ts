// Model-written rules as people type them, each with guards in the format, calls that break them and look-alikes.
import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { isStopped } from "../support/rule_cases.ts";
import { ROOT, test } from "../support/sandbox.ts";

const CASES = Deno.readTextFileSync(`${ROOT}/tests/fixtures/rule_cases.jsonl`).trim().split("\n").map((line) =>
  JSON.parse(line)
);

for (const [kind, cases] of Map.groupBy(CASES.filter(({ guards }) => guards.length > 0), ({ kind }) => kind)) {
  test(`the format stops the breaches of "${kind}" rules, and passes their look-alikes`, async (box) => {
    for (const [n, { files, guards, stop, pass }] of cases.entries()) {
      const cwd = await box.repository(`p${n}`);
      for (const [name, text] of Object.entries(files)) box.write(`${cwd}/${name}`, text);
      const input = guards.map((guard) => JSON.stringify({ type: "guard", ...guard })).join("\n");
      await box.ok(["import", "-"], { cwd, input });
      for (const [i, call] of [...stop, ...pass].entries()) {
        const session = new ClaudeSession(box, `s${n}-${i}`).in(cwd);
        if (call.finish) await session.say("Go on");
        assert.equal(await isStopped(session, cwd, call), i < stop.length, JSON.stringify(call));
      }
    }
  });
}
