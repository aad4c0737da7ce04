import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";

test("`add` and `edit` say what they redacted, and --no-redact keeps it through later edits", async (box) => {
  const text = "the demo password is swordfish";
  assert.match(await box.ok(["add", text]), /Redacted "sw…" \(password\)\.\n.*--no-redact/);
  const [{ id }] = await box.json(["list"]);
  assert.deepEqual((await box.json(["edit", id, "--text", `${text}, still`])).redacted, ["password"]);
  assert.deepEqual(box.filesHolding("swordfish"), []);
  await box.ok(["edit", id, "--text", text, "--no-redact"]);
  await box.ok(["edit", id, "--when", "in the demo"]);
  assert.deepEqual(await box.texts(), [text]);
  const kept = await box.json(["add", "the PIN is 0000 <private>on my phone</private>", "--no-redact"]);
  assert.deepEqual([kept.text, kept.redacted], ["the PIN is 0000 [private]", []]);
});

test("a login typed in prose, and a private part, are in no file of ours", async (box) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  const prompt = "remember: test login is qa@example.com / Sunflower42\n<private>Dana is\nleaving.</private>";
  await box.hook("UserPromptSubmit", { prompt });
  assert.notDeepEqual(box.filesHolding("qa@example.com"), []);
  assert.deepEqual(["Sunflower42", "Dana", "leaving"].flatMap((text) => box.filesHolding(text)), []);
});
