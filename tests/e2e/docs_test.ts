import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/commands/mod.ts";
import { SETTINGS } from "../../lib/config/settings.ts";
import { HOSTS } from "../../lib/hosts/mod.ts";
import { LIMITS } from "../../lib/limits.ts";
import { namesIn, stat } from "../../lib/system/files.ts";
import { ClaudeSession } from "../support/claude_session.ts";
import { EXECUTABLE, ROOT, test } from "../support/sandbox.ts";

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);
const page = (name) => read(`${name}.md`);

const DOCS = namesIn(`${ROOT}/docs`).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", "plugin/README.md", ...DOCS];

/** These bound only the background work, which a user never waits for, so the manual leaves them out. */
const UNSEEN_LIMITS = ["modelPromptChars", "modelReplyBytes", "workerMinutes"];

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
  const stated = Object.entries(LIMITS).filter(([key]) => !UNSEEN_LIMITS.includes(key));
  assert.deepEqual(Object.fromEntries(limits), Object.fromEntries(stated));
  const defaults = [...SETTINGS].map(([key, { fallback }]) => [key, `${fallback}`]);
  assert.deepEqual(tableOf("docs/commands", "Settings"), Object.fromEntries(defaults));
  const manual = PAGES.filter((name) => !/benchmarks|contributing|CHANGELOG/.test(name)).map(read).join();
  for (const [name, { options = {} }] of COMMANDS) {
    assert.match(manual, new RegExp(`(\`|holdfast )${name}\\b`));
    // Each key of the guard format is also an option of `guard add`.
    const spelled = (option) => new RegExp(name === "guard add" ? `(--|["\`])${option}\\b` : `--${option}\\b`);
    assert.deepEqual(Object.keys(options).filter((option) => !spelled(option).test(manual)), [], name);
  }
});

Deno.test("every relative link in the manual leads to a file, and to a heading in it", () => {
  const prose = (name) => read(name).replace(/^```[^]*?^```/gm, "");
  const anchorsOf = (name) =>
    prose(name).match(/(?<=^#+ ).*/gm).map((title) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = PAGES.flatMap((name) =>
    [...prose(name).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].filter(([, link]) => {
      const { pathname, hash } = new URL(link, `file:///${name}`);
      return !stat(ROOT + pathname) || hash !== "" && !anchorsOf(pathname).includes(hash.slice(1));
    }).map(([, link]) => `${name}: ${link}`)
  );
  assert.deepEqual(broken, []);
  assert.deepEqual(PAGES.filter((name) => name.startsWith("docs/") && !page("README").includes(`](${name})`)), []);
});

test("the README says truly which rules are enforced without a model", async (box) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  box.write("migrations/001.sql", "");
  const [, , ...rows] = /^\| You say [^]*?\n\n/m.exec(page("README"))[0].trim().split("\n");
  assert.ok(rows.length > 0);
  for (const [i, row] of rows.entries()) {
    const [, words, stated] = row.split("|").map((cell) => cell.trim()), session = new ClaudeSession(box, `s${i}`);
    await session.turn(words);
    const [rule] = await box.json(["rules", "--session", `s${i}`]);
    assert.equal(rule ? rule.enforced ? "enforced" : "reminder" : "not recognised", stated, words);
    assert.ok((await session.compact()).includes(words), words);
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
