/** Our own elements, and those that hosts put around hook output or give a meaning of their own. */
const FRAME_TAG = /^\/?(?:holdfast|system-reminder|hook_context|state_snapshot|local-command-|persisted-output)/;

/** Makes text inert: hidden characters go, and anything that reads as a frame tag loses its bracket. */
export function asData(text: string): string {
  if (!/[^\n -;=-~]/.test(text)) return text;
  const shown = /[^\n\t -~]/.test(text) ? visible(text) : text;
  // Each bracket is judged by the text up to the next one, so that no part of the text is read twice.
  return shown.replace(/[<＜﹤]([^<＜﹤]*)/g, (all, following: string) => {
    const plain = following.normalize("NFKD").toLowerCase().replace(/[^!-~]/g, "");
    return FRAME_TAG.test(plain) ? `&lt;${following}` : all;
  });
}

// Spelled as ranges because a Unicode property class takes longer to compile than the rest of framing takes to run.
const HIDDEN =
  // deno-lint-ignore no-control-regex
  /[\0-\x08\v-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb]|[\udb40-\udb43][\udc00-\udfff]|(?<![^\0-\x7f\u200c\u200d])[\u200c\u200d\ufe00-\ufe0e]/g;

/** Joiners stay after non-ASCII text, where emoji and several scripts need them. */
function visible(text: string): string {
  return text.toWellFormed().replace(HIDDEN, "");
}

/** Whether a text is one of our blocks. */
export function isBlock(text: string): boolean {
  return text.trimStart().startsWith("<holdfast>");
}

/** Words as one item of a block. Its later lines are indented, so that none can pass for an item. */
export function quoted(text: string): string {
  return `"${asData(text).replace(/\n(?=.)/g, "\n  ")}"`;
}
