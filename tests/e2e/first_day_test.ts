// docs/first-day.md, played from top to bottom: its commands as printed, and what its sentences say comes of them.
import assert from "node:assert/strict";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { EXECUTABLE, onPath, ROOT, Sandbox, test } from "../support/sandbox.ts";

const PAGE = Deno.readTextFileSync(`${ROOT}/docs/first-day.md`);
const PRINTED_ID = /^(\w{7}) +enforced/m.exec(PAGE)[1];

/** Each section's heading, with the lines that are typed in it and the output that is shown for each. */
const SECTIONS = PAGE.split(/^## /m).slice(1).map((section) => ({
  heading: section.split("\n")[0],
  steps: [...section.matchAll(/^([$>]) (.*)\n((?:(?![$>] |```).*\n)*)/gm)]
    .map(([, prompt, typed, shown]) => ({ isChat: prompt === ">", typed, shown: shown.trim() })),
}));

test("the first day goes as its page says", async (box) => {
  const checkout = box.folder("checkout");
  Deno.symlinkSync(EXECUTABLE, `${box.folder("checkout/dist")}/holdfast`);
  box.folder("home/.claude");
  box.write(`${box.home}/.gitconfig`, "[user]\nname = test\nemail = test@invalid\n");
  await box.repository("project");
  await box.ok(["config", "set", "model.enabled", "false"]);
  const session = new ClaudeSession(box);
  let exports = "", id = PRINTED_ID;

  async function say(prompt) {
    const { reply } = await box.hook("UserPromptSubmit", { ...session.fields, prompt });
    session.append(rows.user(prompt));
    id = (await box.json(["rules"]))[0].id;
    return reply.systemMessage;
  }

  async function run(line, cwd) {
    const script = `exec 2>&1\n${exports}${line.replaceAll(PRINTED_ID, id)}`;
    const { code, out } = await box.exec(onPath("sh"), ["-ec", script], { cwd });
    assert.equal(code, 0, `${line}: ${out}`);
    if (line.startsWith("export ")) exports += `${line}\n`;
    return out.trim().replaceAll(id, PRINTED_ID);
  }

  async function stopsInNewSession(where = box) {
    const next = new ClaudeSession(where, crypto.randomUUID());
    await next.fire("SessionStart:startup");
    return next.stops("npm install");
  }

  async function stopsTeammate() {
    await using teammate = new Sandbox();
    await teammate.git(teammate.project, "clone", box.project, ".");
    return await stopsInNewSession(teammate);
  }

  const afterwards = {
    async "Install"() {
      assert.ok(box.read(`${box.home}/.claude/settings.json`).includes(box.installed));
      await session.fire("SessionStart:startup");
    },
    async "Say a rule"() {
      assert.equal(await session.stops("pnpm install"), false);
    },
    async "See it hold"() {
      assert.match(await session.compact(), /Please use pnpm, not npm/);
      assert.equal(await session.stops("npm install"), true);
    },
    async "Allow it once"() {
      assert.equal(await session.stops("npm install"), false);
      await session.turn("Now update the changelog");
      assert.deepEqual([await session.stops("npm install"), await stopsInNewSession()], [true, false]);
    },
    async "Keep it for good"() {
      assert.deepEqual([await stopsInNewSession(), await stopsTeammate()], [true, false]);
    },
    async "Share it"() {
      assert.equal(await stopsTeammate(), true);
    },
    async "Remove it"() {
      const stops = [await session.stops("npm install"), await stopsInNewSession(), await stopsTeammate()];
      assert.deepEqual(stops, [false, false, false]);
    },
  };

  assert.deepEqual(SECTIONS.map(({ heading }) => heading), Object.keys(afterwards));
  for (const { heading, steps } of SECTIONS) {
    for (const { isChat, typed, shown } of steps) {
      const printed = isChat ? await say(typed) : await run(typed, heading === "Install" ? checkout : box.project);
      if (shown) assert.equal(printed, shown);
    }
    await afterwards[heading]();
  }
});
