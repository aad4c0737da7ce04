// @ts-nocheck: the benchmarks use this too, and tests have no types.
import { bash, rows } from "./claude_session.ts";

/** Whether a call of a rule case is stopped in a session, or with `finish` the end of its turn. */
export async function isStopped(session, project, call) {
  const { box } = session, file_path = `${project}/${call.edit ?? call.write}`;
  if (call.finish) {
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
