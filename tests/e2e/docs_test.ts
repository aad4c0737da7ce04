import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/commands/mod.ts";
import { SETTINGS } from "../../lib/config/settings.ts";
import { HOSTS } from "../../lib/hosts/mod.ts";
import { LIMITS } from "../../lib/limits.ts";
import { EXECUTABLE, ROOT, test } from "../support/sandbox.ts";

const page = (name) => Deno.readTextFileSync(`${ROOT}/${name}.md`);

/** The first two cells of each table row under a heading. */
function tableOf(name, heading) {
  const rows = page(name).split(`## ${heading}`)[1].matchAll(/^\| `([\w.]+)` +\|([^|]*)\|/gm);
  return Object.fromEntries([...rows].map(([, key, value]) => [key, value.trim()]));
}

Deno.test("the manual states every limit, setting and command as it is", () => {
  const amount = (text) => parseInt(text.replaceAll(",", "")) * ({ KB: 2 ** 10, MB: 2 ** 20 }[text.slice(-2)] ?? 1);
  const limits = Object.entries(tableOf("docs/privacy-and-limits", "Limits")).map((
    [key, value],
  ) => [key, amount(value)]);
  assert.deepEqual(Object.fromEntries(limits), LIMITS);
  const defaults = [...SETTINGS].map(([key, { fallback }]) => [key, `${fallback}`]);
  assert.deepEqual(tableOf("docs/commands", "Settings"), Object.fromEntries(defaults));
  for (const [name] of COMMANDS) {
    assert.match(page("docs/commands") + page("docs/pool"), new RegExp(`(\`|holdfast )${name}\\b`));
  }
});

test("the README shows the demo's true output", async (box) => {
  const env = { HOLDFAST_BIN: EXECUTABLE, PATH: Deno.env.get("PATH") };
  const { out } = await box.exec(`${ROOT}/scripts/demo.sh`, [], { env });
  assert.equal(/```text\n([^]*?)```/.exec(page("README"))[1], out);
});

Deno.test("each host that makes model calls has a setting for its model", () => {
  assert.deepEqual(
    [...SETTINGS.keys()].filter((key) => key.startsWith("model.name.")),
    HOSTS.filter(({ model }) => model).map(({ name }) => `model.name.${name}`),
  );
});
