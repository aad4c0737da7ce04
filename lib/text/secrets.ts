/**
 * Finds secrets by weighing two things: how surely a place holds a credential, and how much the value there looks like
 * one. After `DB_PASSWORD=` any literal is enough; in a sentence about a key, only a random token is.
 *
 * Every finder passes over the text once, and reads a bounded stretch around each candidate, so the time is linear.
 */
import { secretsOfAccounts } from "./secrets/accounts.ts";
import { secretsInColumns } from "./secrets/columns.ts";
import { secretsInCommands } from "./secrets/commands.ts";
import { type Name, secretNamesIn } from "./secrets/names.ts";
import { pairedWith } from "./secrets/pairs.ts";
import { mentionedNear } from "./secrets/sentences.ts";
import { secretsByShape } from "./secrets/shapes.ts";
import type { Secret } from "./secrets/values.ts";

/** The secrets of a text, in order. Those that overlap are joined. */
export function secretsIn(text: string): Secret[] {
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
