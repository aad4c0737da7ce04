// Hosts, apps and other agents all write in the user's role. Where a row doesn't say whose it is, its shape has to.

/** Elements that are attached anywhere in a message. */
const ATTACHED = ["system-reminder", "hook_context", "session_context", "ide_selection", "ide_opened_file", "holdfast"];

/**
 * A wrapper's name has several words, and says that it describes the session or comes from a program. People write
 * tags too, such as `<output_format>` and `<task-list>`, so a word that either might use is not enough.
 */
const WRAPPER = new RegExp(
  [
    "[-_](?:context|reminder|notification|metadata|snapshot|info|aborted)$|(?:session|agent)[-_]message$",
    "^(?:ide|editor|environment|env|workspace|session|hook|bash|(?:local-)?command|user_shell|subagent|teammate|peer)[-_]",
    "^(?:system|developer)[-_](?:instructions?|notes?|message|prompt)$",
    "^(?:user|app|agent|skills?)[-_]instructions$",
    "^(?:additional|attached|current)[-_](?:data|files?|folders?|date|time|datetime)$",
  ].join("|"),
);

/** Openings of whole messages that a host writes. */
const GENERATED =
  /^(?:\$holdfast\b|\[Request interrupted|This session is being continued from|Caveat: The messages below|\w+ hook (?:feedback:|blocking error)|System: Please continue|Tool loaded\.$|Continue from where you left off\.$|# AGENTS\.md instructions|Another \w+ session sent a message|Base directory for this skill|<(?:channel|skill)[ >])/;

/** Openings of a report from a task or another agent. What follows its element is the host's too. */
const REPORT = /^(?:<[\w-]*(?:notification|(?:teammate|session|agent|peer)[-_]message)[ >]|\{"task_id":)/;

/** Slash commands that are about the host, or about us, and never about the work. */
const HOUSEKEEPING =
  /^\/(?:(?:compact|compress)$|(?:clear|new|exit|quit|model|effort|resume|rewind|rename|config|mcp|plugin|export|add-dir|holdfast(?::\S*)?)(?:\s|$))/;

const IDE_REQUEST = /^## My request(?: for \w+)?:/m;

/** What the user typed of a message in their role; empty if nothing. */
export function ownWords(message: string): string {
  let text = message.trim();
  if (text.startsWith("# ") && /^# (?:Context from my IDE|Files mentioned by the user)/.test(text)) {
    text = text.split(IDE_REQUEST).slice(1).at(-1)?.trim() ?? "";
  }
  if (text.includes("</")) text = ATTACHED.reduce(without, text).trim();
  if (REPORT.test(text)) return "";
  if (text.includes("</")) text = unwrapped(text);
  return GENERATED.test(text) || (text[0] === "/" && HOUSEKEEPING.test(text)) ? "" : text;
}

/** Without the wrappers before and after it. Markup in between, or of any other name, is the user's. */
function unwrapped(message: string): string {
  let text = message;
  for (let round = 0; round < 20; round++) {
    const first = /^<([\w-]{1,60})(?: [^>]{0,500})?>/.exec(text);
    const close = first ? text.indexOf(`</${first[1]}>`) : -1;
    const last = /<\/([\w-]{1,60})>$/.exec(text.slice(-70))?.[1] ?? "";
    const open = text.lastIndexOf(`\n<${last}`);
    if (first && close > 0 && /^user[-_](?:query|request|message|prompt|input)$/.test(first[1]!)) {
      return text.slice(first[0].length, close).trim();
    }
    const rest = first && close > 0 && WRAPPER.test(first[1]!) ? text.slice(close + first[1]!.length + 3) : undefined;
    // A sentence that goes on from the element is about it.
    if (rest !== undefined && !/^ \p{Ll}/u.test(rest)) text = rest.trim();
    // After a colon, the user is showing it.
    else if (open > 0 && WRAPPER.test(last) && !text.slice(0, open).trimEnd().endsWith(":")) {
      text = text.slice(0, open).trim();
    } else break;
  }
  return text;
}

function without(text: string, tag: string): string {
  let kept = "";
  for (let from = 0;;) {
    const start = text.indexOf(`<${tag}>`, from);
    const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
    if (end < 0) return kept + text.slice(from);
    kept += text.slice(from, start);
    from = end + tag.length + 3;
  }
}
