// Tool calls of a Claude Code session that are only put to the hook. Nothing is run.

/** The hook's reply to a shell command, or to a call of another tool. */
export async function attempt(session, input, fields = {}, options?) {
  const tool = typeof input === "string" ? { tool_name: "Bash", tool_input: { command: input } } : input;
  return (await session.box.hook("PreToolUse", { ...session.fields, ...tool, ...fields }, options)).reply;
}

/** The reason that the agent gets for a denial, if the call is denied. */
export async function denial(...call) {
  const { permissionDecision, permissionDecisionReason } = (await attempt(...call))?.hookSpecificOutput ?? {};
  return permissionDecision === "deny" ? permissionDecisionReason : undefined;
}

export const edit = (file_path, old_string = "", new_string = "") => ({
  tool_name: "Edit",
  tool_input: { file_path, old_string, new_string },
});

export const write = (file_path, content = "x") => ({ tool_name: "Write", tool_input: { file_path, content } });

/** Sends a prompt. Returns what the user is shown. */
export async function shownAt(session, prompt) {
  const { reply } = await session.box.hook("UserPromptSubmit", { ...session.fields, prompt });
  session.append({ type: "user", message: { role: "user", content: prompt } });
  return reply?.systemMessage ?? "";
}
