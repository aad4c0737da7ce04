import assert from "node:assert/strict";
import * as fc from "fast-check";
import { closingLines } from "../lib/rules/learnings/closing_lines.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const LINE = "holdfast: remember Tags are signed";

const line = fc.tuple(
  fc.constantFrom("", "", "", "  ", "    ", "> ", "- ", "1. "),
  fc.constantFrom("", "", "Done.", "```", "```sh", "````", "~~~", "`a`", LINE),
).map((parts) => parts.join(""));

Deno.test("property: whatever a fence holds, a line counts after its end and not before", () =>
  forAll(fc.array(line, { maxLength: 6 }), fc.constantFrom("\n", "\r\n"), (shown, end) => {
    const open = ["`````", ...shown, "> `````", "    `````"];
    assert.deepEqual(closingLines([...open, LINE].join(end)), []);
    assert.deepEqual(closingLines([...open, "`````", LINE].join(end)), [{ verb: "remember", rest: "Tags are signed" }]);
  }));

Deno.test("property: any reply gives only lines that it has", () =>
  forAll(fc.array(fc.oneof(line, awkwardText), { maxLength: 6 }), (lines) => {
    const reply = lines.join("\n");
    for (const { verb, rest } of closingLines(reply)) assert.ok(reply.includes(`holdfast: ${verb} ${rest}`), reply);
  }));
