import assert from "node:assert/strict";
import { supersedes } from "../lib/language/supersede.ts";

Deno.test("supersedes: a swap or a plain negation", () => {
  for (
    const [later, earlier] of [
      ["use pnpm, not npm", "Use npm"],
      ["use pnpm over npm", "use npm"],
      ["Use pnpm instead of npm.", "Always use `npm`."],
      ["we switched from npm to pnpm", "We use npm"],
      ["actually, use pnpm not npm", "use npm, not pnpm"],
      ["use pnpm, not npm", "use npm, not yarn"],
      ["don't use npm, use pnpm", "use npm"],
      ["use pnpm, not npm", "never use pnpm"],
      ["Use pnpm, not npm, for installs", "Use npm for installs"],
      ["indent with spaces, not tabs", "indent with tabs"],
      ["Never squash commits", "Always squash commits"],
      ["squash commits", "don't squash commits"],
      ["Tests must not use mocks", "Tests must use mocks"],
    ] as const
  ) assert.ok(supersedes(later, earlier), `${later} / ${earlier}`);
});

Deno.test("supersedes: not when they agree, differ in place, or something would be lost", () => {
  for (
    const [later, earlier] of [
      ["use pnpm, not npm", "use npm in docs/"],
      ["use pnpm, not npm, in docs/", "use npm"],
      ["in docs/ use pnpm instead of npm", "use npm"],
      ["use pnpm, not npm", "use npm and run the tests first"],
      ["use pnpm, not npm", "use pnpm"],
      ["this time use npm, not pnpm", "use pnpm, not npm"],
      ["for the docs use yarn, not pnpm", "use pnpm, not npm"],
      ["use pnpm, not npm", "never use npm"],
      ["use pnpm", "use npm"],
      ["use git over ssh", "use ssh"],
      ["use pnpm, not npm, for now", "use npm"],
      ["should we use pnpm, not npm?", "use npm"],
      ["don't push before review", "push after review"],
      ["don't forget to lint", "lint"],
      ["don't use C++", "use C#"],
      ["never skip tests", "don't skip tests"],
      ["use pnpm", "don't use npm, pnpm or yarn"],
    ] as const
  ) assert.ok(!supersedes(later, earlier), `${later} / ${earlier}`);
});
