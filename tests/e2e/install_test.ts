import assert from "node:assert/strict";
import { namesIn, stat } from "../../lib/system/files.ts";
import { EXECUTABLE, ROOT, test } from "../support/sandbox.ts";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "SubagentStart",
  "PreCompact",
  "PostCompact",
  "Stop",
  "SessionEnd",
  "PreToolUse",
];
const group = (command) => ({ hooks: [{ type: "command", command }] });
const hooksIn = (box, file) => JSON.parse(box.read(file).replace(/^\ufeff/, "")).hooks;
const commands = (groups) => groups.flatMap(({ hooks }) => hooks.map(({ command }) => command));

/** A Claude Code of some version, with a settings file if its content is given. Returns that file's path. */
function claude(box, content, version = "2.1.358") {
  const file = `${box.home}/.claude/settings.json`;
  box.script("claude", `echo "${version} (Claude Code)"`);
  return content === undefined
    ? file
    : box.write(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

test("install registers each event with a timeout, says that model calls are on, and ends with the check", async (box) => {
  const file = claude(box), out = await box.ok(["--install"]), once = box.read(file);
  const entry = { hooks: [{ type: "command", command: `'${box.installed}' hook --host claude`, timeout: 5 }] };
  const PreToolUse = [{ matcher: "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit", ...entry }];
  assert.deepEqual(hooksIn(box, file), { ...Object.fromEntries(EVENTS.map((event) => [event, [entry]])), PreToolUse });
  assert.match(out, /Model calls are on[^]*export PATH=[^]*ok +Claude Code +the command of 8 hooks answers/);
  const again = await box.ok(["--install"], { env: { PATH: `${box.home}/.local/bin:${box.bin}` } });
  assert.deepEqual([box.read(file), /already registered/.test(again), /export PATH/.test(again)], [once, true, false]);
  assert.deepEqual(await box.texts(), [], "the check's sample stays in its scratch folder");
});

test("with no host found, Claude Code is served; otherwise every host found", async (box) => {
  const hosts = async () => (await box.json(["--install", "--dry-run"])).hosts.map(({ host }) => host);
  assert.deepEqual(await hosts(), ["claude"]);
  assert.deepEqual(namesIn(box.home), [], "a dry run writes nothing");
  box.folder("home/.codex");
  box.script("gemini", "exit 0");
  assert.deepEqual(await hosts(), ["codex", "gemini"]);
});

test("other tools' hooks, and one that only mentions our name, are untouched", async (box) => {
  const theirs = [group("other-tool start"), group("echo holdfast hook is great"), group("cat ~/holdfast/notes.md")];
  const file = claude(box, { model: "opus", hooks: { SessionStart: theirs } }), before = box.read(file);
  await box.ok(["--install"]);
  assert.deepEqual(hooksIn(box, file).SessionStart.slice(0, -1), theirs);
  await box.ok(["--uninstall"]);
  assert.equal(box.read(file), before);
});

for (
  const [name, text] of Object.entries({
    "a BOM and CRLF": '\ufeff{\r\n  "model": "opus"\r\n}\r\n',
    "tabs and no final newline": '{\n\t"hooks": {\n\t\t"Stop": []\n\t}\n}',
    "four spaces and non-ASCII text": '{\n    "env": { "GREETING": "grüß 世界 \\u00e9" },\n    "hooks": { }\n}\n',
    "one line": '{"a":1}',
    "an empty file": "",
    "no file": undefined,
  })
) {
  test(`uninstall gives back the same bytes: ${name}`, async (box) => {
    const file = claude(box, text);
    await box.ok(["--install"]);
    assert.deepEqual(Object.keys(hooksIn(box, file)).sort(), EVENTS.toSorted());
    await box.ok(["--uninstall"]);
    assert.equal(box.read(file), text);
  });
}

for (const [name, text] of [["comment", '{\n  // mine\n  "a": 1\n}\n'], ["trailing comma", '{\n  "a": 1,\n}\n']]) {
  test(`a ${name} is kept, warned of by its line, and fails the doctor`, async (box) => {
    const file = claude(box, text);
    const [, line] = /comment or trailing comma on line (\d+)/.exec(await box.ok(["--install"]));
    assert.match(box.read(file).split("\n").slice(line - 1).join("\n"), /^ +(\/\/ mine|\},\n\}\n$)/);
    await box.fails(["doctor"], 1, /comment or trailing comma on line \d+/);
    await box.ok(["--uninstall"]);
    assert.equal(box.read(file), text);
  });
}

test("settings that don't parse, or have the wrong shape, are named by line and column and left alone", async (box) => {
  for (
    const [text, place] of [['{\n  "a": 1\n  "b": 2\n}', "line 3, column 3"], ['{"hooks": []}', "line 1, column 11"]]
  ) {
    const file = claude(box, text);
    await box.fails(["--install"], 1, new RegExp(`${file}: ${place}`));
    assert.deepEqual([box.read(file), stat(box.installed)], [text, undefined]);
  }
});

test("a symlinked settings file is edited through the link, and keeps its mode", async (box) => {
  const target = box.write(`${box.root}/dotfiles/claude.json`, "{}\n", 0o640), file = claude(box);
  box.folder("home/.claude");
  Deno.symlinkSync("../../dotfiles/claude.json", file);
  await box.ok(["--install"]);
  assert.deepEqual([Deno.lstatSync(file).isSymlink, stat(target).mode & 0o777], [true, 0o640]);
  assert.deepEqual([Object.keys(hooksIn(box, target)), namesIn(`${box.root}/dotfiles`)], [EVENTS, ["claude.json"]]);
});

test("CLAUDE_CONFIG_DIR names the only profile that changes", async (box) => {
  const first = claude(box, "{}"), second = box.folder("second");
  await box.ok(["--install"], { env: { CLAUDE_CONFIG_DIR: second } });
  assert.deepEqual([box.read(first), Object.keys(hooksIn(box, `${second}/settings.json`))], ["{}", EVENTS]);
});

test("the registered command runs from an awkward home, after the download is deleted", async (box) => {
  const file = claude(box), download = `${box.folder("downloads")}/holdfast-1`;
  Deno.copyFileSync(EXECUTABLE, download);
  assert.equal((await box.exec(download, ["--install"])).code, 0);
  Deno.removeSync(download);
  await box.add("Prefer rebase to merge");
  const { out } = await box.exec("/bin/sh", ["-c", commands(hooksIn(box, file).SessionStart)[0]], { input: "{}" });
  assert.match(out, /Prefer rebase to merge/);
}, { home: "the o'home (old) $x" });

test("an entry for another path is replaced, and not doubled", async (box) => {
  const old = group("'/opt/old/holdfast' hook --host claude"), file = claude(box, { hooks: { Stop: [old, old] } });
  await box.ok(["--install"]);
  assert.deepEqual(commands(hooksIn(box, file).Stop), [`'${box.installed}' hook --host claude`]);
});

test("the user's wrapper stays, with no second entry, and uninstall points to it", async (box) => {
  const wrapper = `env QUIET=1 '${box.installed}' hook --host claude | tee /dev/null`;
  const file = claude(box, { hooks: { SessionStart: [group(wrapper)] } });
  await box.ok(["--install"]);
  assert.deepEqual(commands(hooksIn(box, file).SessionStart), [wrapper]);
  assert.match(await box.ok(["--uninstall"]), /Your own hook in .* still runs holdfast/);
  assert.deepEqual(hooksIn(box, file), { SessionStart: [group(wrapper)] });
});

test("events follow the host's version, up and down", async (box) => {
  const file = claude(box, undefined, "2.0.72"), has = () => "PostCompact" in hooksIn(box, file);
  assert.match(await box.ok(["--install"]), /PostCompact is left out: it needs Claude Code 2\.1\.76/);
  assert.equal(has(), false);
  claude(box, undefined, "2.1.76");
  await box.ok(["--install"]);
  assert.equal(has(), true);
  claude(box, undefined, "2.0.72");
  await box.fails(["doctor"], 1, /2\.0\.72 does not know PostCompact/);
  await box.ok(["doctor", "--fix"]);
  assert.equal(has(), false);
});

test("an upgrade replaces the executable while hooks run, and none fails", async (box) => {
  claude(box);
  await box.ok(["--install"]);
  await box.add("Prefer rebase to merge");
  const { ino } = stat(box.installed), payload = { hook_event_name: "SubagentStart" };
  const outputs = [];
  let upgrading = true;
  const upgrade = box.ok(["--install"]).finally(() => upgrading = false);
  while (upgrading) {
    const { out, err } = await box.exec(box.installed, ["hook"], { input: JSON.stringify(payload) });
    outputs.push(out + err);
  }
  await upgrade;
  assert.deepEqual(outputs.filter((output) => !output.includes("rebase")), []);
  assert.notEqual(stat(box.installed).ino, ino);
});

test("uninstall keeps the data; --purge removes ours and the executable, and nothing else", async (box) => {
  claude(box);
  box.env.XDG_CACHE_HOME = box.folder("cache");
  await box.ok(["--install"]);
  await box.add("Prefer rebase to merge");
  await box.hook("SessionStart");
  await box.settle();
  await box.ok(["--uninstall"]);
  assert.deepEqual(await box.texts(), ["Prefer rebase to merge"]);
  box.write(`${box.data}/theirs.txt`, "mine");
  await box.ok(["--uninstall", "--purge"]);
  assert.deepEqual([namesIn(box.data), stat(box.installed), namesIn(box.env.XDG_CACHE_HOME)], [
    ["theirs.txt"],
    undefined,
    [],
  ]);
});

test("doctor finds a lost executable, a lost entry and disabled hooks, and --fix repairs the first two", async (box) => {
  const file = claude(box);
  await box.fails(["doctor"], 1, /in no host's settings[^]*holdfast --install/);
  await box.ok(["--install"]);
  const { Stop: _, ...hooks } = hooksIn(box, file);
  box.write(file, JSON.stringify({ hooks }));
  Deno.removeSync(box.installed);
  await box.fails(["doctor"], 1, /no hook for Stop[^]*exited with 127[^]*doctor --fix/);
  assert.equal((await box.json(["doctor", "--fix"])).ok, true);
  box.write(file, JSON.stringify({ disableAllHooks: true, hooks: hooksIn(box, file) }));
  await box.fails(["doctor"], 1, /disableAllHooks/);
});

test("doctor names settings that are not UTF-8, and still makes its other checks", async (box) => {
  const file = claude(box);
  await box.ok(["--install"]);
  Deno.writeFileSync(file, new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]));
  const { code, out } = await box.run(["doctor", "--json"]), { checks } = JSON.parse(out);
  assert.deepEqual([code, checks[0].detail], [1, `${file} is not UTF-8 text; save it as UTF-8`]);
  assert.ok(checks.some(({ status }) => status === "ok"));
});

test("Gemini CLI's command succeeds when the executable is gone, and its timeout is in milliseconds", async (box) => {
  await box.ok(["--install", "--host", "gemini"]);
  const [{ command, timeout }] = hooksIn(box, `${box.home}/.gemini/settings.json`).BeforeAgent[0].hooks;
  Deno.removeSync(box.installed);
  assert.deepEqual([timeout, await box.exec("/bin/sh", ["-c", command])], [5_000, { code: 0, out: "", err: "" }]);
});

test("doctor names Gemini CLI's sandbox, Copilot CLI's switch, and an OpenCode plugin that is out of date", async (box) => {
  for (const host of ["gemini", "copilot", "opencode"]) await box.ok(["--install", "--host", host]);
  await box.ok(["doctor"], { env: { GEMINI_SANDBOX: "false" } });
  await box.fails(["doctor"], 1, /sandbox is on/, { env: { GEMINI_SANDBOX: "docker" } });
  const settings = `${box.home}/.gemini/settings.json`, plugin = `${box.home}/.config/opencode/plugins/holdfast.js`;
  box.write(settings, box.read(settings).replace("{", '{ "tools": { "sandbox": true },'));
  box.write(`${box.home}/.copilot/settings.json`, '{ "disableAllHooks": true }');
  box.write(plugin, box.read(plugin).replace("5000", "500"));
  await box.fails(["doctor"], 1, /sandbox is on[^]*out\s+of\s+date[^]*disableAllHooks/);
  await box.ok(["doctor", "--fix", "--host", "opencode"]);
});

test("every host's files are as they were after two installs and an uninstall, and the user's own are never ours", async (box) => {
  const theirs = {
    ".config/opencode/opencode.json": '{\r\n\t// mine\r\n\t"mcp": {},\r\n}',
    ".copilot/mcp-config.json": '\ufeff{"mcpServers":{"other":{"command":"x"}}}',
    ".claude/commands/holdfast.md": "My own command for holdfast",
    ".codex/config.toml": "",
    ".gemini/GEMINI.md": "",
  };
  for (const [name, text] of Object.entries(theirs)) box.write(`${box.home}/${name}`, text);
  box.env.XDG_CACHE_HOME = box.folder("cache");
  const changes = async () => (await box.json(["--install", "--mcp"])).hosts.map(({ changed }) => changed.length);
  assert.deepEqual([await changes(), await changes()], [[2, 4, 2, 3, 3], [0, 0, 0, 0, 0]]);
  await box.ok(["--uninstall", "--purge"]);
  const left = box.filesHolding("", box.home).map((file) => [file.slice(box.home.length + 1), box.read(file)]);
  assert.deepEqual([Object.fromEntries(left), namesIn(`${box.home}/.codex/skills`)], [theirs, []]);

  const plugin = box.write(`${box.home}/.config/opencode/plugins/holdfast.js`, "export const Mine = () => ({});");
  await box.fails(["--install", "--host", "opencode"], 1, /is not one that holdfast wrote/);
  await box.ok(["--uninstall"]);
  assert.match(box.read(plugin), /Mine/);
});

test("--mcp registers the server with each host, and uninstall gives back each file", async (box) => {
  claude(box);
  const files = {
    ".claude.json": '{"numStartups":3}',
    ".codex/config.toml": '# mine\nmodel = "x"',
    ".gemini/settings.json": '{\n  // mine\n  "mcpServers": { "other": { "command": "x" } }\n}\n',
  };
  for (const [name, text] of Object.entries(files)) box.write(`${box.home}/${name}`, text);
  await box.ok(["--install", "--mcp"]);
  for (const name in files) {
    assert.match(box.read(`${box.home}/${name}`), /holdfast",?\s*"?args"? ?[:=] ?\[\s*"mcp"/, name);
  }
  await box.ok(["--uninstall"]);
  for (const name in files) assert.equal(box.read(`${box.home}/${name}`), files[name]);
});

test("the plugin has the installer's events and timeouts, and this version", async (box) => {
  const file = claude(box);
  const shape = (hooks) => Object.entries(hooks).map(([event, [{ hooks }]]) => [event, hooks[0].timeout]);
  await box.ok(["--install"]);
  assert.deepEqual(shape(hooksIn(box, `${ROOT}/plugin/hooks/hooks.json`)), shape(hooksIn(box, file)));
  const manifest = JSON.parse(box.read(`${ROOT}/plugin/.claude-plugin/plugin.json`));
  assert.equal(manifest.version, (await box.json(["--version"])).version);
});
