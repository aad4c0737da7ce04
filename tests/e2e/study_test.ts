// The model reads the learnings that were imported or added.
import assert from "node:assert/strict";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { NO_PUSH } from "../support/lessons.ts";
import { test, until } from "../support/sandbox.ts";

const answer = (...each) => ({ rules: each.map((one, i) => ({ id: `${i + 1}`, keywords: [], ...one })) });
const summaries = async (box, options?) => (await box.json(["guard", "list"], options)).map(({ summary }) => summary);

test("`learn` estimates, shows progress, and gives keywords, guards and contradictions", async (box) => {
  const texts = ["Pushing is for the release manager", "Indent with tabs", "Lines are indented by two spaces"],
    ids = [];
  for (const text of texts) ids.push(await box.add(text));
  const calls = fakeModel(
    box,
    answer({ quote: "Pushing is for the release manager", guards: [NO_PUSH] }, {
      keywords: ["whitespace"],
      contradicts: ["3", "9"],
    }, {
      contradicts: ["2"],
    }),
  );
  const recalled = () => box.texts(["recall", "--prompt", "the whitespace looks odd"]);
  assert.match(
    await box.ok(["learn", "--dry-run"]),
    /3 learnings goes to api.anthropic.com.*\nEstimate: 1 model call and about [\d,]+ tokens/,
  );
  assert.deepEqual([calls(), await recalled()], [[], []]);
  const { out, err } = await box.run(["learn"]);
  assert.match(err, /Estimate.*\n\[\.+\] 0\/1\n\[#+\] 1\/1\n$/);
  assert.match(
    out,
    /release manager \[enforced \(no git push\)\]\n.*tabs\n +contradicts .*two spaces\nThe model read 3 learnings/,
  );
  assert.deepEqual([await recalled(), (await box.json(["status"])).unsettled.length], [[texts[1]], 1]);
  assert.ok(await new ClaudeSession(box).stops("git push"));
  assert.match(await box.ok(["show", ids[0]]), /stops: +git push origin topic/);

  const exported = await box.ok(["export"]), fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` }, input: exported };
  await box.ok(["import", "-"], fresh);
  assert.deepEqual([await summaries(box, fresh), await box.ok(["export"], fresh)], [["no git push"], exported]);
});

test("a learning that already overrides another is not reported as contradicting it", async (box) => {
  await box.add("Use npm, not pnpm", "--global");
  await box.add("Use pnpm, not npm");
  fakeModel(box, answer({ contradicts: ["2"] }, { contradicts: ["1"] }));
  const out = await box.ok(["learn"]);
  assert.match(out, /The model read/);
  assert.doesNotMatch(out, /contradicts/);
});

test("a rule on request gets the model's keywords, and none of its guards", async (box) => {
  await box.ok([
    "import",
    box.write("db.mdc", "---\ndescription: Migrations\nalwaysApply: false\n---\n- Never push\n"),
  ]);
  fakeModel(box, answer({ keywords: ["zebrafish"], quote: "Never push", guards: [NO_PUSH] }));
  await box.ok(["learn"]);
  assert.deepEqual([await summaries(box), await box.texts(["recall", "--prompt", "zebrafish"])], [[], ["Never push"]]);
});

test("only a changed text is read again, and what was made of the old one goes with it", async (box) => {
  const id = await box.add("Pushing is for the release manager");
  await box.add("Indent with tabs");
  const calls = fakeModel(box, answer({ keywords: ["zebrafish"], quote: "Pushing is for", guards: [NO_PUSH] }));
  await box.ok(["learn"]);
  await box.ok(["pin", id]);
  assert.match(await box.ok(["learn"]), /Nothing new/);
  await box.ok(["edit", id, "--text", "Tags are signed"]);
  assert.deepEqual([await summaries(box), await box.texts(["recall", "--prompt", "zebrafish"])], [[], []]);
  await box.ok(["learn"]);
  assert.deepEqual([calls().length, await summaries(box)], [2, []]);
  assert.match(calls()[1], /Rules:\n\{"id":"1","rule":"Tags are signed"\}$/);
  await box.ok(["forget", id, "--hard"]);
  assert.deepEqual(box.filesHolding("zebrafish"), []);
});

test("learnings are read after a turn, by that session's route, without secrets or another project's", async (box) => {
  const secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2", session = new ClaudeSession(box);
  await box.add("Pushing is for the release manager");
  await box.add(`The token is ${secret}`, "--no-redact");
  await box.ok(["add", "Wombats live elsewhere"], { cwd: await box.repository("other") });
  const calls = fakeModel(box, answer({ quote: "Pushing is for the release manager", guards: [NO_PUSH] }));
  await session.turn("ok");
  await box.settle();
  assert.deepEqual([calls().length, /ghp_|Wombats/.test(calls()[0])], [1, false]);
  const { reply } = await box.hook("UserPromptSubmit", { ...session.fields, prompt: "ok" });
  assert.match(
    reply.systemMessage,
    /had the model read \w+: Pushing is for the release manager \[enforced \(no git push\)\]/,
  );
});

test("a new message is read between two batches of learnings", async (box) => {
  const gate = `${box.root}/gate`, session = new ClaudeSession(box);
  const calls = fakeModel(box, answer(), `until [ -e '${gate}' ]; do sleep 0.05; done`);
  await box.import(Array.from({ length: 125 }, (_, i) => ({ text: `Widget ${i} is blue` })));
  await session.turn("ok");
  await until("the first batch", () => calls().length);
  await session.say("merging is my job");
  await until(
    "a second worker",
    () => box.filesHolding("", `${box.data}/holdfast-locks`).filter((name) => name.includes("waiting")).length > 1,
  );
  box.write(gate, "");
  await box.settle();
  assert.equal(calls().length, 6);
  assert.doesNotMatch(calls().at(-1), /merging is my job/);
});

test("no guard stops a command that its own file prescribes, nor goes beyond its rule", async (box) => {
  const file = box.write(
    "RULES.md",
    "- Packages come from pnpm alone\n- Never run `make release`\n- Please never run `make clean`\n- Pushing is for the release manager\n" +
      "- Publish with `npm publish --access public`\n- To ship run `make release`\n- Wrong: `git push origin main` by hand\n\n" +
      "## When on call\n\n- Restarts are for the database team\n\n## Tests\n\n- Use `bun run test`, not the bare runner\n",
  );
  await box.ok(["import", file]);
  const guard = (command, pass) => ({ command: [command], stop: command, pass });
  fakeModel(
    box,
    answer(
      { quote: "Packages come from pnpm alone", guards: [guard("npm", "pnpm i")] },
      {},
      { wrong: ["3a"] },
      { quote: "Pushing is for", guards: [NO_PUSH, { path: "**", stop: "edit a: b", pass: "ls" }] },
      { quote: "words of another rule", guards: [guard("yarn", "ls")] },
      {},
      {},
      { quote: "Restarts are for the database team", guards: [guard("systemctl restart", "ls")] },
      { quote: "not the bare runner", guards: [guard("bun test", "ls")] },
    ),
  );
  assert.deepEqual(await summaries(box), ["no make release", "no make clean"]);
  assert.match(await box.ok(["learn"]), /make release` \[reminder\]/);
  assert.deepEqual(await summaries(box), ["no git push"]);
});

test("a guard of the user's own words outlasts a mention, an exception and the model's doubt", async (box) => {
  await box.add("Never run `terraform apply`. Use `terraform apply -refresh-only` to sync state.");
  await box.ok([
    "import",
    box.write("RULES.md", "- Never run `git push --force`\n- `git push --force` cost a week in March\n"),
  ]);
  fakeModel(box, answer({ wrong: ["1a"] }));
  await box.ok(["learn"]);
  const session = new ClaudeSession(box),
    commands = ["terraform apply", "git push --force", "terraform apply -refresh-only"];
  assert.deepEqual(await Promise.all(commands.map((command) => session.stops(command))), [true, true, false]);
});

test("a guard that the user removed stays so, and one that the model dropped is back when its rule is added", async (box) => {
  const texts = ["Never run `git push`", "Please never run `make clean`"];
  await box.import(texts.map((text) => ({ text })));
  await box.ok(["guard", "remove", (await box.json(["guard", "list"]))[0].id]);
  const wider = { command: ["git push", "gh repo sync"], stop: "gh repo sync", pass: "ls" };
  fakeModel(box, answer({ quote: texts[0], guards: [wider] }, { wrong: ["2a"] }));
  await box.ok(["learn"]);
  assert.deepEqual(await summaries(box), []);
  await box.add(texts[1]);
  assert.deepEqual(await summaries(box), ["no make clean"]);
});

test("an erased learning's words leave the keywords and examples of the others", async (box) => {
  await box.add("Pushing is for the release manager");
  const id = await box.add("The staging host is zebracorp-internal");
  const guards = [{ ...NO_PUSH, stop: "git push zebracorp-internal" }];
  fakeModel(box, answer({ keywords: ["upload", "zebracorp"], quote: "Pushing is for", guards }));
  await box.ok(["learn"]);
  await box.ok(["forget", id, "--hard"]);
  assert.deepEqual([box.filesHolding("zebracorp"), await summaries(box)], [[], ["no git push"]]);
  assert.equal((await box.texts(["recall", "--prompt", "upload it"])).length, 1);
});

test("turning the model off ends a reading that is under way", async (box) => {
  const gate = `${box.root}/gate`, calls = fakeModel(box, answer(), `until [ -e '${gate}' ]; do sleep 0.05; done`);
  await box.import(Array.from({ length: 75 }, (_, i) => ({ text: `Widget ${i} is blue` })));
  await new ClaudeSession(box).turn("ok");
  await until("the first batch", () => calls().length);
  await box.ok(["config", "set", "model.enabled", "false"]);
  box.write(gate, "");
  await box.settle();
  assert.equal(calls().length, 1);
});
