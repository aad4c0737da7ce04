// A short reply means nothing without what it answers.
import { piecesOf } from "./prose.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";

const SHORT_REPLY_CHARS = 140;
const ASKED_CHARS = 220;
const KEPT_CHARS = 2_000;

/** A yes, a no or a choice. */
const ANSWER =
  /^\W*(?:y(?:es|ep|eah)?|no(?:pe)?|ok(?:ay)?|sure|both|neither|all|go|ja|nein|s[ií]|oui|non|да|нет|[a-e]|\d{1,2})(?![\w'])|^[好是不对行]|^(?:はい|いいえ)/i;
/** Words that point back at what the agent said. */
const POINTS_BACK =
  /^\W*(?:\w+,? )?that\b|\b(?:that|those)(?: (?:one|way|again))?(?:[,.;!?]|$)|\b(?:option|the (?:first|second|third|last|latter|former))\b|\b(?:do|fix|try|use|apply|skip) (?:it|this|that|them|these|those)\b|^\W*no\b/i;

/** The end of a reply of the agent's, fit to store until the user answers. */
export function keptOf(reply: string): string {
  return redact(reply.slice(-2 * KEPT_CHARS)).slice(-KEPT_CHARS).toWellFormed();
}

/** What a message answers in the agent's last reply: its question, with the option chosen. Empty if it stands alone. */
export function askedBy(message: string, reply: string): string {
  if (!reply || message.length > SHORT_REPLY_CHARS || message.startsWith("/")) return "";
  const kept = keptOf(reply);
  const sentences = piecesOf(kept).filter(({ kind }) => kind !== "pasted").map(({ text }) => oneLine(text));
  const marks = message.match(/(?<![\w'.-])(?:[A-E]|^[a-e](?=\W*$|,)|\d{1,2})(?![\w'])/g) ?? [];
  const chosen = marks.slice(0, 2).flatMap((mark) =>
    [...kept.split("\n"), ...sentences].findLast((line) =>
      new RegExp(`^\\W*(?:option )?${mark}(?:[.):*]| *\\|).{4}`, "i").test(line)
    ) ?? []
  );
  const last = sentences.findLastIndex((sentence, i) => i >= sentences.length - 8 && /[?？]\W*$/.test(sentence));
  const answers = last >= 0 && (ANSWER.test(message) || message.length < 30);
  if (chosen.length === 0 && !answers && !(POINTS_BACK.test(message) && kept.length > 20)) return "";
  const at = last >= 0 ? last : chosen.length > 0 ? -1 : sentences.length - 1;
  // "Shall I go ahead?" says little without the sentence before it.
  const asked = sentences.slice(
    Math.max(chosen.length === 0 && (sentences[at]?.length ?? 0) < 60 ? at - 1 : at, 0),
    at + 1,
  );
  const parts = [...new Set([...chosen.map(oneLine), ...asked])];
  return parts.map((part) => clip(part, ASKED_CHARS / Math.min(parts.length, 2))).join(chosen.length > 0 ? " … " : " ")
    .replaceAll("… …", "…");
}

/** A question or a call that the host itself names as what a message answers. */
export function shortened(asked: string): string {
  return clip(oneLine(redact(asked.slice(0, KEPT_CHARS))), ASKED_CHARS).toWellFormed();
}
