import { messageOf } from "../errors.ts";
import { parent, resolve, slashed } from "./paths.ts";

/** What is at the path, following links, or undefined if nothing can be reached there. */
export function stat(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** The path with links resolved, or as given if it doesn't exist. */
export function realPath(path: string): string {
  try {
    return slashed(Deno.realPathSync(path));
  } catch {
    return slashed(path);
  }
}

/** The names in a folder, sorted; none if it can't be read. */
export function namesIn(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), (entry) => entry.name).sort();
  } catch {
    return [];
  }
}

/** The start of a regular file as text; empty if it is missing or unreadable. Never blocks on a pipe or a device. */
export function readHead(path: string, maxBytes: number): string {
  const info = stat(path);
  if (!info?.isFile) return "";
  try {
    using file = Deno.openSync(path);
    const bytes = new Uint8Array(Math.min(info.size, maxBytes));
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  } catch {
    return "";
  }
}

/** A whole regular file, or undefined if there is none. Errors name the file. */
export function readWhole(path: string, maxBytes: number): Uint8Array | undefined {
  try {
    const info = Deno.statSync(path);
    if (!info.isFile) throw new Error("it is not a regular file");
    if (info.size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MB`);
    return Deno.readFileSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw new Error(`cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The contents of a Zstandard file. */
export function unpack(path: string): Uint8Array {
  // Not imported: loading it would cost every hook.
  return process.getBuiltinModule("node:zlib").zstdDecompressSync(Deno.readFileSync(path), {
    maxOutputLength: 2 ** 30,
  });
}

/** Writes all of the text to a file or a standard stream. */
export function writeAll(target: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += target.writeSync(bytes.subarray(done));
}

/** Makes a folder, and its parents, for this user alone. */
export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Removes a file or a tree if it is there. */
export function remove(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** Replaces a file in one step, through symbolic links and keeping its mode and owner. A new file is private. */
export function writeAtomically(path: string, text: string): void {
  const target = followLinks(path);
  const draft = `${target}.holdfast-${Deno.pid}.tmp`;
  const old = stat(target);
  try {
    // A rename would get past a read-only mode, which is the user's way of saying "leave this alone".
    if (old) Deno.openSync(target, { write: true }).close();
    makePrivateFolder(parent(target));
    {
      using file = Deno.openSync(draft, { write: true, create: true, truncate: true, mode: 0o600 });
      writeAll(file, text);
      file.syncSync();
    }
    if (old?.mode && Deno.build.os !== "windows") {
      const made = Deno.statSync(draft);
      if (made.uid !== old.uid || made.gid !== old.gid) Deno.chownSync(draft, old.uid, old.gid);
      Deno.chmodSync(draft, old.mode & 0o7777);
    }
    Deno.renameSync(draft, target);
  } catch (error) {
    if (stat(draft)) remove(draft);
    throw new Error(`cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Where a chain of links ends, even if nothing is there yet. */
export function followLinks(path: string): string {
  for (let hops = 0; hops < 40; hops++) {
    try {
      path = resolve(parent(path), slashed(Deno.readLinkSync(path)));
    } catch {
      break;
    }
  }
  return path;
}
