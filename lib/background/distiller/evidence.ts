import { isTemporary } from "../../language/forms.ts";
import { widened } from "../../language/prose.ts";
import { literally, oneLine } from "../../text/strings.ts";
import { terms } from "../../text/terms.ts";
import type { Message } from "../../store/tables.ts";
import type { Digest, DigestLine } from "./digest.ts";
import type { Distilled } from "./prompt.ts";

const BROKEN =
  /\b(?:is|are|seems) (?:currently )?(?:broken|down|unavailable|not working)\b|\b(?:does|do) ?n['o]t work\b/i;
const REMEDY = /\b(?:use|instead|run|unless|without)\b/i;

/** The line that holds a quote, and the quote as it stands there. White space may differ; nothing else may. */
function findQuote(
  digest: Digest,
  who: DigestLine["who"],
  quote: string,
): { line: DigestLine; text: string } | undefined {
  const words = oneLine(quote);
  if (words.length < 2 || words.length > 1_000) return undefined;
  const pattern = new RegExp(literally(words).replaceAll(" ", "\\s+"));
  const line = digest.lines.findLast((line) => line.who === who && pattern.test(line.text));
  return line && { line, text: pattern.exec(line.text)![0] };
}

/** The whole sentences that a quote falls in, so that no "just this once" is cut off. Pasted text gives none. */
function sentencesAround(message: string, quote: string): string | undefined {
  const from = message.indexOf(quote);
  const around = from < 0 ? undefined : widened(message, from, quote.length);
  return around?.kind === "own" ? around.text : undefined;
}

/** The message that has a quote as the user's own words, with the quote as it stands there and its whole sentences. */
export function ownWords(
  digest: Digest,
  words: string,
): { message: Message; cited: string; quote: string } | undefined {
  const found = findQuote(digest, "user", words), message = found?.line.message;
  // A few letters are found in any text, unless they are all of it.
  const quote = message && (found.text.length >= 4 || found.line.text.length < 8) &&
    sentencesAround(message.text, found.text);
  return quote ? { message, cited: found.text, quote } : undefined;
}

/** What a proposed lesson rests on, if it rests on anything. A model can be talked into a lesson by what it reads. */
export function groundsFor(lesson: Distilled["learnings"][number], digest: Digest): ReturnType<typeof findQuote> {
  const own = ownWords(digest, lesson.evidence), mayBeCommand = lesson.kind === "fix" && lesson.evidence.length >= 4;
  const grounds = own || mayBeCommand ? findQuote(digest, own ? "user" : "worked", lesson.evidence) : undefined;
  const said = own?.quote ?? grounds?.text;
  if (!grounds || !said || isTemporary(said) || (BROKEN.test(lesson.text) && !REMEDY.test(lesson.text))) {
    return undefined;
  }
  if (lesson.action === "confirm") return grounds;
  // A fix must be about the command that worked.
  if (grounds.line.who === "worked" && !lesson.text.includes(grounds.text)) return undefined;

  const termsOf = (...who: DigestLine["who"][]) =>
    new Set(digest.lines.filter((line) => who.includes(line.who)).flatMap(({ text }) => terms(text)));
  const words = new Set(terms(lesson.text));
  const unbacked = words.difference(termsOf("user", "worked", "failed"));
  const mostlyFrom = (who: DigestLine["who"]) => unbacked.intersection(termsOf(who)).size * 2 >= words.size;
  // The agent's words, and pasted ones, become a lesson only if the user's quote takes up their subject.
  const endorsed = !words.isDisjointFrom(new Set(terms(grounds.text)));
  return mostlyFrom("output") || ((mostlyFrom("agent") || mostlyFrom("pasted")) && !endorsed) ? undefined : grounds;
}
