// Text goes only where it is shown to have gone.
import assert from "node:assert/strict";
import { ClaudeSession, fakeModel, rows } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const SAID = "hm, the numbat api lives in services";
const EVENTS = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"];
const lowerFirst = (name) => name[0].toLowerCase() + name.slice(1);

/** The payloads of programs that run the hooks in Claude Code's settings. */
const OTHERS = {
  "VS Code": (event, { root, project }) => ({
    ...{ timestamp: "2026-12-01T10:00:00Z", hook_event_name: event, session_id: "s1", cwd: project },
    transcript_path: `${root}/Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/s1.jsonl`,
  }),
  "Cursor": (event, { project }) => ({
    hook_event_name: lowerFirst(event),
    session_id: "s1",
    workspace_roots: [project],
  }),
  "Grok Build": (event, { project }) => ({
    hookEventName: event,
    sessionId: "s1",
    cwd: project,
    workspaceRoot: project,
  }),
  "Qwen Code": (event, { home, project }) => ({
    ...{ timestamp: "2026-12-01T10:00:00Z", hook_event_name: event, session_id: "s1", cwd: project },
    transcript_path: `${home}/.qwen/projects/p/chats/s1.jsonl`,
  }),
  "a program that names its events in another way": (event, { project }) => ({ event, session_id: "s1", cwd: project }),
};

for (const [name, payloadOf] of Object.entries(OTHERS)) {
  test(`${name} gets no reply and no background call`, async (box) => {
    const calls = fakeModel(box);
    await box.add("Tags are signed");
    // As when it was started from a shell of Claude Code's.
    const env = { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_PROJECT_DIR: box.project };
    for (const args of [["hook", "--host", "claude"], ["hook"]]) {
      for (const event of EVENTS) {
        assert.equal(
          await box.ok(args, { env, input: JSON.stringify({ ...payloadOf(event, box), prompt: SAID }) }),
          "",
        );
      }
    }
    await box.settle();
    assert.deepEqual([calls(), box.filesHolding("numbat")], [[], []]);
  });
}

test("a caller that only looks like Claude Code gets no background call, and `status` says why", async (box) => {
  const calls = fakeModel(box), transcript_path = box.write(`${box.root}/other/s1.jsonl`, "");
  for (const event of EVENTS) await box.hook(event, { transcript_path, prompt: SAID });
  await box.settle();
  await box.ok(["learn", "--history", "--yes"]);
  assert.deepEqual(calls(), []);
  assert.match(await box.ok(["status"]), /nothing shows that Claude Code ran it/);
  assert.equal((await box.hook("BrandNewEvent")).out, "");
});

/** Past sessions, each named for what its transcript shows. */
function pastSessions(box) {
  const reply = (id, requestId) => ({ type: "assistant", requestId, message: { id, content: [] } });
  const shown = {
    anthropic: [rows.route("anthropic")],
    oldAnthropic: [reply("msg_01AbCdEfGhIjKlMnOpQrStUv", "req_011AbCd")],
    bedrock: [rows.route("bedrock")],
    oldBedrock: [reply("msg_bdrk_01AbCd")],
    gateway: [rows.route("customEndpoint")],
    oldGateway: [reply("chatcmpl-7")],
    both: [rows.route("bedrock"), rows.route("anthropic")],
    nothing: [],
  };
  for (const [id, facts] of Object.entries(shown)) {
    new ClaudeSession(box, id).append(
      rows.user(`the api of #${id}# lives in services`, { cwd: box.project }),
      ...facts,
    );
  }
  const calls = fakeModel(box);
  return { all: Object.keys(shown).sort(), sent: () => calls().map((call) => /#(\w+)#/.exec(call)[1]).sort() };
}

const GATEWAY = { ANTHROPIC_BASE_URL: "https://me:urlpass77@gateway.invalid:8443/v1", ANTHROPIC_API_KEY: "plainkey" };

for (
  const [to, env, expected] of [
    ["api.anthropic.com", { ANTHROPIC_API_KEY: "plainkey" }, ["anthropic", "oldAnthropic"]],
    ["bedrock", { CLAUDE_CODE_USE_BEDROCK: "1" }, ["bedrock", "oldBedrock"]],
    ["gateway.invalid:8443", GATEWAY, []],
  ]
) {
  test(`\`learn --history\` sends to ${to} only what is shown to have gone there, until it is named`, async (box) => {
    const { all, sent } = pastSessions(box), rest = all.filter((id) => !expected.includes(id));
    const planned = await box.json(["learn", "--history", "--dry-run"], { env });
    const { out, err } = await box.run(["learn", "--history", "--yes"], { env });
    assert.deepEqual([sent(), planned.estimate.sessions], [expected, expected.length]);
    assert.deepEqual([out.match(/(?<=^Skipped )\w+(?= .*: \w)/gm).sort(), planned.skipped.length], [rest, rest.length]);
    assert.equal(err.includes(`The text of 2 sessions goes to ${to}, through Claude Code.`), expected.length > 0);
    assert.ok(out.includes(`\`--to ${to}\``) && !out.includes("urlpass77"));

    await box.ok(["learn"], { env });
    await box.fails(["learn", "--to", "elsewhere.invalid"], 2, /no call from here goes to "elsewhere.invalid"/, {
      env,
    });
    assert.deepEqual(sent(), expected);
    assert.deepEqual(rest.flatMap((id) => box.filesHolding(`#${id}#`)), []);
    const named = await box.run(["learn", "--history", "--yes", "--to", to], { env });
    assert.deepEqual([sent(), named.err.includes(`${rest.length} sessions goes to ${to}`)], [all, true]);
  });
}

test("a past session's turns in another project are neither read in nor sent", async (box) => {
  const calls = fakeModel(box), blog = await box.repository("blog");
  for (const timed of [true, false]) {
    const session = new ClaudeSession(box, `${timed}`, { timed });
    for (const [cwd, word] of [[box.project, "quoll"], [blog, "numbat"], [box.project, "bilby"]]) {
      session.append(
        rows.user(`remember: the ${word} pays late`, { cwd }),
        rows.reply(`A ${word}.`),
        rows.route("anthropic"),
      );
      await box.ok(["--version"]);
    }
  }
  await box.ok(["learn", "--history"]);
  assert.deepEqual((await box.texts()).sort(), ["the bilby pays late", "the quoll pays late"]);
  assert.deepEqual([calls().join().includes("numbat"), await box.json(["session", "search", "numbat"])], [false, []]);
});

test("Copilot CLI's first prompt may overtake its start, and a learning and a handoff still come once", async (box) => {
  const fire = async (hook_event_name, session_id, rest) => {
    const input = JSON.stringify({ hook_event_name, session_id, cwd: box.project, ...rest });
    return (await box.run(["hook", "--host", "copilot"], { input })).out;
  };
  await box.add("Deploy only from the quokka branch");
  await fire("UserPromptSubmit", "old", { prompt: "From now on write in German." });
  await box.ok(["handoff"]);
  const given = await fire("UserPromptSubmit", "new", { prompt: "How do I deploy the quokka branch?" }) +
    await fire("SessionStart", "new", { source: "new" });
  assert.deepEqual([given.match(/only from the quokka/g).length, given.match(/write in German/g)?.length], [1, 1]);
});
