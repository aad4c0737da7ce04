// What differs between a commit and the index, or the working tree with its untracked files.
import { messageOf } from "../errors.ts";
import { linesOf } from "../guard/added.ts";
import { LIMITS } from "../limits.ts";
import { readHead } from "../system/files.ts";
import { type Tree, unquoted } from "./git.ts";
import { type Change, PATCH_OPTIONS, patchReader, SNIFFED } from "./patch.ts";

/** A file that had to be read, and couldn't be. */
export interface Unreadable {
  file: string;
  line: number;
  message: string;
}

/**
 * The changes since `base`, one for each path, sorted. A renamed file is a removed one and a new one. An untracked file
 * is read only if it `isSearched`.
 */
export async function changesSince(
  tree: Tree,
  base: string,
  isStaged: boolean,
  isSearched: (path: string) => boolean,
): Promise<{ changes: Change[]; unreadable: Unreadable[] }> {
  const patched: Change[] = [], unreadable: Unreadable[] = [], byPath = new Map<string, Change>();
  const staged = isStaged ? ["--cached", "--ita-invisible-in-index"] : [];
  const [, untracked] = await Promise.all([
    tree.git(["diff-index", ...PATCH_OPTIONS, ...staged, base, "--"], { output: patchReader(patched) }),
    isStaged ? "" : tree.git(["ls-files", "--others", "--exclude-standard"]),
  ]);
  /** A path comes twice if a link has taken a file's place, or if the file is still there after `git rm --cached`. */
  const note = (change: Change) => {
    const earlier = byPath.get(change.path);
    if (earlier) {
      Object.assign(change, { kind: "changed", from: undefined, removed: earlier.removed });
      for (const line of change.removed) line.change = change;
    }
    byPath.set(change.path, change);
  };
  for (const change of patched) {
    let answer: boolean | undefined;
    if (change.kind === "changed" || change.from) {
      change.isBinary = () => answer ??= isBinary(`${tree.root}/${change.path}`);
    }
    if (change.from) note({ path: change.from, kind: "removed", added: [], removed: [] });
    note(change);
  }

  const names = untracked.split("\n").filter(Boolean);
  const lost = Map.groupBy(patched.filter(({ kind }) => kind === "removed"), ({ blob }) => blob);
  const blobs = await blobsOf(tree, lost.size > 0 ? names : []);
  for (const name of names) {
    // A repository inside this one is listed as a folder.
    const path = unquoted(name).replace(/\/$/, ""), change: Change = { path, kind: "new", added: [], removed: [] };
    const same = blobs.has(name) && lost.get(blobs.get(name)), earlier = byPath.get(path);
    if (same && earlier?.blob === blobs.get(name)) {
      byPath.delete(path);
      continue;
    }
    const original = same && !earlier && same.pop();
    if (original) [change.from, original.removed] = [original.path, []];
    try {
      const lines = !original && isSearched(path) ? linesOf(textOf(`${tree.root}/${path}`)) : [];
      change.added = lines.map((text, i) => ({ text, change, number: i + 1, hunk: 0 }));
    } catch (error) {
      const cause = path.includes("\ufffd") ? "its name is not UTF-8; `git add` it" : messageOf(error).split(":")[0];
      unreadable.push({ file: path, line: 1, message: `cannot read it: ${cause}` });
    }
    note(change);
  }
  const changes = [...byPath.keys()].sort().map((path) => byPath.get(path)!);
  // A file whose old name is in use again is a copy.
  for (const change of changes) if (byPath.get(change.from ?? "")?.kind !== "removed") change.from = undefined;
  return { changes, unreadable };
}

/** The ids that git would give to untracked files, by their quoted names. Git itself sees only staged renames. */
async function blobsOf(tree: Tree, names: string[]): Promise<Map<string, string>> {
  const files = names.filter((name) => {
    try {
      return Deno.lstatSync(`${tree.root}/${unquoted(name)}`).isFile;
    } catch {
      return false;
    }
  });
  // Git stops at a file that it can't read, and the rest then count as new.
  const input = files.join("\n"),
    ids = input && await tree.git(["hash-object", "--stdin-paths"], { input, mostCode: 128 });
  return new Map(linesOf(ids).map((id, i) => [files[i]!, id]));
}

/** The text of a file; empty for a binary one or a link. */
function textOf(file: string): string {
  const { isFile, size } = Deno.lstatSync(file);
  if (!isFile || size > SNIFFED && isBinary(file)) return "";
  if (size > LIMITS.importBytes) throw new Error(`it is over ${LIMITS.importBytes / 2 ** 20} MB; have git ignore it`);
  const bytes = Deno.readFileSync(file);
  return bytes.subarray(0, SNIFFED).includes(0) ? "" : new TextDecoder().decode(bytes);
}

function isBinary(file: string): boolean {
  return readHead(file, SNIFFED).includes("\0");
}
