import assert from "node:assert/strict";
import { EXECUTABLE, ROOT, test, times } from "../support/sandbox.ts";
import { Claude, OVERFLOW } from "./claude.ts";
import { firstRequests } from "./rig.ts";

const LEARNING = "Deploy only from the quokka branch", PLUGIN = ["--plugin-dir", `${ROOT}/plugin`];

for (const alsoInSettings of [false, true]) {
  test(`the plugin${alsoInSettings ? " beside the installed hooks" : ""} delivers each block once`, async (box) => {
    const claude = new Claude(box);
    if (alsoInSettings) await box.ok(["--install"]);
    else box.link("holdfast", EXECUTABLE);
    await box.add(LEARNING);
    await claude.start(...PLUGIN).say("Hello", [...OVERFLOW, ...OVERFLOW]);
    await claude.say("/compact");
    await claude.say("Go on");
    await claude.stop();
    assert.deepEqual(firstRequests(claude.requests).map((text) => times(text, LEARNING)), [1, 1, 1, 1]);
  });
}

test("the plugin's commands remember through MCP and show what was restored", async (box) => {
  const claude = new Claude(box), tool = "mcp__plugin_holdfast_holdfast__remember";
  box.link("holdfast", EXECUTABLE);
  const saved = await claude.start(...PLUGIN).say(`/holdfast:remember ${LEARNING}`, [{
    tool,
    input: { text: LEARNING },
  }]);
  await claude.say("Go on", OVERFLOW);
  const shown = await claude.say("/holdfast:restored");
  await claude.stop();
  assert.match(saved, /Saved as \w+/);
  assert.match(shown, /SessionStart:compact in \w+, delivery confirmed[^]*would restore now:\s+<holdfast>[^]*quokka/);
});

test("without the executable the plugin does no harm, and says so once", async (box) => {
  const claude = new Claude(box), told = [];
  for (let i = 0; i < 2; i++) {
    assert.doesNotMatch(await claude.once("Hello", ...PLUGIN), /needs the holdfast executable/);
    told.push(JSON.stringify(claude.peer.inbox).includes("needs the holdfast executable"));
  }
  assert.deepEqual(told, [true, false]);
});

test("the plugin validates, and installs from the checkout as its README says", async (box) => {
  const claude = new Claude(box);
  box.link("holdfast", EXECUTABLE);
  await box.add(LEARNING);
  for (const line of ["validate plugin", "marketplace add ./", "install holdfast@holdfast"]) {
    const { code, out, err } = await box.exec(claude.program, ["plugin", ...line.split(" ")], { cwd: ROOT });
    assert.equal(code, 0, out + err);
    assert.doesNotMatch(out, /Validation passed with warnings/);
  }
  assert.equal(times(await claude.once("Hello"), LEARNING), 1);
});
