// What the model is told of a project, so that its guards name the right folders and commands. Only names are read.
import { namesIn, readHead, stat } from "../system/files.ts";
import { object, tryParse } from "../text/json.ts";
import { redact } from "../text/redact.ts";

/** The files at the top that show which tools a project uses. */
const BUILD_FILE =
  /\.(?:toml|lock|mod|gradle|kts|sln|ini)$|^(?:package|deno|composer)\.json|-lock\.|^pom\.|^requirements|file$/;
const LIST_CHARS = 250;
const FILE_BYTES = 200_000;

/** A project's top folders, build files and scripts, as one line. A home folder is no project, and has none. */
export function layoutOf(root: string, home: string): string {
  const names = root === home ? [] : namesIn(root).filter((name) => !/^(?:\.git|node_modules)$/.test(name));
  const read = (name: string) => names.includes(name) ? readHead(`${root}/${name}`, FILE_BYTES) : "";
  const keysOf = (name: string, key: string) => Object.keys(object(object(tryParse(read(name)))[key]));
  const targetsOf = (name: string) => read(name).match(/^[a-z][\w-]*(?=:(?!=))/gim) ?? [];
  const folders = names.filter((name) => stat(`${root}/${name}`)?.isDirectory);
  return JSON.stringify({
    // Hidden ones matter least.
    folders: listed(folders.sort((a, b) => Number(a[0] === ".") - Number(b[0] === "."))),
    files: listed(names.filter((name) => BUILD_FILE.test(name))),
    scripts: listed([
      ...keysOf("package.json", "scripts"),
      ...keysOf("deno.json", "tasks"),
      ...targetsOf("Makefile").map((target) => `make ${target}`),
      ...targetsOf("justfile").map((target) => `just ${target}`),
      ...names.filter((name) => name.endsWith(".sh")),
      ...["scripts", "bin"].filter((folder) => folders.includes(folder))
        .flatMap((folder) => namesIn(`${root}/${folder}`).map((name) => `${folder}/${name}`)),
    ]),
  });
}

function listed(names: string[]): string | undefined {
  let room = LIST_CHARS;
  return redact(names.filter((name) => (room -= name.length + 2) >= 0).join(", ")) || undefined;
}
