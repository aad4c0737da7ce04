import type { Span } from "./prose.ts";

/** A word, a quotation or a punctuation mark. */
export interface Token extends Span {
  /** In lower case and without apostrophes. Every quotation is `"`, so that no cue matches inside one. */
  text: string;
}

/** Marks that end a sentence. */
export const STOPS = ".!?。！？";

/** Marks that end a clause. */
export const PAUSES = ",;:-–—，；：…";

const OPENING_QUOTES = "`\"'“「«";
const CLOSING_QUOTES = "`\"'”」»";
const LONGEST_QUOTATION = 400;

/** Marks that stay inside a word when a letter follows: `don't`, `a.ts`, `no-go`, `migrate:fresh`. */
const JOINERS = "'’./-:";

/** The tokens of one line of a message. Scanned by hand, as a regular expression would take longer to compile. */
export function tokensOf(message: string, line: Span): Token[] {
  const tokens: Token[] = [];
  for (let start = line.start, end = 0; start < line.end; start = end) {
    const first = message[start]!;
    let text: string;
    end = start + 1;
    if (first === " ") continue;
    const code = message.charCodeAt(start);
    if (isLetter(code) || opensName(message, start)) {
      end = wordEnd(message, message.startsWith("..", start) ? end + 1 : end, line.end);
      text = message.slice(start, end).toLowerCase().replace("'", "").replace("’", "");
    } else if (OPENING_QUOTES.includes(first)) {
      const rest = message.slice(end, Math.min(line.end, end + LONGEST_QUOTATION));
      const close = end + rest.indexOf(CLOSING_QUOTES[OPENING_QUOTES.indexOf(first)]!);
      if (close < end || first === "'" && isLetter(message.charCodeAt(close + 1))) continue;
      end = close + 1;
      text = '"';
    } else if (STOPS.includes(first) || PAUSES.includes(first)) {
      while (end < line.end && (message[end] === first || STOPS.includes(message[end]!))) end++;
      text = first;
    } else if (code >= 0xd83c && code <= 0xd83e) {
      // An emoji takes the place of a comma.
      end++;
      text = ",";
    } else continue;
    tokens.push({ start, end, text });
  }
  return tokens;
}

/** Whether a mark is the start of `--force`, `/api`, `../lib` or `.env`. */
function opensName(message: string, at: number): boolean {
  if (!"-/.".includes(message[at]!) || !" \n".includes(message[at - 1] ?? " ")) return false;
  if (message.startsWith("./", at) || message.startsWith("../", at)) return true;
  return isLetter(message.charCodeAt(message.startsWith("--", at) ? at + 2 : at + 1));
}

function wordEnd(message: string, at: number, limit: number): number {
  for (; at < limit; at++) {
    const code = message.charCodeAt(at);
    if (code >= 97 && code <= 122 || code === 47) continue;
    if (code === 32 || !isLetter(JOINERS.includes(message[at]!) ? message.charCodeAt(at + 1) : code)) break;
  }
  return at;
}

function isLetter(code: number): boolean {
  if (code < 0xc0) {
    return code >= 97 && code <= 122 || code >= 65 && code <= 90 || code >= 48 && code <= 57 || code === 95;
  }
  return code < 0x2000 || code >= 0x3040 && code < 0xd7b0;
}
