/** Reads the pastes in bench/data: one a line, with ⏎ for a line break and ⟦ ⟧ around each made-up secret. */

/** A text that someone might paste. One with no secrets is a harmless look-alike. */
export interface Paste {
  text: string;
  secrets: string[];
  /** The text with exactly its secrets taken out. */
  redacted: string;
}

const MARKED = /⟦([^⟧]*)⟧/g;

/** The pastes of one file. */
export function pastesIn(name: string): Paste[] {
  return Deno.readTextFileSync(`${import.meta.dirname}/data/${name}`).trimEnd().split("\n").map(pasteOf);
}

/** The paste that one line stands for. */
export function pasteOf(line: string): Paste {
  const marked = line.replaceAll("⏎", "\n");
  return {
    text: marked.replace(MARKED, "$1"),
    secrets: [...marked.matchAll(MARKED)].map((match) => match[1]!),
    redacted: marked.replace(MARKED, "[redacted]"),
  };
}

/** Whether the output has four characters in a row of a secret, other than those that the rest of the paste has too. */
export function leaks({ secrets, redacted }: Paste, output: string): boolean {
  const pieces = secrets.flatMap((secret) =>
    Array.from({ length: secret.length - 3 }, (_, i) => secret.slice(i, i + 4))
  );
  return pieces.some((piece) => output.includes(piece) && !redacted.includes(piece));
}
