import assert from "node:assert/strict";
import { redact, SECRETS } from "../lib/text/redact.ts";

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
