import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { openDatabase } from "../lib/store/database.ts";
import { SESSION_TABLES } from "../lib/store/tables.ts";

const LIB = join(import.meta.dirname, "../lib");

/** From the top down, as in docs/contributing.md. */
const LAYERS = [
  ["hook", "router.ts", "commands", "cli", "mcp", "ui"],
  ["background", "check", "erase", "exchange", "pool", "installer"],
  ["framer", "guard", "recall", "repository"],
  ["rules"],
  ["session"],
  ["language", "shell", "store", "hosts"],
  ["config", "text", "system", "errors.ts", "limits.ts", "version.ts"],
];

const sources = (folder) =>
  [...Deno.readDirSync(join(LIB, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? sources(join(folder, name)) : /\.tsx?$/.test(name) ? [join(folder, name)] : []
  );
const importsOf = (file) =>
  [...Deno.readTextFileSync(join(LIB, file)).matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
    .map(([, path]) => relative(LIB, join(LIB, dirname(file), path)));
const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split("/")[0]));

Deno.test("no file imports from a layer above its own, not even a type", () => {
  assert.deepEqual(sources("").filter((file) => layerOf(file) < 0), []);
  const imports = sources("").flatMap((file) => importsOf(file).map((target) => [file, target]));
  assert.ok(imports.length > 500);
  assert.deepEqual(imports.filter(([file, target]) => layerOf(target) < layerOf(file)), []);
});

Deno.test("nothing outside hosts/ imports one host's own code", () => {
  const outside = sources("").filter((file) => !file.startsWith("hosts/"));
  assert.deepEqual(outside.filter((file) => importsOf(file).some((target) => /^hosts\/\w+\//.test(target))), []);
});

Deno.test("every table of a session is declared, with its real columns, so that erasing and expiry reach it", () => {
  using db = openDatabase("/nowhere", "read");
  const columns = db.all("SELECT t.name AS 'table', c.name FROM pragma_table_list t, pragma_table_info(t.name) c");
  // Learnings outlast their session, and the log of blocks has its own expiry and no words.
  const tables = columns.filter(({ table, name }) =>
    name === "session" && !["learnings", "injections"].includes(table)
  );
  assert.deepEqual(SESSION_TABLES.map(({ name }) => name).sort(), tables.map(({ table }) => table).sort());
  for (const { name, blank, said = [], repeats = [], retells, erased } of SESSION_TABLES) {
    const real = columns.filter(({ table }) => table === name).map((column) => column.name);
    if (blank) assert.deepEqual(["session", ...Object.keys(blank)].sort(), real.sort(), name);
    const named = [...said, ...repeats, ...Object.keys({ ...retells, ...typeof erased === "object" && erased })];
    assert.deepEqual(named.filter((column) => !real.includes(column)), [], name);
  }
});
