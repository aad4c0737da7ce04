import { SECRETS } from "./secrets.ts";

/** What stands in place of a secret. */
export const REDACTED = "[redacted]";

/** A secret that was taken out. */
export interface Redaction {
  kind: string;
  secret: string;
}

/** The text without secrets, private parts and colour codes. `found` gets what was replaced by `[redacted]`. */
export function redact(given: string, found?: Redaction[]): string {
  let text = withoutPrivate(given);
  // Taking one secret out can bring another next to the word that names it. A stored text must not change again.
  for (let before = "", round = 0; text !== before && round < 4; round++) {
    before = text;
    const lower = text.toLowerCase();
    for (const { name, hints, pattern, accept } of SECRETS) {
      if (!hints.some((hint) => lower.includes(hint))) continue;
      text = text.replace(pattern, (whole: string, ...rest: unknown[]) => {
        const kept = typeof rest[0] === "string" ? rest[0] : "";
        const secret = whole.slice(kept.length);
        const end = (rest.at(-2) as number) + whole.length;
        if (secret.includes(REDACTED.slice(0, -1)) && name !== "private key") return whole;
        if (accept && !accept(secret, kept, text.slice(end, end + 12))) return whole;
        found?.push({ kind: name, secret });
        return kept + REDACTED;
      });
    }
  }
  return text;
}

/** The text without colour codes, and with `[private]` for each `<private>` element. An unclosed one runs to the end. */
export function withoutPrivate(given: string): string {
  // deno-lint-ignore no-control-regex
  const text = given.includes("\x1b") ? given.replace(/\x1b\[[\d;:]*[mK]/g, "") : given;
  if (!text.includes("<")) return text;
  let kept = "";
  let from = 0;
  let depth = 0;
  for (const { 0: tag, 1: closes, index } of text.matchAll(/<(\/?)private>/gi)) {
    if (!closes && depth++ === 0) kept += `${text.slice(from, index)}[private]`;
    if (closes && depth > 0 && --depth === 0) from = index + tag.length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}
