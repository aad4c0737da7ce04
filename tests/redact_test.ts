import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact } from "../lib/text/redact.ts";
import { SECRETS } from "../lib/text/secrets.ts";
import { forAll } from "./support/arbitraries.ts";

for (const { name, sample: [before, ...secret] } of SECRETS) {
  Deno.test(`redacts: ${name} ${before}`, () => {
    const after = before.includes("://") ? "@db/app" : " and so on";
    const once = redact(`so ${before}${secret.join("")}${after}`);
    assert.deepEqual([once, redact(once)], Array(2).fill(`so ${before}[redacted]${after}`));
  });
}

Deno.test("talk about secrets, placeholders and ordinary identifiers are left alone", () => {
  for (
    const text of [
      "The password is stored in the vault",
      "docker login first, then docker run -p 8080:80",
      "run the mysql tests with `go test -parallel 1`",
      "privateKey: Uint8Array = secp256k1.getKey(seed); refreshToken = body?.refreshToken",
      "password: bcrypt with cost 12",
      "The login page is at app/login2 and uses OAuth2",
      "if (password === confirmation) login(user, { password: config.dbPassword })",
      "Clone git@github.com:team2/app2.git, and pin react@18.3.1",
      "The user table is in src/db/users2.ts; pass utf-16le to it",
      "The password is bcrypt-hashed, and a password is mandatory",
      "Use the SSH key id_ed25519, and encode the token base64url",
      "first_pass: compile with PWD=/srv/app",
      "const token = session.accessToken; secret: string; apiKey: OPENAI_API_KEY",
      "Set API_TOKEN=$TOKEN and password: string",
      "The cache key is user_id_v2, encrypted with AES-256-GCM",
      "Revert 3f786850e387550fdab836ed7e6dc881de23001b on https://example.com:8443/app",
      "Call AbstractSingletonProxyFactoryBeanImpl with the task-scheduler-default-queue",
    ]
  ) assert.equal(redact(text), text);
});

Deno.test("a password that looks like a word is redacted where no sentence could go on with it", () => {
  for (const before of ["PGPASSWORD=", "mysql -p", "docker login -u me -p ", "redis-cli -a "]) {
    assert.equal(redact(`${before}butterfly`), `${before}[redacted]`);
  }
});

Deno.test("secrets are found however a person gives them", () => {
  for (
    const [form, secret] of [
      ["the API key for prod is %.", "9f8e7d6c5b4a3210"],
      ["Always use % as the password", "Tr0ub4dor3"],
      ["creds: admin/%", "admin123"],
      ["log in as bob with %, then look", "Sunflower42"],
      ["the test account is qa@example.com / %.", "sunflower"],
      ["user bob pass %", "hunter2"],
      ["% is the wifi password", "Sunflower42"],
      ["das Passwort ist %", "Sonnenblume"],
      ["mysql -h db -u root -p% shop", "butterfly"],
      ["**Password:** %", "Tr0ub4dor&3"],
      ["password:\n%", "Tr0ub4dor3"],
      ["the password is set to %", "swordfish"],
      ["API_KEY: %", "my-super-secret-key"],
      ["SECRET_KEY = '%'", "django-insecure-abcdefghijkl"],
      ['"client_secret": "%"', "correcthorsebattery"],
      ["https://%@example.com/a/b", "3f786850e387550fdab836ed7e6dc881de23001b"],
    ]
  ) assert.equal(redact(form.replace("%", secret)), form.replace("%", "[redacted]"));
});

Deno.test("private parts go, nested or unclosed, and so do terminal codes that could hide a secret", () => {
  assert.deepEqual(
    [
      "a <private>b\nc</private> d <PRIVATE>e <private>f</private> g</private> h</private>",
      "a <private>b",
      "\x1b[1mpassword\x1b[0m: \x1b[31mswordfish\x1b[0m",
    ].map((text) => redact(text)),
    ["a [private] d [private] h</private>", "a [private]", "password: [redacted]"],
  );
});

Deno.test("property: redacting twice changes nothing more", () => {
  const pieces = SECRETS.flatMap(({ sample: [before, ...secret] }) => [before, secret.join("")]);
  const piece = fc.constantFrom(...pieces, " ", "\n", "/", '"', "@", ":", "<private>", "</private>", "\x1b[0m");
  return forAll(fc.array(piece, { maxLength: 12 }), (parts) => {
    const once = redact(parts.join(""));
    assert.equal(redact(once), once);
  });
});
