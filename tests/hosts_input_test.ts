import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadConfig } from "../lib/config/load.ts";
import { claude } from "../lib/hosts/claude/mod.ts";
import { HOSTS } from "../lib/hosts/mod.ts";
import { remember } from "../lib/learning/remember.ts";
import * as listener from "../lib/session/listener.ts";
import { locate } from "../lib/system/project.ts";
import { route } from "../lib/router.ts";
import { newSession } from "../lib/session/session.ts";
import { readRows } from "../lib/session/transcript.ts";
import { readUnread } from "../lib/session/unread.ts";
import { openDatabase } from "../lib/store/database.ts";
import { namesIn } from "../lib/system/files.ts";
import { awkwardText, forAll, mutated } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

function samples(kind, host) {
  const folder = `${import.meta.dirname}/fixtures/${kind}/${host.name}`;
  const texts = namesIn(folder).map((name) => Deno.readTextFileSync(`${folder}/${name}`).trim());
  return (kind === "payloads" ? texts : texts.flatMap((text) => text.split("\n"))).map((text) => JSON.parse(text));
}

for (const host of HOSTS) {
  Deno.test(
    `property: any ${host.name} payload over any transcript gets a valid reply or none`,
    inScratch(async (folder) => {
      using db = openDatabase(folder, "hook");
      const { config } = await loadConfig(folder), place = locate(folder), transcript = `${folder}/transcript`;
      const telling = samples("transcripts", host).filter((row) => host.entries(row).length > 0);
      remember(db, { text: "Prefer rebase to merge", scope: "g", origin: "user" }, 0);
      await forAll(mutated(samples("payloads", host)), fc.array(mutated(telling)), async (payload, rows) => {
        const event = host.parse(payload, String(payload.hook_event_name?.length ? payload.hook_event_name : ""));
        if (!event) return;
        Deno.writeTextFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
        const session = { ...newSession("s", "", 0), scope: "p1", transcript };
        const unread = await readUnread(host, transcript, session, Infinity);
        const outcome = route({ db, config, host, place, session, context: session, event, unread, listener, now: 1 });
        assert.equal(session.cursor, unread.size);
        if (!outcome.context) return;
        const reply = host.reply(event, outcome, payload);
        assert.ok(
          event.kind === "afterCompaction" ? reply.startsWith("<holdfast>") : JSON.parse(reply).hookSpecificOutput,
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
      const read = [...readRows(claude, file, 0, cut), ...readRows(claude, file, cut, Infinity)];
      assert.deepEqual(read.map(({ entries }) => entries[0].text), texts);
    })
  ),
);
