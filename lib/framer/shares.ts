// How much of a message a block that is on record gave back.
import { CUT } from "../rules/standing.ts";
import { plainForm } from "../text/hash.ts";
import { asData } from "../text/inert.ts";

/** All of a message's sentences, some of them, or none. */
export type Share = "whole" | "part" | "none";

/** For each of some messages' texts, how much of it is among the user's words in a block. */
export function sharesInBlock(block: string, texts: string[]): Share[] {
  const sections = block.matchAll(/<holdfast-(instructions|said)>\n([^]*?)<\/holdfast-\1>/g);
  // Without the labels and what the agent had asked, where a short message could be found by chance.
  const items = [...sections].flatMap((section) => section[2]!.split(/^- /m).slice(1))
    .map((item) => item.replace(/^[^"]*"/, "").replace(/" \(the agent[^]*/, "").replace(/"\s*$/, ""));
  const given = new Set(items.flatMap(sentencesOf));
  const all = plainForm(items.join("\n"));
  const isGiven = (one: string) => given.has(one) || one.length > 20 && all.includes(one);
  const messages = texts.map((text) => [...new Set(sentencesOf(asData(text)))]);
  const copies = Map.groupBy(messages.flat(), (one) => one);
  // A sentence that several messages have may be there for another of them.
  const isOwn = (one: string) => copies.get(one)!.length === 1 && isGiven(one);
  return messages.map((sentences) => sentences.every(isGiven) ? "whole" : sentences.some(isOwn) ? "part" : "none");
}

function sentencesOf(text: string): string[] {
  return text.replaceAll(CUT, "\n").replace(/\[instruction \d+\]/g, "\n").split(/\n|(?<=[.!?])\s/).map(plainForm)
    .filter(Boolean);
}
