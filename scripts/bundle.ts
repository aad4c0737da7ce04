// Bundles a program for compile.sh. The entry becomes FOLDER/main.js, and with --split its dynamic imports stay apart.
//
//     deno run -A scripts/bundle.ts ENTRY FOLDER [--split]
const [entry, folder, split] = Deno.args as [string, string, string?];

/** Dynamic imports that always get bundles of their own, so that main.js holds only what a hook can run. */
const APART = {
  "commands/mod.ts": "commands.js",
  "exchange/follow.ts": "follow.js",
  "rules/learnings/closing_lines.ts": "closing_lines.js",
  "text/jsonc.ts": "jsonc.js",
  "mcp/server.ts": "mcp.js",
};

async function bundle(source: string, name: string, options: string[]): Promise<void> {
  // Not minified: the minifier inlines some `using` declarations, and their files then stay open.
  const args = ["bundle", "--quiet", `--outdir=${folder}`, ...options, source];
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (code !== 0) Deno.exit(code);
  Deno.renameSync(`${folder}/${/([^\\/]+)\.\w+$/.exec(source)![1]}.js`, `${folder}/${name}`);
}

const files = (): string[] => Array.from(Deno.readDirSync(folder), ({ name }) => `${folder}/${name}`);

function rewrite(change: (text: string) => string): void {
  for (const file of files()) Deno.writeTextFileSync(file, change(Deno.readTextFileSync(file)));
}

/** The page's files, as one module of texts that `holdfast ui` imports. */
async function bundlePage(): Promise<void> {
  await bundle("lib/ui/page/app.tsx", "page.js", ["--platform=browser", "--minify"]);
  const others = ["index.html", "style.css", "icon.svg"].map((
    name,
  ) => [name, Deno.readTextFileSync(`lib/ui/page/${name}`)]);
  const texts = { "main.js": Deno.readTextFileSync(`${folder}/page.js`), ...Object.fromEntries(others) };
  Deno.writeTextFileSync(`${folder}/page.js`, `export default ${JSON.stringify(texts)};\n`);
}

const externals = Object.keys(APART).map((path) => `--external=*/${path}`);
await bundle(entry, "main.js", split ? [...externals, "--code-splitting"] : externals);
for (const [path, name] of Object.entries(APART)) {
  const call = new RegExp(`import\\("[./\\w]*/${path}"\\)`, "g");
  if (!files().some((file) => Deno.readTextFileSync(file).match(call))) continue;
  rewrite((text) => text.replace(call, `import("./${name}")`));
  await bundle(`lib/${path}`, name, path.startsWith("commands") ? ["--external=*/mcp/server.ts"] : []);
}
if (files().includes(`${folder}/commands.js`)) await bundlePage();
// Deno reads a dynamic import's file at start-up if it can see the name.
rewrite((text) => text.replace(/import\(("\.\/[^"]+")\)/g, "import(String($1))"));
// One character outside ASCII would make V8 decode a whole file to twice its size.
rewrite((text) => text.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`));
