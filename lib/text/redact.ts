import { SECRETS } from "./secrets.ts";

/** What stands in place of a secret. */
export const REDACTED = "[redacted]";

/** The text with each secret replaced by `[redacted]`. */
export function redact(text: string): string {
  const lower = text.toLowerCase();
  for (const { hints, pattern, accept } of SECRETS) {
    if (!hints.some((hint) => lower.includes(hint))) continue;
    text = text.replace(pattern, (whole: string, group: unknown) => {
      const kept = typeof group === "string" ? group : "";
      return !accept || accept(whole.slice(kept.length), kept) ? kept + REDACTED : whole;
    });
  }
  return text;
}
