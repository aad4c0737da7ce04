import { withoutPrivate } from "./private.ts";
import { secretsIn } from "./secrets.ts";
import { REDACTED } from "./secrets/values.ts";

export { hasUnclosedPrivate, withoutPrivate } from "./private.ts";
export { REDACTED };

/** A secret that was taken out. */
export interface Redaction {
  kind: string;
  secret: string;
}

/** A bound on the rounds keeps the time linear. Nearly every text is done after one. */
const MOST_ROUNDS = 8;

/** The text without secrets, private parts and colour codes. `found` gets what was replaced by `[redacted]`. */
export function redact(given: string, found?: Redaction[]): string {
  let text = given;
  // Taking one secret out can bring another next to the word that names it. A stored text must not change again.
  for (let before = "", round = 0; text !== before && round < MOST_ROUNDS; round++) {
    before = text;
    text = withoutSecrets(withoutPrivate(text), found);
  }
  return text;
}

function withoutSecrets(text: string, found?: Redaction[]): string {
  let kept = "";
  let from = 0;
  for (const { kind, start, end } of secretsIn(text)) {
    found?.push({ kind, secret: text.slice(start, end) });
    kept += text.slice(from, start) + REDACTED;
    from = end;
  }
  return kept + text.slice(from);
}
