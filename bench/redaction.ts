/**
 * Measures both errors of redaction on real sessions, and its time on the worst input.
 *
 *     bench/run.sh redaction FOLDER [--show]
 *
 * FOLDER holds Claude Code transcripts. Published ones are scrubbed, so a changed line counts as damage, and misses
 * are counted on made-up secrets that are planted in real messages, and on the pastes in bench/data. The wordings and
 * the pastes are model-written.
 */
import { textOf } from "../lib/hosts/common.ts";
import { namesIn } from "../lib/system/files.ts";
import { object, objects, tryParse } from "../lib/text/json.ts";
import { redact } from "../lib/text/redact.ts";
import { leaks, pastesIn } from "./pastes.ts";

const [folder, show] = Deno.args;
if (!folder) throw new Error("usage: bench/run.sh redaction FOLDER [--show]");

const PASSWORDS = ["Sunflower42", "hunter2", "Tr0ub4dor&3", "p@ssW0rd!", "correcthorse", "Winter-2026!"];
const KEYS = [
  "9f8e7d6c5b4a39281706f5e4d3c2b1a0",
  "Zk3vQ9xLm2Tn8RbW4yHc",
  "ghp_" + "Zk3vQ9xLm2Tn8RbW4yHcJ7sD1fGa5PeU6oXi",
];
const WORDINGS: [string[], string[]][] = [
  [PASSWORDS, [
    ...["test login is qa@example.com / %", "the password is %", "pw: %", "creds are admin:%", "use password %"],
    ...[
      "sign in with demo@example.org and %",
      "username tester, password %",
      "DB_PASS=%",
      "root pw is %, keep it safe",
    ],
    ...["I changed the admin password to %", "connect to postgres://app:%@db/app", "email: a@example.com pass: %"],
    ...["you can get in with %", "the zip opens with %", "mysql -uroot -p% shop", "staging user is bob / %"],
  ]],
  [KEYS, [
    ...["here's the api key: %", "my token is %", "export STRIPE_SECRET=%", "use this key %", "try % instead"],
    ...['curl -H "Authorization: Bearer %"', "x-api-key: %", "call it with ?access_token=%"],
  ]],
];

const typed = new Set<string>();
const printed = new Set<string>();
for (const name of namesIn(folder).filter((name) => name.endsWith(".jsonl"))) {
  for (const row of Deno.readTextFileSync(`${folder}/${name}`).split("\n").map((line) => object(tryParse(line)))) {
    if (row.type !== "user" || row.isMeta || row.isCompactSummary) continue;
    const { content } = object(row.message);
    for (const line of textOf(content).split("\n")) typed.add(line);
    for (const part of objects(content)) for (const line of textOf(part.content).split("\n")) printed.add(line);
  }
}

for (const [what, lines] of [["the user's messages", typed], ["tool output, as if pasted", printed]] as const) {
  const changed = [...lines].filter((line) => !line.includes("\x1b") && redact(line) !== line);
  console.log(`Changed: ${changed.length} of ${lines.size} distinct lines of ${what}`);
  if (show) { for (const line of changed) console.log(firstChange(line)); }
}

const around = [...typed].filter((line) => line.length > 20 && line.length < 300);
const planted = WORDINGS.flatMap(([secrets, forms]) =>
  forms.flatMap((form) => secrets.map((secret) => ({ form, secret })))
);
const missed = planted.filter(({ form, secret }, i) =>
  redact(`${around[(i * 37) % around.length]} ${form.replace("%", () => secret)}`).includes(secret)
);
console.log(`Missed: ${missed.length} of ${planted.length} planted secrets`);
if (show) { for (const { form, secret } of missed) console.log(`  ${form}  ${secret}`); }

for (const name of namesIn(`${import.meta.dirname}/data`).filter((name) => name.startsWith("pastes-")).sort()) {
  const pastes = pastesIn(name);
  const secret = pastes.filter(({ secrets }) => secrets.length > 0);
  const harmless = pastes.filter(({ secrets }) => secrets.length === 0);
  const leaked = secret.filter((paste) => leaks(paste, redact(paste.text)));
  const damaged = harmless.filter(({ text }) => redact(text) !== text);
  console.log(
    `${name}: ${secret.length - leaked.length} of ${secret.length} pastes redacted, ` +
      `${damaged.length} of ${harmless.length} look-alikes changed`,
  );
  if (show) { for (const { text } of [...leaked, ...damaged]) console.log(`  ${JSON.stringify(redact(text))}`); }
}

const fillers = ["a", "password ", "mysql -a ", "login a@b.c ", "key", "://a", "<private>", "curl ", "eyJa-", "user "];
const times = [[...typed].join("\n"), ...fillers.map((filler) => filler.repeat(200_000))].map((text) => {
  const started = performance.now();
  redact(`pass user token secret @ ${text}`.slice(0, 200_000));
  return Math.round(performance.now() - started);
});
console.log(`200,000 characters: ${times[0]} ms of real messages, ${Math.max(...times)} ms at worst`);
if (show) console.log(times);

/** The stretch of a line around its first change, before and after. */
function firstChange(line: string): string {
  const changed = redact(line);
  const from = Math.max(0, line.split("").findIndex((unit, i) => unit !== changed[i]) - 70);
  return `  ${line.slice(from, from + 150)}\n  ${changed.slice(from, from + 150)}`;
}
