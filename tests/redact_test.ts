import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pastesIn } from "../bench/pastes.ts";
import { hasUnclosedPrivate, redact, type Redaction } from "../lib/text/redact.ts";
import { TOKEN_PREFIXES } from "../lib/text/secrets/shapes.ts";
import { forAll } from "./support/arbitraries.ts";

const PASTES = pastesIn("pastes-worked-on.txt");
const JUMBLE = "a1B2c3D4e5F6g7H8i9J0";

Deno.test("redaction takes exactly the secrets out of a paste, and leaves look-alikes whole", () => {
  assert.deepEqual(PASTES.map(({ text }) => redact(text)), PASTES.map(({ redacted }) => redacted));
});

Deno.test("redaction takes a vendor's token, a key block or a web token with no name near it", () => {
  // The samples are in pieces, so that secret scanners pass over this file.
  const samples = [
    ...TOKEN_PREFIXES.map((prefix) => [prefix, JUMBLE]),
    ["SG.", JUMBLE, ".", JUMBLE],
    ["AKIA", "IOSFODNN7EXAMPLE"],
    ["eyJhbGciOiJIUzI1NiJ9.", "eyJzdWIiOiIxIn0.", "c2ln"],
    ["-----BEGIN RSA ", "PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----"],
  ];
  for (const pieces of samples) assert.equal(redact(`so ${pieces.join("")} and on`), "so [redacted] and on", pieces[0]);
  assert.equal(redact(`hooks.slack.com/services/T0/B0/${JUMBLE}`), "hooks.slack.com/services/[redacted]");
  assert.equal(
    redact(`so ${JUMBLE} and sk-learn-compatible-estimators`),
    `so ${JUMBLE} and sk-learn-compatible-estimators`,
  );
});

Deno.test("redaction reports each secret once, though several finders see it", () => {
  const found: Redaction[] = [];
  redact(`GH_TOKEN=ghp_${JUMBLE} mysql -pbutterfly`, found);
  assert.deepEqual(found, [
    { kind: "token", secret: `ghp_${JUMBLE}` },
    { kind: "password on a command line", secret: "butterfly" },
  ]);
});

Deno.test("redaction hides private parts, nested or unclosed, and terminal codes that could hide a secret", () => {
  assert.deepEqual(
    [
      "a <private>b\nc</private> d <PRIVATE>e <private>f</private> g</private> h</private>",
      "a <private>b",
      "\x1b[1mpassword\x1b[0m: \x1b[31mswordfish\x1b[0m",
    ].map((text) => [redact(text), hasUnclosedPrivate(text)]),
    [["a [private] d [private] h</private>", false], ["a [private]", true], ["password: [redacted]", false]],
  );
});

Deno.test("redaction takes `<private>` in closed code for a word, and anywhere else for a tag", () => {
  for (
    const text of ["the `<private>` tag", "``a ` <private>`` b", "```xml\n<private>\n```\nb", "~~~\n<private>\n~~~"]
  ) {
    assert.deepEqual([redact(text), hasUnclosedPrivate(text)], [text, false]);
  }
  for (const before of ["`a` ", "a ` b\n", "```\n", "`<private>` ", "```\na\n```\n"]) {
    const text = `${before}<private>c \`d\``;
    assert.deepEqual([redact(text), hasUnclosedPrivate(text)], [`${before}[private]`, true]);
  }
  assert.equal(redact("<private>a `</private>` b</private> c"), "[private] c");
});

const SYNTAXES = [
  ...[
    "N=V",
    "export N='V'",
    "N: V",
    'N = "V"',
    '{"N": "V"}',
    '{\\"N\\":\\"V\\"}',
    "<N>V</N>",
    '<a N="V"/>',
    "'N' => 'V',",
  ],
  ...["- name: N\n  value: V", '<add key="N" value="V"/>', 'set("N", "V")', "run --N V", "| N | `V` |", 'N := "V"'],
];
const NAMES = [
  "password",
  "DBPASS",
  "db_password",
  "smtpPassword",
  "API_KEY",
  "client-secret",
  "authToken",
  "PASSWORD_2",
];
const filled = (syntax: string, name: string, value: string) =>
  syntax.replace(/\b[NV]\b/g, (slot) => slot === "N" ? name : value);

Deno.test("property: redaction finds any name with a made-up value in any syntax", () =>
  forAll(
    fc.constantFrom(...SYNTAXES),
    fc.constantFrom(...NAMES),
    fc.stringMatching(/^[B-W][b-w]{3,8}[0-9]{2}[!@#%^*]?[b-w]{0,3}[0-9]$/),
    (syntax, name, value) => assert.equal(redact(filled(syntax, name, value)), filled(syntax, name, "[redacted]")),
  ));

Deno.test("property: redaction keeps a reference or a placeholder in any syntax", () =>
  forAll(
    fc.constantFrom(...SYNTAXES),
    fc.constantFrom(...NAMES),
    fc.constantFrom(
      "${DB_PASS}",
      "$DB_PASS",
      "process.env.S3_KEY",
      "{{ vault_pw }}",
      "your-key-here",
      "********",
      "/run/secrets/db1",
    ),
    (syntax, name, value) => assert.equal(redact(filled(syntax, name, value)), filled(syntax, name, value)),
  ));

const PIECES = [
  ...PASTES.flatMap(({ text }) => [text, ...text.split(/(?<=[ =:])/)]),
  ...Array(30).fill([" ", "\n", "/", '"', "@", ":", "`", "<private>", "</private>", "\x1b[0m", "[redacted]"]).flat(),
];

Deno.test("property: redacting twice changes nothing more", () =>
  forAll(fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }), (parts) => {
    const once = redact(parts.join(""));
    assert.equal(redact(once), once);
  }));

Deno.test("redaction of 200,000 repetitive characters takes no quadratic time", () => {
  const fillers = [
    "a",
    " ",
    "\n",
    "key",
    "key ",
    "password=",
    "password: '",
    "a:b@",
    "://a",
    "-u ",
    "`",
    "`<private>",
    "sk-",
    "a_",
    "|pw",
    "cookie: a=",
    "eyJa-",
    "\\",
  ];
  for (const filler of fillers) {
    const started = performance.now();
    redact(`password - @ ${filler.repeat(200_000 / filler.length)}`);
    // A linear pass takes well under a second, and a quadratic one most of a minute.
    assert.ok(performance.now() - started < 5_000, JSON.stringify(filler));
  }
});

Deno.test("a closed <private> element in a pasted file is hidden", () => {
  assert.equal(redact("```\na\n<private>numbat</private>\n<private>\n```\nb"), "```\na\n[private]\n<private>\n```\nb");
});
