import { messageOf } from "../errors.ts";
import { namesIn, readHead, realPath, remove, stat } from "../system/files.ts";
import { sleep } from "../system/lock.ts";
import { type Environment, localAppData, parent, userHome } from "../system/paths.ts";
import { findProgram } from "../system/process.ts";
import { ownExecutable } from "../system/self.ts";

/** Where the registered commands expect the executable, across upgrades. */
export function stablePath(env: Environment): string {
  return env.os === "windows"
    ? `${localAppData(env)}/Programs/holdfast/holdfast.exe`
    : `${userHome(env)}/.local/bin/holdfast`;
}

/** Puts the running file at the stable path. Hooks that start meanwhile get the old file or the new, whole. */
export function placeExecutable(env: Environment): void {
  const source = ownExecutable();
  const target = stablePath(env);
  const folder = parent(target);
  if (!source) {
    throw new Error("only the built executable can be installed: run ./compile.sh, then dist/holdfast --install");
  }
  if (source === realPath(target) && !Deno.lstatSync(target).isSymlink) return;
  const draft = `${folder}/.holdfast-new`;
  try {
    Deno.mkdirSync(folder, { recursive: true });
    remove(draft);
    Deno.copyFileSync(source, draft);
    if (env.os !== "windows") Deno.chmodSync(draft, 0o755);
    {
      using file = Deno.openSync(draft, { write: true });
      file.syncSync();
    }
    if (env.os === "windows") moveAside(target);
    using _old = env.os === "linux" ? keepReadable(target) : undefined;
    Deno.renameSync(draft, target);
  } catch (error) {
    if (stat(draft)) remove(draft);
    throw new Error(`cannot copy the executable to ${target}: ${messageOf(error)}`);
  }
}

/** Removes the installed executable, and what a self-unpacking build has unpacked. */
export function removeExecutable(env: Environment): void {
  if (env.os === "windows") return moveAside(stablePath(env));
  remove(stablePath(env));
  const unpacked = !Deno.build.standalone && ownExecutable() && parent(parent(Deno.execPath()));
  if (!unpacked) return;
  for (const name of namesIn(unpacked)) if (name.startsWith("build-")) remove(`${unpacked}/${name}`);
  if (namesIn(unpacked).length === 0) remove(unpacked);
}

/** What the user must do for `holdfast` to be found by their shell, if anything. */
export function pathAdvice(env: Environment): string | undefined {
  const target = stablePath(env);
  const found = findProgram("holdfast", env);
  const folder = parent(target);
  if (found && realPath(found) === realPath(target)) return undefined;
  if (env.os === "windows") return `To call it as \`holdfast\`, add ${folder} to your user Path.`;
  const line = env.get("SHELL")?.endsWith("fish")
    ? "fish_add_path ~/.local/bin"
    : 'export PATH="$HOME/.local/bin:$PATH"';
  return `To call it as \`holdfast\`, add this to your shell's profile:\n  ${line}`;
}

/**
 * A compiled hook that has just started reads itself again by name, and Linux names a replaced file "… (deleted)".
 * A link of that name, kept for a moment, lets it.
 */
function keepReadable(target: string): Disposable | undefined {
  const ghost = `${target} (deleted)`;
  remove(ghost);
  if (readHead(target, 4) !== "\x7fELF") return undefined;
  try {
    Deno.linkSync(target, ghost);
  } catch {
    return undefined; // Not every file system has links.
  }
  return {
    [Symbol.dispose]() {
      sleep(500);
      remove(ghost);
    },
  };
}

/** Windows can rename a running program, but neither replace nor delete it. */
function moveAside(target: string): void {
  const folder = parent(target);
  for (const name of namesIn(folder).filter((name) => name.endsWith(".old"))) {
    try {
      remove(`${folder}/${name}`);
    } catch { /* still running; the next upgrade removes it */ }
  }
  if (stat(target)) Deno.renameSync(target, `${target}.${Date.now()}.old`);
}
