// Bundles a program for compile.sh: deno run -A scripts/bundle.ts ENTRY FOLDER. The entry becomes FOLDER/main.js.
const [entry, folder] = Deno.args as [string, string];

/** Dynamic imports that get bundles of their own, so that the code shared with them is no burden to a hook. */
const APART = { "commands/mod.ts": "commands.js", "installer/jsonc.ts": "jsonc.js" };

async function bundle(source: string, name: string, apart: string[]): Promise<void> {
  // Not minified: the minifier inlines some `using` declarations, and their files then stay open.
  const args = [
    "bundle",
    "--quiet",
    "--code-splitting",
    `--outdir=${folder}`,
    ...apart.map((path) => `--external=*/${path}`),
  ];
  const { code } = await new Deno.Command(Deno.execPath(), { args: [...args, source] }).spawn().status;
  if (code !== 0) Deno.exit(code);
  Deno.renameSync(`${folder}/${/([^\\/]+)\.\w+$/.exec(source)![1]}.js`, `${folder}/${name}`);
}

const files = () => Array.from(Deno.readDirSync(folder), ({ name }) => `${folder}/${name}`);

function rewrite(change: (text: string) => string): void {
  for (const file of files()) Deno.writeTextFileSync(file, change(Deno.readTextFileSync(file)));
}

await bundle(entry, "main.js", Object.keys(APART));
for (const [path, name] of Object.entries(APART)) {
  const call = new RegExp(`import\\("[./\\w]*/${path}"\\)`, "g");
  if (!files().some((file) => Deno.readTextFileSync(file).match(call))) continue;
  rewrite((text) => text.replace(call, `import("./${name}")`));
  await bundle(`lib/${path}`, name, []);
}
// Deno reads a dynamic import's file at start-up if it can see the name.
rewrite((text) => text.replace(/import\(("\.\/[^"]+")\)/g, "import(String($1))"));
// One character outside ASCII would make V8 decode a whole file to twice its size.
rewrite((text) => text.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`));
