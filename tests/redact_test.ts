import assert from "node:assert/strict";
import { redact } from "../lib/text/redact.ts";
import { SECRETS } from "../lib/text/secrets.ts";

for (const { name, sample: [before, ...secret] } of SECRETS) {
  Deno.test(`redacts: ${name}`, () => {
    const after = before.includes("://") ? "@db/app" : " and so on";
    const once = redact(`so ${before}${secret.join("")}${after}`);
    assert.deepEqual([once, redact(once)], Array(2).fill(`so ${before}[redacted]${after}`));
  });
}

Deno.test("talk about secrets, placeholders and ordinary identifiers are left alone", () => {
  for (
    const text of [
      "The password is stored in the vault",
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
