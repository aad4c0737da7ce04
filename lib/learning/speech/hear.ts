/** How the words reached the agent: an ordinary prompt, typed mid-turn, or the reason for rejecting a tool call. */
export type Channel = "prompt" | "aside" | "rejection";

/** Words of the user that should outlast a compaction. */
export interface Heard {
  /** A verbatim substring of the message, at most 500 characters. */
  text: string;
  /** A lift permits something, or withdraws an earlier instruction. */
  kind: "standing" | "lift";
  /** Present only when the words are clearly meant for later sessions too. */
  lesson?: { text: string; scope: "project" | "global" };
}

/** Finds the standing instructions in a user's message, in order. */
export function hear(message: string, _channel: Channel): Heard[] {
  const heard: Heard[] = [];
  for (const sentence of message.slice(0, 4000).split(/(?<=[.!?])\s+|\n/)) {
    const text = sentence.trim();
    if (text.length > 500) continue;
    const rule = /^remember: *(.+)/i.exec(text)?.[1];
    if (rule) heard.push({ text, kind: "standing", lesson: { text: rule, scope: "project" } });
    else if (/you can .* now|forget what/i.test(text)) heard.push({ text, kind: "lift" });
    else if (/never|always|don't|do not|before you|alone|from now on|^use /i.test(text)) {
      heard.push({ text, kind: "standing" });
    }
  }
  return heard.slice(0, 12);
}
