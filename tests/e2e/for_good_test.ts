import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

test("`rules keep` carries a session's rule and its guard into later sessions, under the same id", async (box) => {
  const first = new ClaudeSession(box), later = new ClaudeSession(box, "s2");
  await first.turn("Rename the billing module, but don't push.");
  const [{ id }] = await box.json(["rules"]);
  assert.match(await box.ok(["rules", "keep", id]), new RegExp(`^Kept ${id} for this project, enforced .*push`));
  assert.deepEqual((await box.json(["rules"])).map(({ id, lasts }) => [id, lasts]), [[id, "project"]]);
  const block = await later.fire("SessionStart:startup");
  assert.match(block, /don't push/);
  assert.doesNotMatch(block, /billing/);
  assert.equal(await later.stops("git push"), true);
  assert.match(await box.ok(["rules", "keep", id]), /^Already kept/);

  await box.ok(["forget", id]);
  assert.deepEqual([await first.stops("git push"), await later.stops("git push")], [false, false]);
});

test("a guard that was removed stays removed when its rule is kept, and --global reaches other projects", async (box) => {
  const session = new ClaudeSession(box), other = new ClaudeSession(box, "s2").in(await box.repository("other"));
  await session.turn("From now on never run `terraform apply`.");
  const [{ id }] = await box.json(["rules"]);
  await box.ok(["guard", "remove", id]);
  assert.match(await box.ok(["rules", "keep", id, "--global"]), /for every project, reminder/);
  assert.match(await other.fire("SessionStart:startup"), /terraform apply/);
  assert.equal(await other.stops("terraform apply"), false);
});

test("`rules keep` changes nothing if one of its ids names no rule of a session", async (box) => {
  await new ClaudeSession(box).turn("Don't push.");
  const [{ id }] = await box.json(["rules"]), learning = await box.add("Deploy on Tuesdays");
  await box.fails(["rules", "keep", id, "nope"], 1, /no rule of a recent session here has the id "nope"/);
  await box.fails(["rules", "keep", learning], 1, /holds in later sessions already/);
  assert.deepEqual(await box.texts(), ["Deploy on Tuesdays"]);
});

test("the agent can keep a rule for good, unless that would replace one of the user's learnings", async (box) => {
  const session = new ClaudeSession(box);
  await box.add("Use npm, not pnpm");
  await session.turn("Don't push.");
  await session.turn("Use pnpm, not npm.");
  const [harmless, replacing] = (await box.json(["rules"])).map(({ id }) => `holdfast rules keep ${id}`);
  assert.deepEqual([await session.stops(harmless), await session.stops(replacing)], [false, true]);
});
