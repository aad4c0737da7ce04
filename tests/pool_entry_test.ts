import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createPrivateKey } from "node:crypto";
import * as fc from "fast-check";
import { vetted } from "../lib/rules/learnings/remember.ts";
import { readEntry, writeEntry } from "../lib/pool/entry.ts";
import { sha256, signerOf } from "../lib/pool/keys.ts";
import { oneLine } from "../lib/text/strings.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

// A fixed key, so that a seed gives the same entries each time.
const key = Buffer.from(`302e020100300506032b657004220420${"07".repeat(32)}`, "hex");
const signer = signerOf(createPrivateKey({ key, format: "der", type: "pkcs8" }));
const encode = (text) => new TextEncoder().encode(text);
const entry = fc.tuple(awkwardText, awkwardText, fc.constantFrom("", "example.com/team/app")).map(
  ([raw, condition, project]) => {
    const { text, when } = vetted({ text: `x${raw}`, when: condition.slice(0, 300) });
    return { project, kind: "fact", text, when: oneLine(when), keywords: "" };
  },
);

Deno.test("property: an entry reads back as it was written", () =>
  forAll(entry, (given) => {
    const { path, content } = writeEntry(given, signer);
    assert.deepEqual(readEntry(path, encode(content)), { entry: given, signer: signer.publicKey });
  }));

Deno.test("property: an entry with any byte changed is refused, even under its new hash", () =>
  forAll(entry, fc.nat(), fc.integer({ min: 1, max: 255 }), (given, at, flip) => {
    const bytes = encode(writeEntry(given, signer).content);
    bytes[at % bytes.length] ^= flip;
    assert.throws(() => readEntry(`entries/${sha256(bytes)}.md`, bytes), /signature|not a pool entry|newer/);
  }));
