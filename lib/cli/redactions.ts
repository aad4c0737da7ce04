import { redact, type Redaction } from "../text/redact.ts";
import type { Call, Option } from "./command.ts";

/** The option of a command that stores the user's text. */
export const KEEP_SECRETS: Record<string, Option> = { "no-redact": { about: "Keep what looks like a secret" } };

/** The kinds of secret that storing these texts took out, and lines that tell the user. None shows a whole secret. */
export function redactionsIn(
  options: Call["options"],
  ...texts: (string | undefined)[]
): { redacted: string[]; lines: string[] } {
  const found: Redaction[] = [];
  if (!options.has("no-redact")) { for (const text of texts) redact(text ?? "", found); }
  const lines = found.map(({ kind, secret }) => `Redacted "${secret.slice(0, 2)}…" (${kind}).`);
  return {
    redacted: found.map(({ kind }) => kind),
    lines: lines.length > 0 ? [...lines, "If it is no secret, --no-redact keeps it."] : [],
  };
}
