import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadConfig } from "../lib/config/load.ts";
import { claude } from "../lib/hosts/claude/mod.ts";
import { HOSTS } from "../lib/hosts/mod.ts";
import { remember } from "../lib/rules/learnings/remember.ts";
import { locate } from "../lib/system/project.ts";
import { decide, handlerOf } from "../lib/router.ts";
import { apply, changeSession } from "../lib/rules/apply.ts";
import { catchUp } from "../lib/session/catch_up.ts";
import { addPrompt } from "../lib/session/messages.ts";
import { Session } from "../lib/session/session.ts";
import { readRows } from "../lib/session/transcript.ts";
import { readUnread } from "../lib/session/unread.ts";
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
      await forAll(mutated(samples("payloads", host)), fc.array(mutated(telling)), async (payload, rows) => {
        const event = host.parse(payload, String(payload.hook_event_name?.length ? payload.hook_event_name : ""), env);
        if (!event) return;
        Deno.writeTextFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
        const unread = readUnread({ ...host, transcripts: undefined }, transcript, new Session(frozen, event.session));
        assert.equal(unread.reached.cursor, Deno.statSync(transcript).size);
        const state = { db: frozen, config, host, env, place, unread, now: 1, handle: await handlerOf(event) };
        const { reply: answer, effects } = decide(state, event);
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
