// How much of a message a block that is on record gave back.
import { CUT } from "../rules/standing.ts";
import { plainForm } from "../text/hash.ts";
import { asData } from "../text/inert.ts";

/** All of a message's sentences, some of them, or none. */
export type Share = "whole" | "part" | "none";

/** Returns a function that tells how much of a message's text is among the user's words in a block. */
export function shareInBlock(block = ""): (text: string) => Share {
  const sections = block.matchAll(/<holdfast-(instructions|said)>\n([^]*?)<\/holdfast-\1>/g);
  // Without the labels and what the agent had asked, where a short message could be found by chance.
  const items = [...sections].flatMap((section) => section[2]!.split(/^- /m).slice(1))
    .map((item) => item.replace(/^[^"]*"/, "").replace(/" \(the agent[^]*/, "").replace(/"\s*$/, ""));
  const given = new Set(items.flatMap(sentencesOf));
  const all = plainForm(items.join("\n"));
  return (text) => {
    const found = sentencesOf(asData(text)).map((one) => given.has(one) || one.length > 20 && all.includes(one));
    return found.every(Boolean) ? "whole" : found.some(Boolean) ? "part" : "none";
  };
}

function sentencesOf(text: string): string[] {
  return text.replaceAll(CUT, "\n").replace(/\[instruction \d+\]/g, "\n").split(/\n|(?<=[.!?])\s/).map(plainForm)
    .filter(Boolean);
}
