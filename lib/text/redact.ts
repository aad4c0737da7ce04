/**
 * Finds secrets by weighing two things: how surely a place holds a credential, and how much the value there looks like
 * one. After `DB_PASSWORD=` any literal is enough; in a sentence about a key, only a random token is.
 *
 * Every finder passes over the text once, and reads a bounded stretch around each candidate, so the time is linear.
 */
import { withoutPrivate } from "./private.ts";
import { REDACTED, type Secret } from "./secrets/values.ts";
import { secretsOfAccounts } from "./secrets/accounts.ts";
import { secretsInColumns } from "./secrets/columns.ts";
import { secretsInCommands } from "./secrets/commands.ts";
import { type Name, secretNamesIn } from "./secrets/names.ts";
import { pairedWith } from "./secrets/pairs.ts";
import { mentionedNear } from "./secrets/sentences.ts";
import { secretsByShape } from "./secrets/shapes.ts";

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

/** The secrets of a text, in order. Those that overlap are joined. */
function secretsIn(text: string): Secret[] {
  const names = secretNamesIn(text);
  const found = [
    ...secretsByShape(text),
    ...secretsOfNames(text, names),
    ...secretsInColumns(text, names),
    ...secretsInCommands(text),
    ...secretsOfAccounts(text),
  ];
  const joined: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else joined.push(secret);
  }
  return joined;
}

function secretsOfNames(text: string, names: Name[]): Secret[] {
  const found: Secret[] = [];
  for (const [i, name] of names.entries()) {
    // A name deep inside the last secret has its value there too, and reading that again would only cost time.
    const last = found.at(-1);
    if (last && name.start >= last.start && name.end + 100 < last.end) continue;
    found.push(...pairedWith(text, name) ?? mentionedNear(text, name, names[i + 1]));
  }
  return found;
}
