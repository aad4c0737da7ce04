// A session's text goes only where the session went. Each test has two mocks, and one of them must hear nothing.
import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { Gemini } from "./gemini.ts";
import { OpenCode } from "./opencode.ts";

const SAID = "hm, staging is on 6543 and not on the usual port";
const json = (box, file, value) => box.write(file, JSON.stringify(value));
const keys = ({ requests }) => [
  ...new Set(
    requests.flatMap(({ headers }) =>
      ["authorization", "x-api-key", "x-goog-api-key"].flatMap((name) =>
        headers.get(name)?.replace("Bearer ", "") ?? []
      )
    ),
  ),
];
const skipped = async (box) => (await box.json(["status"])).model.skipped.map(({ reason }) => reason).join("\n");

/** Once background work is over: one call went to `own`, with only that key, and nothing to `other`. */
async function assertOnly(box, own, key, other) {
  await box.settle();
  assert.deepEqual([await skipped(box), own.sent("distil").length, keys(own), other.requests], ["", 1, [key], []]);
  assert.deepEqual(box.filesHolding(key), []);
}

/** Codex with its default provider, and `work`, an on-premises one that this TOML defines. */
async function twoProviders(box) {
  const work = new Codex(box), usual = new Codex(box);
  box.env.WORK_KEY = "key-of-work";
  await box.ok(["--install", "--host", "codex"]);
  await (await usual.connect()).trust();
  await usual.stop();
  const table = `{ name = "work", base_url = "${work.url}", env_key = "WORK_KEY" }`;
  const exec = async (...args) => {
    const { code, err } = await box.exec(usual.program, ["exec", "--skip-git-repo-check", ...args, SAID]);
    assert.equal(code, 0, err);
  };
  return { work, usual, table, exec };
}

test("Codex: a session under --profile is distilled by that profile's provider", async (box) => {
  const { work, usual, table, exec } = await twoProviders(box);
  box.write(`${box.home}/.codex/work.config.toml`, `model_provider = "mock"\nmodel_providers.mock = ${table}\n`);
  await exec("--profile", "work");
  await assertOnly(box, work, "key-of-work", usual);
});

test("Codex: a provider chosen with -c gets the call, and one defined there gets none", async (box) => {
  const { work, usual, table, exec } = await twoProviders(box);
  box.write(usual.config, `${box.read(usual.config)}\n[model_providers]\nwork = ${table}\n`);
  await exec("-c", "model_provider=work");
  await assertOnly(box, work, "key-of-work", usual);
  await exec("-c", `model_providers.mock=${table}`);
  await box.settle();
  assert.deepEqual([work.sent("distil").length, usual.requests], [1, []]);
  assert.match(await box.ok(["status"]), /Skipped +\S+ \(Codex\): its provider was defined on the command line/);
});

test("Codex: a session under --oss is distilled by the local model", async (box) => {
  const { work, usual, exec } = await twoProviders(box);
  box.env.CODEX_OSS_BASE_URL = work.url;
  await exec("--oss", "--local-provider", "lmstudio", "-m", "mock");
  await box.settle();
  assert.deepEqual([work.sent("distil").map(({ body }) => body.model), keys(work), usual.requests], [["mock"], [], []]);
});

/** Claude Code with one endpoint in the user's settings, and a gateway in the project's. */
function twoEndpoints(box, project) {
  const gateway = new Claude(box), usual = new Claude(box);
  Object.assign(box.env, { ANTHROPIC_BASE_URL: undefined, ANTHROPIC_API_KEY: undefined });
  json(box, `${box.home}/.claude/settings.json`, { env: { ANTHROPIC_BASE_URL: usual.url } });
  json(box, `${box.home}/.claude/.credentials.json`, {
    claudeAiOauth: { accessToken: "personal-token", expiresAt: 4e12, scopes: ["user:inference"] },
  });
  json(box, ".claude/settings.local.json", { ...project, env: { ANTHROPIC_BASE_URL: gateway.url, ...project.env } });
  return { gateway, usual };
}

for (
  const [how, project] of Object.entries({
    "its own key": { env: { ANTHROPIC_AUTH_TOKEN: "key-of-work" } },
    "an apiKeyHelper": { apiKeyHelper: "cat key.txt" },
  })
) {
  test(`Claude Code: a project's gateway with ${how} gets the call, and never the personal login`, async (box) => {
    const { gateway, usual } = twoEndpoints(box, project);
    box.write("key.txt", "key-of-work");
    await box.ok(["--install"]);
    await gateway.once(SAID);
    await assertOnly(box, gateway, "key-of-work", usual);
  });
}

test("Claude Code: settings given on the command line get the call, and an edit mid-session moves nothing", async (box) => {
  const { gateway, usual } = twoEndpoints(box, { apiKeyHelper: "echo key-of-work" });
  Deno.renameSync(`${box.project}/.claude/settings.local.json`, `${box.root}/work.json`);
  await box.ok(["--install"]);
  await gateway.once(SAID, "--settings", `${box.root}/work.json`);
  await assertOnly(box, gateway, "key-of-work", usual);

  await gateway.start("--settings", `${box.root}/work.json`).say(SAID);
  json(box, `${box.root}/work.json`, {});
  await gateway.stop();
  await box.settle();
  assert.deepEqual([gateway.sent("distil").length, usual.requests], [1, []]);
  assert.match(await skipped(box), /another endpoint/);
});

test("Claude Code: `learn --history` and the curator keep a project's text at its gateway", async (box) => {
  const { gateway, usual } = twoEndpoints(box, { apiKeyHelper: "echo key-of-work" });
  await gateway.once(SAID);
  assert.match(await box.ok(["learn", "--history", "--yes"]), /Skipped .*it used a gateway/);
  assert.deepEqual(gateway.sent("distil"), []);
  await box.ok(["learn", "--history", ...gateway.named()]);
  await assertOnly(box, gateway, "key-of-work", usual);

  await box.ok(["--install"]);
  await box.ok(["curate"]);
  await gateway.once("ok");
  for (const text of ["quokka deploys go out from main", "quokka deploys go out from the release branch"]) {
    await box.import([{ text }]);
  }
  const here = box.project;
  box.project = box.folder("personal");
  await usual.once("ok");
  await box.settle();
  await box.ok(["curate"]);
  assert.doesNotMatch(JSON.stringify(usual.requests), /quokka/);
  gateway.answer = { merges: [], contradictions: [] };
  await box.ok(["curate"], { cwd: here });
  assert.match(gateway.sent("distil").at(-1).text, /quokka/);
  assert.deepEqual([keys(gateway), keys(usual)], [["key-of-work"], ["personal-token"]]);
});

test("Claude Code: a session that is due is not sent from another session's environment", async (box) => {
  const work = new Claude(box), ofWork = { ...box.env }, usual = new Claude(box), ofUsual = { ...box.env };
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.dailyCalls", "0"]);
  box.env = ofWork;
  await work.once(`WORK_SECRET ${SAID}`);
  await box.settle();
  await box.ok(["config", "set", "model.dailyCalls", "9"]);
  box.env = ofUsual;
  await usual.once(SAID);
  await box.settle();
  assert.match(await box.ok(["learn"]), /Skipped \S+ \(Claude Code\): it ran with another endpoint, key or login/);
  assert.deepEqual([usual.sent("distil").length, work.sent("distil").length], [1, 0]);
  assert.doesNotMatch(JSON.stringify(usual.requests), /WORK_SECRET/);
  assert.match(await skipped(box), /another endpoint/);
  await box.ok(["learn"], { env: ofWork });
  assert.deepEqual([work.sent("distil").length, await skipped(box)], [1, ""]);
});

test("Claude Code: with a setup-token login no call is tried, doctor says why, and `learn` works", async (box) => {
  const claude = new Claude(box);
  Object.assign(box.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "token-from-setup" });
  await box.ok(["--install"]);
  await claude.once(SAID);
  await box.settle();
  assert.deepEqual([claude.sent("distil"), (await box.json(["status"])).model.calls], [[], 0]);
  assert.match(await box.ok(["doctor"]), /background learning is off[^]*setup-token/);
  await box.ok(["learn"]);
  await assertOnly(box, claude, "token-from-setup", { requests: [] });
});

test("Gemini CLI: a project's choice of login holds for the call", async (box) => {
  const vertex = new Gemini(box), usual = new Gemini(box);
  Object.assign(box.env, { GOOGLE_VERTEX_BASE_URL: vertex.url, GOOGLE_API_KEY: "key-of-work" });
  json(box, ".gemini/settings.json", { security: { auth: { selectedType: "vertex-ai" } } });
  await box.ok(["--install", "--host", "gemini"]);
  await vertex.once(SAID);
  await box.settle();
  assert.deepEqual([vertex.sent("distil").length, usual.requests], [1, []]);
  assert.equal(keys(vertex).length, 1);
});

test("OpenCode: a project's own address for a provider gets the call", async (box) => {
  const work = new OpenCode(box), usual = new OpenCode(box);
  box.write("key.txt", "key-of-work");
  json(box, "opencode.json", { provider: { mock: { options: { baseURL: work.url, apiKey: "{file:key.txt}" } } } });
  await box.ok(["--install", "--host", "opencode"]);
  await work.once(SAID);
  await assertOnly(box, work, "key-of-work", usual);
});

test("OpenCode: a stored key and the small model are used, and a provider that a plugin handles gets no call", async (box) => {
  const host = new OpenCode(box), settings = JSON.parse(box.read(host.settings));
  delete settings.provider.mock.options.apiKey;
  settings.provider.mock.models.tiny = {};
  json(box, host.settings, { ...settings, small_model: "mock/tiny" });
  json(box, `${box.home}/.local/share/opencode/auth.json`, { mock: { type: "api", key: "stored-key" } });
  await box.ok(["--install"]);
  await host.once(SAID);
  await assertOnly(box, host, "stored-key", { requests: [] });
  assert.equal(host.sent("distil")[0].body.model, "tiny");

  const auth = `{ provider: "mock", methods: [], loader: async () => ({ fetch: (...args) => fetch(...args) }) }`;
  box.write(".opencode/plugins/gateway.js", `export const Gateway = async () => ({ auth: ${auth} });`);
  await host.once(SAID);
  await box.settle();
  assert.equal(host.sent("distil").length, 1);
  assert.match(await skipped(box), /another plugin may handle/);
});
