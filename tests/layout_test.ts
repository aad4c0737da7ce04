import assert from "node:assert/strict";
import { table } from "../lib/cli/layout.ts";

Deno.test("columns align by cells, and text wraps at spaces or between wide characters", () => {
  assert.deepEqual(table([["日本", "see /a/path/that/is/longer/than/the/room now"], ["a", "長".repeat(12)]], 26), [
    "日本  see",
    "      /a/path/that/is/longer/than/the/room",
    "      now",
    `a     ${"長".repeat(10)}`,
    "      長長",
  ]);
});
