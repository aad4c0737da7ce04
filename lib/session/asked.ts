// A short reply means nothing without what it answers.
import { piecesOf } from "../text/prose.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";

const SHORT_REPLY_CHARS = 140;
const ASKED_CHARS = 220;
const KEPT_CHARS = 2_000;

/** Answers, choices, and words that point back at what the agent said. */
const REPLY =
  /^\W*(?:y(?:es|ep|eah)?|no(?:pe)?|ok(?:ay)?|sure|both|neither|all|go|ja|nein|s[ií]|oui|non|да|нет|[a-e]|\d{1,2})(?![\w'])|\b(?:that|those|option|the (?:first|second|third|last|latter|former))\b|\b(?:do|fix|try|use|apply|skip) (?:it|this|them|these)\b|^[好是不对行]|^(?:はい|いいえ)/i;

/** The end of a reply of the agent's, fit to store until the user answers. */
export function keptOf(reply: string): string {
  return redact(reply.slice(-2 * KEPT_CHARS)).slice(-KEPT_CHARS).toWellFormed();
}

/** What a message answers in the agent's last reply: its question, with the option chosen. Empty if it stands alone. */
export function askedBy(message: string, reply: string): string {
  if (!reply || message.length > SHORT_REPLY_CHARS || message.startsWith("/")) return "";
  const asks = /[?？]/.test(reply.slice(-400));
  if (!REPLY.test(message) && !(asks && message.length < 30)) return "";
  const sentences = piecesOf(keptOf(reply)).filter(({ kind }) => kind !== "pasted").map(({ text }) => oneLine(text));
  const marks = message.match(/(?<![\w'.#-])(?:[A-E]|^[a-e](?=\W*$|,)|\d)(?![\w'])/g) ?? [];
  const isChosen = (sentence: string) =>
    marks.some((mark) => new RegExp(`^\\W*(?:option )?${mark}[.):*]`, "i").test(sentence));
  const questions = sentences.slice(-8).filter((sentence) => /[?？]\W*$/.test(sentence)).slice(-2);
  const wanted = new Set([
    ...sentences.filter(isChosen).slice(-2),
    ...(questions.length > 0 ? questions : sentences.slice(-1)),
  ]);
  // "Shall I go ahead?" says little without the sentence before it.
  if ([...wanted].join().length < 60) wanted.add(sentences[sentences.findIndex((one) => wanted.has(one)) - 1] ?? "");
  const parts = sentences.flatMap((sentence, i) =>
    wanted.has(sentence)
      ? clip(sentence, ASKED_CHARS / Math.min(wanted.size, 2))
      : wanted.has(sentences[i - 1]!)
      ? "…"
      : []
  );
  return parts.join(" ").replace(/ …$/, "");
}

/** A question or a call that the host itself names as what a message answers. */
export function shortened(asked: string): string {
  return clip(oneLine(redact(asked.slice(0, KEPT_CHARS))), ASKED_CHARS).toWellFormed();
}
