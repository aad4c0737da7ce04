// A short reply means nothing without what it answers.
import * as words from "./lexicon.ts";
import { piecesOf } from "./prose.ts";
import { scan } from "./scanner.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";

const SHORT_REPLY_CHARS = 140;
const ASKED_CHARS = 220;
const KEPT_CHARS = 2_000;

const CHOICE = "both, neither, option, the first|second|third|last|latter|former|other";
/** Words that take up what the agent said. */
const REFERENCE =
  `${CHOICE}, do|fix|try|use|apply|skip it|this|that|them|these|those, that|those one|way|again? ,|.|;|!`;
/** Words that name nothing by themselves. */
const CONTENTLESS = `${words.SMALL_TALK}, ${words.OPENERS}, ${words.NO}, ${CHOICE}, not, it, this, that's, these, those,
  them, one, ones, way, instead, wrong, wait, hmm, try, do, use, go with, like, i mean|meant, ,|.|!|—|。`;

/** Whether a short message only reacts to something before it, and has no content of its own: "no not that one". */
export function pointsBack(message: string): boolean {
  if (message.length > 60) return false;
  const scanner = scan(message);
  return scanner.next !== undefined && !scanner.skip(CONTENTLESS, "a|b|c|d|1|2|3|4").next;
}

/** The end of a reply of the agent's, fit to store until the user answers. */
export function keptOf(reply: string): string {
  return redact(reply.slice(-2 * KEPT_CHARS)).slice(-KEPT_CHARS).toWellFormed();
}

/** What a message answers in the agent's last reply: its question, with the option chosen. Empty if it stands alone. */
export function askedBy(message: string, reply: string): string {
  if (!reply || message.length > SHORT_REPLY_CHARS || message.startsWith("/")) return "";
  const kept = keptOf(reply);
  const sentences = piecesOf(kept).filter(({ kind }) => kind !== "pasted").map(({ text }) => oneLine(text));
  // The letters and numbers of options: "B", "b, please", "1 and 3".
  const marks = message.match(/(?<![\w'.-])(?:[A-E]|^[a-e](?=\W*$|,)|\d{1,2})(?![\w'])/g) ?? [];
  const chosen = marks.slice(0, 2).flatMap((mark) =>
    [...kept.split("\n"), ...sentences].findLast((line) =>
      new RegExp(`^\\W*(?:option )?${mark}(?:[.):*]| *\\|).{4}`, "i").test(line)
    ) ?? []
  );
  const last = sentences.findLastIndex((sentence, i) => i >= sentences.length - 8 && /[?？]\W*$/.test(sentence));
  const scanner = scan(`${message}.`);
  const isAnswer = scanner.sees(words.YES, words.NO, CHOICE, "all, go") || /^([a-e]|\d\d?)$/.test(scanner.next!.key);
  const answers = last >= 0 && (isAnswer || message.length < 30);
  const refers = scanner.sees("no") || scanner.has(REFERENCE) || scanner.skip(words.OPENERS, ",").sees("that, that's");
  if (chosen.length === 0 && !answers && !(refers && kept.length > 20)) return "";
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
