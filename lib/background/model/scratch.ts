import type { ModelCall } from "../../hosts/model_command.ts";
import { makePrivateFolder, remove, writeAtomically } from "../../system/files.ts";
import { parent } from "../../system/paths.ts";

/** Lays out a call's folder, and removes it afterwards. A login is linked and never copied. */
export function furnish(folder: string, { files = {}, links = {} }: ModelCall): Disposable {
  remove(folder);
  makePrivateFolder(folder);
  for (const [name, text] of Object.entries(files)) writeAtomically(`${folder}/${name}`, text);
  const made = Object.entries(links).map(([name, target]) => {
    const link = `${folder}/${name}`;
    makePrivateFolder(parent(link));
    // Symbolic links take a privilege on Windows.
    (Deno.build.os === "windows" ? Deno.linkSync : Deno.symlinkSync)(target, link);
    return { link, target };
  });
  return {
    [Symbol.dispose]() {
      for (const { link, target } of made) keepRefreshed(link, target);
      remove(folder);
    },
  };
}

/** A host that renews a token by replacing the file has spent the old one: without this the user is logged out. */
function keepRefreshed(link: string, target: string): void {
  try {
    const { isSymlink, mtime } = Deno.lstatSync(link);
    if (!isSymlink && mtime! > Deno.statSync(target).mtime!) writeAtomically(target, Deno.readTextFileSync(link));
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
