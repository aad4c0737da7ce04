import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HOSTS } from "../lib/hosts/mod.ts";
import { ownerOf } from "../lib/installer/command.ts";
import { addHooks, eventsFor, findHandlers, removeHandlers } from "../lib/installer/hooks.ts";
import { editJson, jsonOf } from "../lib/system/settings_file.ts";
import { parseDocument } from "../lib/text/jsonc.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const EXECUTABLE = "/bin/holdfast";
const group = fc.record({ hooks: fc.array(fc.record({ command: fc.string() }), { maxLength: 2 }) });
const settings = fc.record({
  env: fc.jsonValue({ maxDepth: 2 }),
  hooks: fc.dictionary(fc.constantFrom("Stop", "SessionStart", "PreToolUse"), fc.array(group, { maxLength: 2 })),
  model: fc.string({ unit: "grapheme" }),
}, { requiredKeys: [] });

/** The settings as someone might have saved them: any indent, line ending, comments, trailing commas and BOM. */
const saved = fc.tuple(
  settings,
  fc.constantFrom(0, 2, 4, "\t"),
  fc.array(fc.nat(7), { minLength: 1 }),
  fc.boolean(),
  fc.constantFrom("", "\ufeff"),
  fc.constantFrom("", "\n"),
)
  .map(([value, indent, dice, crlf, mark, end]) => {
    const lines = JSON.stringify(value, null, indent).split("\n").map((line, i, all) => {
      const die = dice[i % dice.length], closes = /^\s*[}\]]/.test(all[i + 1] ?? "");
      return line + (closes && die % 3 === 1 ? "," : "") +
        (die === 1 || die === 2 ? " // a, b }" : die === 3 ? " /* ] */" : "");
    });
    return (mark + lines.join("\n") + end).replaceAll("\n", crlf ? "\r\n" : "\n");
  });

function install(host, text, before) {
  const wanted = {
    setup: host.setup,
    events: eventsFor(host.setup, "9.0.0"),
    runs: { command: `'${EXECUTABLE}' hook --host ${host.name}` },
  };
  return editJson("settings", text, before, (json, empties) => addHooks(json, empties, wanted));
}

Deno.test("property: installing adds one entry to each event, is idempotent, and is undone to the byte", () =>
  forAll(saved, fc.constantFrom(...HOSTS.filter(({ setup }) => setup.events)), (text, host) => {
    const installed = install(host, text), { hooks: after, ...rest } = parseDocument(jsonOf(installed.text)).value;
    const { hooks: before = {}, ...others } = parseDocument(jsonOf(text)).value;
    assert.deepEqual(rest, others);
    for (const { event } of host.setup.events) assert.deepEqual(after[event].slice(0, -1), before[event] ?? []);
    assert.equal(install(host, installed.text, installed.before).text, installed.text);
    const remove = (json, empties) => removeHandlers(json, empties, host.setup, findHandlers(json));
    assert.equal(editJson("settings", installed.text, installed.before, remove).text, text);
  }));

Deno.test("property: a damaged file is refused by line and column, or else edited into one that parses", () =>
  forAll(saved, fc.nat(), fc.nat(5), awkwardText, (text, at, cut, noise) => {
    const damaged = text.slice(0, at % text.length) + noise.slice(0, 3) + text.slice(at % text.length + cut);
    let edit;
    try {
      edit = install(HOSTS[0], damaged);
    } catch (error) {
      return assert.match(error.message, /^settings: line \d+, column \d+: /);
    }
    assert.equal(findHandlers(jsonOf(edit.text)).length, HOSTS[0].setup.events.length);
  }));

Deno.test("a command that runs our hook is a wrapper, and one that only names us is not", () => {
  for (
    const command of [
      'sh -c "holdfast hook"',
      '"$(command -v holdfast)" hook --host claude 2>>/tmp/log',
      "timeout 5 /opt/holdfast",
      "if true; then A=1 holdfast; fi",
      "C:\\tools\\holdfast.exe hook --host codex",
      "$env:A = 1; & 'C:\\My tools\\holdfast.exe' hook --host codex 2>$null",
      "try { & 'C:/holdfast.exe' hook --host gemini 2>$null } catch {}; exit 0",
      `powershell -Command "& 'C:/holdfast.exe' hook"`,
      "[ -x ~/bin/holdfast ] && $HOME/bin/holdfast || true",
      "tee /tmp/payload | my-tracer '/home/o'\\''n/holdfast' hook --host claude",
    ]
  ) assert.equal(ownerOf(command), "wrapped", command);
  for (
    const command of [
      'notify-send "holdfast hook --host claude ran"',
      "true # holdfast hook",
      "cd ~/src/holdfast && make",
      "holdfast status >> ~/log",
      "/opt/not-holdfast hook",
    ]
  ) assert.equal(ownerOf(command), "other", command);
});
