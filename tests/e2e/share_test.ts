// `holdfast rules share`.
import assert from "node:assert/strict";
import { denial } from "../support/attempts.ts";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { distilled, lesson, NO_PUSH, rule } from "../support/lessons.ts";
import { test, times } from "../support/sandbox.ts";

const fileOf = (box) => `${box.project}/.holdfast/rules.jsonc`;
const written = (box) => JSON.parse(box.read(fileOf(box)));
const idsOf = async (box) => (await box.json(["rules"])).map(({ id }) => id);

test("a session's rule, a firm guard and a learning are written with their guards, once", async (box) => {
  await new ClaudeSession(box).turn("Fix the login for Zebrafish Ltd, but don't touch migrations/.");
  await box.ok(["guard", "add", "--path", "*.md", "--new"]);
  await box.add("Name tests after what they show", "--when", "writing tests");
  const ids = await idsOf(box);
  assert.match(await box.ok(["rules", "share", ...ids]), /Shared as \w+, enforced \(no changes to migrations/);
  assert.deepEqual(written(box), {
    format: 1,
    rules: [
      { text: "don't touch migrations/.", guards: [{ path: "migrations/", nested: true }] },
      { text: "no new *.md", guards: [{ path: "*.md", new: true }] },
      { text: "Name tests after what they show (when: writing tests)" },
    ],
  });
  Deno.writeTextFileSync(`${box.project}/plain`, "");
  assert.equal(Deno.statSync(fileOf(box)).mode, Deno.statSync(`${box.project}/plain`).mode);
  const before = box.read(fileOf(box));
  assert.deepEqual((await box.json(["rules", "share", ...ids])).map(({ added }) => added), [false, false, false]);
  assert.deepEqual([box.read(fileOf(box)), (await idsOf(box)).length], [before, 3]);
  assert.doesNotMatch((await box.hook("SessionStart:startup", { session_id: "s2" })).out, /that this one doesn't/);
});

test("a distilled rule is shared without the user's message or its examples", async (box) => {
  const said = "pushing is my job, as Zebrafish audits every push";
  const rules = [{ ...rule(said, NO_PUSH), lasts: true }];
  fakeModel(box, distilled([lesson("Leave pushing to the user", said)], { rules }));
  await new ClaudeSession(box).heard(`From now on ${said}`);
  await box.ok(["rules", "share", (await box.json(["list"]))[0].id]);
  assert.deepEqual(written(box).rules, [{ text: "Leave pushing to the user", guards: [{ command: "git push" }] }]);
});

test("comments, line ends and unknown keys stay, and a rule that is there gets only the guards that it lacks", async (box) => {
  const lines = [
    "\ufeff// Ours",
    "{",
    '\t"format": 1, "owner": "ops",',
    '\t"rules": [',
    '\t\t{ "text": "No force" }, // why',
    "\t],",
    "}",
    "",
  ];
  box.write(fileOf(box), lines.join("\r\n"));
  const { id } = await box.json(["guard", "add", "--command", "git push --force", "--why", "No force"]);
  await box.ok(["rules", "share", id, await box.add("Indent with tabs")]);
  lines.splice(4, 1, '\t\t{ "text": "No force","guards":[{"command":"git push --force"}] }, // why');
  lines.splice(5, 0, "\t\t{", '\t\t\t"text": "Indent with tabs"', "\t\t},");
  assert.equal(box.read(fileOf(box)), lines.join("\r\n"));
});

test("no home folder and no path of the clone is written", async (box) => {
  const guard = async (...flags) => (await box.json(["guard", "add", ...flags])).id;
  await box.ok([
    ...[
      "rules",
      "share",
      await box.add(`Notes go in ${box.home}/notes, not ${box.project}/docs or /Users/kim/x, for /home/dashboard`),
    ],
    ...[await guard("--path", `${box.project}/gen/**`), await guard("--path", `${box.home}/.ssh/**`)],
  ]);
  assert.deepEqual(written(box).rules, [
    { text: "Notes go in ~/notes, not docs or ~/x, for /home/dashboard" },
    { text: "no changes to gen/**", guards: [{ path: "/gen/**" }] },
    { text: "no changes to ~/.ssh/**", guards: [{ path: "~/.ssh/**" }] },
  ]);
  await box.fails(
    ["rules", "share", await guard("--command", `${box.home}/bin/deploy now`)],
    1,
    /folder of this machine/,
  );
});

test("nothing is written for a secret, a wrong id, another project's rule or a broken file", async (box) => {
  const good = await box.add("Indent with tabs"), secret = await box.add("Log in with password=hunter2Xy9!");
  const foreign = (await box.json(["add", "Use spaces"], { cwd: box.folder("other") })).id;
  await box.fails(["rules", "share", good, secret], 1, /held a secret, so nothing is shared/);
  for (const id of ["nope", foreign]) await box.fails(["rules", "share", good, id], 1, /no rule in force here/);
  await box.fails(["rules", "share", await box.add("Freeze", "--until", "2099-01-01")], 1, /ends on a date/);
  const ban = await box.add("Never run `psql postgres://admin:hunter2secret@db.internal/prod`");
  await box.fails(["rules", "share", ban, "--text", "Stay off production"], 1, /a guard of \w+ held a secret/);
  await box.fails(["rules", "share"], 2, /ID is missing/);
  assert.deepEqual([...Deno.readDirSync(box.project)], []);
  await box.ok(["rules", "share", secret, "--text", "Log in with the team's account"]);
  assert.deepEqual(written(box).rules, [{ text: "Log in with the team's account" }]);

  box.write(fileOf(box), '{\n"rules": [\n{"text" "x"}]}');
  await box.fails(["rules", "share", good], 1, /can't be read, so nothing is shared: line 3/);
  Deno.removeSync(`${box.project}/.holdfast`, { recursive: true });
  Deno.symlinkSync(box.folder("outside"), `${box.project}/.holdfast`);
  await box.fails(["rules", "share", good], 1, /symbolic link/);
});

test("whoever shared a rule meets it once, and hears that the other copy holds when they end one", async (box) => {
  const text = "Never run `npm publish`", id = await box.add(text);
  const [shared] = await box.json(["rules", "share", id]), session = new ClaudeSession(box);
  assert.equal(times(await session.fire("SessionStart:startup"), text), 1);
  assert.equal(times(await denial(session, "npm publish"), text), 1);
  assert.deepEqual((await box.json(["rules"])).map(({ from }) => from), [
    `added by you, and in .holdfast/rules.jsonc as ${shared.id}`,
  ]);
  assert.match(await box.ok(["forget", id]), new RegExp(`holds until \`holdfast forget ${shared.id}\``));
  assert.ok(await session.stops("npm publish"));
});
