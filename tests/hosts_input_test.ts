import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadConfig } from "../lib/config/load.ts";
import { claude } from "../lib/hosts/claude/mod.ts";
import { hostNamed, HOSTS } from "../lib/hosts/mod.ts";
import { remember } from "../lib/rules/learnings/remember.ts";
import { locate } from "../lib/system/project.ts";
import { repositoryAt } from "../lib/repository/current.ts";
import { decide, handlerOf } from "../lib/router.ts";
import { apply, changeSession } from "../lib/rules/apply.ts";
import { catchUp } from "../lib/session/catch_up.ts";
import { addPrompt } from "../lib/session/messages.ts";
import { Session } from "../lib/session/session.ts";
import { readRows } from "../lib/session/transcript.ts";
import { readUnread } from "../lib/session/unread.ts";
import { workOf } from "../lib/session/work.ts";
import { MESSAGES, PROGRESS } from "../lib/store/tables.ts";
import { openDatabase } from "../lib/store/database.ts";
import { namesIn } from "../lib/system/files.ts";
import { awkwardText, forAll, mutated } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

function samples(kind, host) {
  const folder = `${import.meta.dirname}/fixtures/${kind}/${host.name}`;
  const texts = namesIn(folder).map((name) => Deno.readTextFileSync(`${folder}/${name}`).trim());
  return (kind === "payloads" ? texts : texts.flatMap((text) => text.split("\n"))).map((text) => JSON.parse(text));
}

for (const host of HOSTS.filter((host) => samples("transcripts", host).length > 0)) {
  Deno.test(
    `property: any ${host.name} payload over any transcript gets a valid reply or none, with no write`,
    inScratch(async (folder) => {
      using db = openDatabase(folder, "hook");
      const { config } = await loadConfig(folder), place = locate(folder), transcript = `${folder}/transcript`;
      const env = { get: () => folder, os: "linux" };
      const telling = samples("transcripts", host).filter((row) => host.entries(row, {}).length > 0);
      remember(db, { text: "Prefer rebase to merge", scope: "g", origin: "user", checkout: "" }, 0);
      using frozen = openDatabase(folder, "read");
      const repository = await repositoryAt(frozen, folder, "p1");
      await forAll(mutated(samples("payloads", host)), fc.array(mutated(telling)), async (payload, rows) => {
        const event = host.parse(payload, String(payload.hook_event_name?.length ? payload.hook_event_name : ""), env);
        if (!event) return;
        Deno.writeTextFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
        const unread = readUnread({ ...host, transcripts: undefined }, transcript, new Session(frozen, event.session));
        assert.equal(unread.reached.cursor, Deno.statSync(transcript).size);
        const state = {
          db: frozen,
          config,
          host,
          env,
          place,
          repository,
          unread,
          now: 1,
          handle: await handlerOf(event),
        };
        const { reply: answer, effects } = await decide(state, event);
        db.begin();
        apply(db, effects);
        db.rollBack();
        if (!answer.context || event.kind === "beforeCompaction") return;
        const reply = host.reply(event, answer, payload);
        assert.ok(
          reply.startsWith("<holdfast>") || JSON.stringify(
            reply.split("\n").map((line) => JSON.parse(line)),
          ).includes("<holdfast>"),
        );
      });
    }),
  );
}

Deno.test(
  "property: a transcript read in two parts, cut anywhere, gives each whole row once",
  inScratch((folder) =>
    forAll(fc.array(awkwardText), fc.nat(), fc.nat(200_000), (texts, at, padding) => {
      const rows = texts.map((text, i) => ({
        type: "assistant",
        padding: "é".repeat(i === 1 ? padding : 0),
        message: { content: [{ type: "text", text }] },
      }));
      const file = `${folder}/transcript`;
      Deno.writeTextFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join("") + '{"type":"half');
      const cut = at % Deno.statSync(file).size;
      const read = [
        ...readRows(claude, file, 0, {}).filter(({ start }) => start < cut),
        ...readRows(claude, file, cut, {}),
      ];
      assert.deepEqual(read.map(({ entries }) => entries[0].text), texts);
    })
  ),
);

Deno.test(
  "property: however hooks and readings of the transcript interleave, the record has each message once and in order",
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    const file = `${folder}/transcript`;
    const step = fc.record({
      text: fc.constantFrom("a", "b", "c"),
      hooked: fc.boolean(),
      read: fc.constantFrom("no", "onward", "afresh"),
    });
    // Some sessions are longer than the end of the record, which is all that a hook reads of it.
    await forAll(fc.array(step, { maxLength: 50, size: "max" }), (steps) => {
      const change = (how) => changeSession(db, "s", how);
      const read = () => change((session) => catchUp(session, readUnread(claude, file, session), 1e6));
      db.begin();
      Deno.writeTextFileSync(file, "");
      for (const [i, { text, hooked, read: how }] of steps.entries()) {
        if (how === "afresh") change((session) => session.patch(PROGRESS, { seam: "changed" }));
        // A hook reads the transcript before it takes its own prompt.
        if (how !== "no" || hooked) read();
        if (hooked) change((session) => addPrompt(session, text, "prompt", i));
        const rows = [{ type: "user", uuid: `u${i}`, timestamp: new Date(i + 1), message: { content: text } }, {
          type: "system",
          subtype: "turn_duration",
        }];
        Deno.writeTextFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), { append: true });
      }
      read();
      const record = new Session(db, "s").rows(MESSAGES).map(({ text, key, place }) => `${place}${text}${key}`);
      db.rollBack();
      assert.deepEqual(record, steps.map(({ text }, i) => `${i}${text}u${i}`));
    });
  }),
);

Deno.test("each host's editing tools give their text, and its shell says whether it is PowerShell", () => {
  const write = (more) => ({ kind: "write", path: "a", ...more }), change = { old: "x", new: "y" };
  const shell = (isPowerShell, more) => ({ kind: "shell", command: "ls", isPowerShell, ...more });
  const edit = { file_path: "a", old_string: "x", new_string: "y" }, all = write({ edits: [{ ...change, all: true }] });
  const events = { gemini: "BeforeTool", opencode: "tool" }, env = { os: "windows", get: () => "C:/a" };
  for (
    const [name, tool_name, tool_input, call] of [
      ["claude", "Edit", { ...edit, replace_all: true }, all],
      ["claude", "MultiEdit", { file_path: "a", edits: [edit, edit] }, write({ edits: [change, change] })],
      ["claude", "NotebookEdit", { notebook_path: "a", new_source: "x" }, write({ text: "x" })],
      ["claude", "NotebookEdit", { notebook_path: "a", new_source: "x", edit_mode: "delete" }, write({ text: "" })],
      ["claude", "Bash", { command: "ls" }, shell(false)],
      ["claude", "PowerShell", { command: "ls" }, shell(true)],
      ["codex", "Bash", { command: "ls" }, shell(true)],
      ["gemini", "replace", { ...edit, allow_multiple: true }, all],
      ["gemini", "run_shell_command", { command: "ls" }, shell(true, { folder: "" })],
      ["opencode", "edit", { filePath: "a", oldString: "x", newString: "y", replaceAll: true }, all],
      ["opencode", "bash", { command: "ls" }, shell(true, { folder: "." })],
      ["copilot", "Edit", { path: "a", command: "view" }, { kind: "read", path: "a" }],
      ["copilot", "Edit", { path: "a", command: "create", file_text: "x" }, write({ text: "x" })],
      [
        "copilot",
        "Edit",
        { path: "a", command: "str_replace", old_str: "x", new_str: "y" },
        write({ edits: [change] }),
      ],
      ["copilot", "Edit", { path: "a", command: "insert", new_str: "y" }, write({ edits: [{ old: "", new: "y" }] })],
      ["copilot", "Bash", { command: "ls" }, shell(true)],
    ]
  ) assert.deepEqual(hostNamed(name).parse({ tool_name, tool_input }, events[name] ?? "PreToolUse", env).call, call);
  const view = { toolName: "str_replace_editor", arguments: { command: "view", path: "a" } };
  assert.deepEqual(hostNamed("copilot").entries({ type: "tool.execution_start", data: view }, {}), []);
});

Deno.test("Claude Code can ask only in the modes and versions where that was measured", () => {
  const canAsk = (permission_mode, agent = "claude-code_2-1-358_harness") =>
    claude.parse({ tool_name: "Bash", prompt_id: "p", permission_mode }, "PreToolUse", { get: () => agent }).canAsk;
  const modes = ["default", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions", "unheardOf", undefined];
  assert.deepEqual(modes.filter((mode) => canAsk(mode)), modes.slice(0, 4));
  assert.deepEqual([canAsk("default", "claude-code_2-1-150_harness"), canAsk("default", "")], [false, false]);
});

Deno.test("a send-back is no message, even after another hook's reason, and the user's own `holdfast: ` is one", () => {
  const gemini = hostNamed("gemini"), answer = { context: "", notice: "", sendBack: "holdfast: run the tests." };
  const prompt = `Lint first.\n${JSON.parse(gemini.reply({ kind: "turnEnd" }, answer, {})).reason}`;
  const row = { type: "user", content: [{ text: prompt }], displayContent: [{ text: "Fix the parser" }] };
  assert.deepEqual([gemini.parse({ prompt }, "BeforeAgent"), gemini.entries(row, {}), gemini.work.steps(row, {})], [
    undefined,
    [],
    [],
  ]);
  assert.equal(gemini.parse({ prompt: "holdfast: why stop?" }, "BeforeAgent").text, "holdfast: why stop?");
});

/** The two rows of a command that Claude Code ran. */
function ranRows(command, id, output = "") {
  const rows = [
    { type: "assistant", message: { content: [{ type: "tool_use", id, name: "Bash", input: { command } }] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: output }] } },
  ];
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

Deno.test(
  "property: the work is read whole from a transcript's end, whatever the length of its rows",
  inScratch((folder) =>
    forAll(fc.array(awkwardText.filter(Boolean)), fc.nat(300_000), (commands, padding) => {
      const rows = commands.map((command, i) => ranRows(command, `t${i}`, "é".repeat(i === 1 ? padding : 0)));
      Deno.writeTextFileSync(`${folder}/s.jsonl`, rows.join("") + '{"type":"half');
      const read = Array.from(workOf(claude, `${folder}/s.jsonl`, Infinity), ({ command }) => command);
      assert.deepEqual(read.reverse(), commands);
    })
  ),
);

Deno.test(
  "the work is read only as far as it is wanted, past a row over the limit, and not after the deadline",
  inScratch((folder) => {
    const file = `${folder}/s.jsonl`, last = (deadline) => workOf(host, file, deadline).next().value.command;
    let rows = 0;
    const host = { ...claude, work: { steps: (row) => (rows++, claude.work.steps(row, {})) } };
    assert.deepEqual([...workOf(host, file, Infinity)], []);
    Deno.writeTextFileSync(file, `${ranRows("ls", "a").repeat(5_000)}${ranRows("make", "b")}"${"x".repeat(2e7)}"\n`);
    assert.deepEqual([last(Infinity), rows < 10], ["make", true]);
    assert.throws(() => last(0), /could not be read in time/);
  }),
);

for (const host of HOSTS) {
  Deno.test(
    `property: any ${host.name} transcript gives work that is either a command or an edit`,
    inScratch((folder) => {
      const file = `${folder}/s.jsonl`, reader = { ...host, transcripts: undefined, work: { steps: host.work.steps } };
      return forAll(fc.array(mutated(samples("transcripts", host))), (rows) => {
        Deno.writeTextFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
        for (const done of workOf(reader, file, Infinity)) assert.notEqual(!done.command, !done.file);
      });
    }),
  );
}
