import { messageOf } from "../errors.ts";
import { namesIn, readHead } from "../system/files.ts";
import { checkMarker, ENTRIES, listingProblem, MARKER, readEntry } from "./entry.ts";

/** Checks every entry in a checkout of a pool, following no link. */
export function verifyCheckout(folder: string): { good: number; bad: { path: string; problem: string }[] } {
  const info = (path: string) => namesIn(folder).includes(path) ? Deno.lstatSync(`${folder}/${path}`) : undefined;
  checkMarker(info(MARKER)?.isFile ? readHead(`${folder}/${MARKER}`, 4_096) : undefined, folder);
  if (info(ENTRIES)?.isDirectory === false) return { good: 0, bad: [{ path: ENTRIES, problem: "not a folder" }] };
  const paths = namesIn(`${folder}/${ENTRIES}`).map((name) => `${ENTRIES}/${name}`);
  const bad = paths.flatMap((path) => {
    try {
      const { isFile, size } = Deno.lstatSync(`${folder}/${path}`);
      const problem = listingProblem(path, isFile, size);
      if (problem) return [{ path, problem }];
      readEntry(path, Deno.readFileSync(`${folder}/${path}`));
      return [];
    } catch (error) {
      return [{ path, problem: messageOf(error) }];
    }
  });
  return { good: paths.length - bad.length, bad };
}
