// The one reader. It knows the forms that the manual shows, and finds nothing when it is unsure.
import type { Check, CommandCheck, PathCheck } from "../shell/check.ts";
import { formsIn } from "./forms.ts";
import { forbiddenBy, readingsOf, readingsOfAssent } from "./words.ts";

/** What a sentence of the user's does. `quote` is a part of the message, exactly as it stands there. */
export type Finding =
  /** The words are an instruction. `lesson` is the part to keep for later sessions, `everywhere` in all projects. */
  | { act: "stands"; quote: string; lesson?: string; everywhere?: boolean }
  | { act: "forbids"; quote: string; check: Check }
  /** They ask for something or allow it, or say that a command needn't be run first: for one turn, or from now on. */
  | { act: "allows" | "waives"; quote: string; check: CommandCheck | PathCheck; lasting: boolean }
  /** They take back the message before. */
  | { act: "undoes"; quote: string };

/** What a message says. `asked` is the agent's question that it answers, if any. */
export function readMessage(text: string, asked = ""): Finding[] {
  const named = /^\/(?:[\w-]+:)?([\w-]+)(?!\S)/.exec(text)?.[1]?.split("-") ?? [];
  const asks = named.flatMap((word) => readingsOf(word === "pr" ? "open a PR" : word)).filter(({ act }) =>
    act === "allow"
  );
  return [
    ...formsIn(text).map((form): Finding => ({ act: "stands", ...form })),
    ...[...asks, ...readingsOfAssent(text, asked), ...readingsOf(text)].map((one): Finding =>
      one.act === "forbid"
        ? { act: "forbids", quote: one.quote, check: one.rule }
        : one.act === "undo"
        ? { act: "undoes", quote: text }
        : { act: one.act === "allow" ? "allows" : "waives", quote: text, check: one.rule, lasting: one.lasting }
    ),
  ];
}

/** What the text of a saved or imported rule forbids. */
export function readSavedRule(text: string): { check: Check; quote: string }[] {
  // An imported item has its lead-in before it: "Never: Force-push".
  return forbiddenBy(text.replace(/^\W*(?:never|do not|don['’]ts?)(?: do(?: these| this)?)?\W*: /i, "Never "))
    .map(({ rule, quote }) => ({ check: rule, quote }));
}
