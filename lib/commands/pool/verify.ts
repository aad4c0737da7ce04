import type { Command } from "../../cli/command.ts";
import { messageOf } from "../../errors.ts";
import { namesIn, readHead } from "../../system/files.ts";
import { checkMarker, ENTRIES, listingProblem, MARKER, readEntry } from "../../pool/entry.ts";

/** `holdfast pool verify` */
export const verify: Command = {
  usage: "[FOLDER]",
  summary: "Check every entry in a checkout of a pool",
  details: "For the pool's own CI: it needs no key or data folder, and exits 1 if an entry is bad.",
  run({ args: [folder = "."], report }) {
    const { good, bad } = verifyCheckout(folder);
    report({ good, bad }, ...bad.map(({ path, problem }) => `${path}: ${problem}`), `${good} good, ${bad.length} bad`);
    return bad.length > 0 ? 1 : 0;
  },
};

/** Checks every entry in a checkout of a pool, following no link. */
function verifyCheckout(folder: string): { good: number; bad: { path: string; problem: string }[] } {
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
