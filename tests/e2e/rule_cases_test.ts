// Model-written rules as people type them, each with guards in the format, calls that break them and look-alikes.
import assert from "node:assert/strict";
import { bash, ClaudeSession, rows } from "../support/claude_session.ts";
import { ROOT, test } from "../support/sandbox.ts";

const CASES = Deno.readTextFileSync(`${ROOT}/tests/fixtures/rule_cases.jsonl`).trim().split("\n").map((line) =>
  JSON.parse(line)
);

async function isStopped(box, project, call, id) {
  const session = new ClaudeSession(box, id).in(project), file_path = `${project}/${call.edit ?? call.write}`;
  if (call.finish) {
    await session.say("Go on");
    for (const [i, { edit, ran, ok }] of call.finish.entries()) {
      const edited = [rows.call(`c${i}`, "Edit", { file_path: `${project}/${edit}` }), rows.result(`c${i}`, "ok")];
      session.append(...edit ? edited : bash(`c${i}`, ran, ok ? "ok" : "Exit code 1", !ok));
    }
    return (await box.hook("Stop", session.fields)).reply?.decision === "block";
  }
  const [tool_name, tool_input] = call.bash
    ? ["Bash", { command: call.bash }]
    : call.edit
    ? ["Edit", { file_path, old_string: call.old, new_string: call.new }]
    : ["Write", { file_path, content: call.content }];
  const { reply } = await box.hook("PreToolUse", { ...session.fields, tool_name, tool_input });
  return reply?.hookSpecificOutput?.permissionDecision === "deny";
}

for (const [kind, cases] of Map.groupBy(CASES.filter(({ guards }) => guards.length > 0), ({ kind }) => kind)) {
  test(`the format stops the breaches of "${kind}" rules, and passes their look-alikes`, async (box) => {
    for (const [n, { files, guards, stop, pass }] of cases.entries()) {
      const cwd = await box.repository(`p${n}`);
      for (const [name, text] of Object.entries(files)) box.write(`${cwd}/${name}`, text);
      const input = guards.map((guard) => JSON.stringify({ type: "guard", ...guard })).join("\n");
      await box.ok(["import", "-"], { cwd, input });
      for (const [i, call] of [...stop, ...pass].entries()) {
        assert.equal(await isStopped(box, cwd, call, `s${n}-${i}`), i < stop.length, JSON.stringify(call));
      }
    }
  });
}
