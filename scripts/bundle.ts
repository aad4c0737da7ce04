// Bundles a program for compile.sh. The entry becomes FOLDER/main.js, and with --split its dynamic imports stay apart.
//
//     deno run -A scripts/bundle.ts ENTRY FOLDER [--split]
import { stop, transform } from "esbuild";

const [entry, folder, split] = Deno.args as [string, string, string?];

/** Dynamic imports that always get files of their own, so that main.js holds only what a hook commonly runs. */
const APART = {
  "commands/mod.ts": "commands",
  "exchange/follow.ts": "follow",
  "repository/parse_rules.ts": "parse_rules",
  "rules/learnings/closing_lines.ts": "closing_lines",
  "text/jsonc.ts": "jsonc",
  "text/re2.ts": "re2",
};

/** How every import of a module ends, from whatever folder. */
const endingOf = (path: string): string => path.endsWith("/mod.ts") ? path : path.split("/").at(-1)!;

/** Each source becomes a file of the same name in the folder. */
async function bundle(sources: string[], options: string[]): Promise<void> {
  const args = ["bundle", "--quiet", `--outdir=${folder}`, ...options, ...sources];
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (code !== 0) Deno.exit(code);
}

const files = (): string[] => Array.from(Deno.readDirSync(folder), ({ name }) => `${folder}/${name}`);

function rewrite(change: (text: string) => string): void {
  for (const file of files()) Deno.writeTextFileSync(file, change(Deno.readTextFileSync(file)));
}

/** The page's files, as one module of texts that `holdfast ui` imports. */
async function bundlePage(): Promise<void> {
  await bundle(["lib/ui/page/app.tsx"], ["--platform=browser", "--minify"]);
  Deno.renameSync(`${folder}/app.js`, `${folder}/page.js`);
  const others = ["index.html", "style.css", "icon.svg"].map((
    name,
  ) => [name, Deno.readTextFileSync(`lib/ui/page/${name}`)]);
  const texts = { "main.js": Deno.readTextFileSync(`${folder}/page.js`), ...Object.fromEntries(others) };
  Deno.writeTextFileSync(`${folder}/page.js`, `export default ${JSON.stringify(texts)};\n`);
}

/** Bundles the imports that are kept apart in one go, so that what they share is there once. */
async function bundleApart(): Promise<void> {
  const entries = Deno.makeTempDirSync({ dir: `${folder}/..` });
  for (const [path, name] of Object.entries(APART)) {
    Deno.writeTextFileSync(`${entries}/${name}.ts`, `export * from "${import.meta.resolve(`../lib/${path}`)}";\n`);
    const pattern = new RegExp(`import\\("[./\\w]*/${endingOf(path)}"\\)`, "g");
    if (!files().some((file) => Deno.readTextFileSync(file).match(pattern))) {
      throw new Error(`no dynamic import names ${path}, so every hook would load it`);
    }
    rewrite((text) => text.replace(pattern, `import("./${name}.js")`));
  }
  await bundle(Object.values(APART).map((name) => `${entries}/${name}.ts`), ["--code-splitting"]);
  Deno.removeSync(entries, { recursive: true });
}

const externals = Object.keys(APART).map((path) => `--external=*/${endingOf(path)}`);
await bundle([entry], split ? [...externals, "--code-splitting"] : externals);
Deno.renameSync(`${folder}/${/([^\\/]+)\.\w+$/.exec(entry)![1]}.js`, `${folder}/main.js`);
// The benchmarks' empty program has no commands.
if (Deno.readTextFileSync(`${folder}/main.js`).includes("commands/mod.ts")) {
  await bundleApart();
  await bundlePage();
}
// A compiled program reads all of its files at each start, so their size is a part of every hook's time. `deno bundle`
// can only minify the syntax too, which inlines some `using` declarations and so leaves their files open.
for (const file of files()) {
  const { code } = await transform(Deno.readTextFileSync(file), {
    format: "esm",
    minifyWhitespace: true,
    minifyIdentifiers: true,
  });
  Deno.writeTextFileSync(file, code);
}
await stop();
// Deno reads a dynamic import's file at start-up if it can see the name.
rewrite((text) => text.replace(/import\(("\.\/[^"]+")\)/g, "import(String($1))"));
// One character outside ASCII would make V8 decode a whole file to twice its size.
rewrite((text) => text.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`));
