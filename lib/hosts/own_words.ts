// Hosts, apps and other agents all write in the user's role. Where a row doesn't say whose it is, only a wrapper that
// one of them is known to add is taken out. People write tags too, so nothing is guessed from how a tag is named.

/** Elements that are attached anywhere in a message. */
const ATTACHED = ["system-reminder", "hook_context", "session_context", "ide_selection", "ide_opened_file", "holdfast"];

/** Elements that come before or after the user's words, or in place of them. */
const WRAPPERS = new Set([
  // Claude Code
  ...["command-name", "command-message", "command-args", "local-command-stdout", "local-command-stderr"],
  ...["local-command-caveat", "bash-input", "bash-stdout", "bash-stderr", "ide_diagnostics", "user-prompt-submit-hook"],
  // Codex
  ...["environment_context", "user_shell_command", "turn_aborted", "skills_instructions"],
  ...["recommended_plugins", "context_window_reminder"],
  // Gemini CLI, Copilot CLI and Conductor
  ...["state_snapshot", "system_notification", "system_instruction"],
]);

/** Openings of whole messages that a host writes. */
const GENERATED =
  /^(?:\$holdfast\b|\[Request interrupted|This session is being continued from|Caveat: The messages below|\w+ hook (?:feedback:|blocking error)|System: Please continue|Tool loaded\.$|Continue from where you left off\.$|# AGENTS\.md instructions|Another \w+ session sent a message|Base directory for this skill|<channel source="|<skill>\s*<name>|<scheduled-task name="|\{"task_id":)/;

/** Elements that open a message from a task, a timer or another agent. What follows them is the host's too. */
const REPORTS = new Set([
  ...["task-notification", "scheduled-task", "cross-session-message", "teammate-message", "agent-message"],
  "subagent_notification",
]);

/** Slash commands that are about the host, or about us, and never about the work. */
const HOUSEKEEPING =
  /^\/(?:(?:compact|compress)$|(?:clear|new|exit|quit|model|effort|resume|rewind|rename|config|mcp|plugin|export|add-dir|holdfast(?::\S*)?)(?:\s|$))/;

const IDE_REQUEST = /^## My request(?: for \w+)?:/m;

/** Some hosts give a send-back's reason as a prompt with no sign of whose it is, so there it goes under this line. */
export const FEEDBACK = "Stop hook feedback:\n";

/** Whether a message is our own send-back. A host may have joined other hooks' reasons to it. */
export function isSendBack(message: string): boolean {
  return `\n${message}`.includes(`\n${FEEDBACK}holdfast: `);
}

/** The rest of the line after our own command, which may be empty, if a message is that command. */
export function steeringIn(message: string): string | undefined {
  return /^\s*[/$]holdfast(?::|[ \t]+|(?!\S))(.*)/.exec(message)?.[1]?.trim();
}

/** Whether the user typed a message in their role, be it only our own command. */
export function isTyped(message: string): boolean {
  return !isSendBack(message) && (ownWords(message) !== "" || steeringIn(message) !== undefined);
}

/** What the user typed of a message in their role; empty if nothing. */
export function ownWords(message: string): string {
  let text = message.trim();
  if (/^# (?:Context from my IDE setup|Files mentioned by the user):/.test(text)) {
    text = text.split(IDE_REQUEST).slice(1).at(-1)?.trim() ?? "";
  }
  if (text.includes("</")) text = unwrapped(ATTACHED.reduce(without, text).trim());
  return GENERATED.test(text) || (text[0] === "/" && HOUSEKEEPING.test(text)) ? "" : text;
}

/** Without the wrappers before and after it. Markup in between, or of any other name, is the user's. */
function unwrapped(message: string): string {
  let text = message;
  for (let round = 0; round < 20; round++) {
    const first = /^<([\w-]{1,60})(?: [^>]{0,500})?>/.exec(text)?.[1] ?? "";
    const close = first ? text.indexOf(`</${first}>`) : -1;
    const rest = text.slice(close + first.length + 3);
    const last = /<\/([\w-]{1,60})>$/.exec(text.slice(-70))?.[1] ?? "";
    const open = text.lastIndexOf(`\n<${last}`);
    // A sentence that goes on from the element is about it.
    const opens = close > 0 && !/^ \p{Ll}/u.test(rest);
    if (opens && REPORTS.has(first)) return "";
    if (opens && WRAPPERS.has(first)) text = rest.trim();
    // After a colon, the user is showing it.
    else if (open > 0 && WRAPPERS.has(last) && !text.slice(0, open).trimEnd().endsWith(":")) {
      text = text.slice(0, open).trim();
    } else break;
  }
  return text;
}

/** Without the elements of a name. One that the user shows, in backticks or inside a sentence, stays. */
function without(text: string, tag: string): string {
  const lastTick = text.lastIndexOf("`");
  let kept = "";
  for (let from = 0, ticks = 0;;) {
    const start = text.indexOf(`<${tag}>`, from);
    if (start < 0) return kept + text.slice(from);
    const before = text.slice(from, start);
    ticks += before.split("`").length - 1;
    // A host puts its element on a line of its own, and the user's stray backtick may come before that.
    const isShown = ticks % 2 === 1 && lastTick > start && (text[start - 1] !== "\n" || before.includes("```"));
    const close = text.indexOf(`</${tag}>`, start), end = close + tag.length + 3;
    if (close < 0) return kept + text.slice(from);
    const isInSentence = text[start - 1] === " " && /^[ ,.?]*[\p{L}?]/u.test(text.slice(end, end + 4));
    kept += isShown || isInSentence ? text.slice(from, end) : before;
    if (isShown) ticks += text.slice(start, end).split("`").length - 1;
    from = end;
  }
}
