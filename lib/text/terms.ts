import { stem } from "./stem.ts";

/** Lower case, with accents removed. */
export function fold(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
}

/** The index terms of a text, in order of appearance. */
export function terms(text: string): string[] {
  const words = fold(text.replace(/([a-z])([A-Z])/g, "$1 $2")).match(/[a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+/g) ?? [];
  return words.filter((word) => !" a an and the of to in is for ".includes(` ${word} `)).map((w) =>
    stem(w.slice(0, 40))
  );
}
