// What the model's answer for a learning does to its guards.
import { futility } from "../../guard/futile.ts";
import { stopsExample, type Trial } from "../../guard/proof.ts";
import { isUnmistakable } from "../../language/cue.ts";
import { fromFolder } from "../../language/imported.ts";
import { isCondition } from "../../language/read.ts";
import { type Check, EVERY_FILE, markOf, stopsEveryChange } from "../../shell/check.ts";
import { wordsOf } from "../../shell/steps.ts";
import { foldersOf } from "../../store/guards.ts";
import type { Learning } from "../../store/learnings.ts";
import type { QuotedCheck } from "../../store/tables.ts";
import { oneLine } from "../../text/strings.ts";
import { prove, type Proven } from "../proposals.ts";
import { prescribedBeside } from "./prescribed.ts";
import type { Answer, Item } from "./prompt.ts";

/** The guards that a learning gains, those that it had as they are now, and the marks of those that it loses. */
interface Revised extends Proven {
  kept: QuotedCheck[];
  dropped: string[];
}

/** A file may show these programs' commands and still make them wait for the tests, so the two don't conflict. */
const PUBLISHING = /^(?:git|gh|glab)$/;

/** Tries an answer's guards. A guard that the learning already has gets an exception for each command its file orders. */
export async function revisedGuards(
  { learning, guards: old }: Item,
  answer: Answer | undefined,
  trial: Trial,
): Promise<Revised> {
  const { text, origin, when, paths, onRequest } = learning, quote = answer?.quote.trim() ?? "";
  let prescribed: ReturnType<typeof prescribedBeside> | undefined;
  const stoppedOf = async (check: Check, ...lists: ("ordered" | "shown")[]) => {
    const isWaiting = check.kind === "first" &&
      (check.before?.commands ?? []).every(([program]) => PUBLISHING.test(program!));
    if (check.kind === "path" || isWaiting) return [];
    const all = lists.flatMap((list) => (prescribed ??= prescribedBeside(trial.session.db, learning))[list]);
    const stops = await Promise.all(all.map((command) => stopsExample([check], command, trial)));
    return all.filter((_, i) => stops[i]);
  };
  const kept: QuotedCheck[] = [], dropped: string[] = [];
  for (const [id, guard] of old) {
    const { check } = guard, spared = check.kind === "command" ? await stoppedOf(check, "ordered") : [];
    const except = spared.map(wordsOf).filter((words) => words !== undefined);
    const eased = check.kind === "command" && except.length > 0
      ? { ...check, except: [...check.except ?? [], ...except] }
      : check;
    // Words that the user typed themselves were answered with "enforced", and no file's text may talk that away.
    const isDropped = origin === "import" &&
      (answer?.wrong.includes(id) && !isUnmistakable(text) || eased !== check && futility(eased));
    if (isDropped) dropped.push(markOf(check));
    kept.push(eased !== check && !futility(eased) ? { ...guard, check: eased } : guard);
  }
  const proven = await prove((answer?.guards ?? []).flatMap((proposal) => inFolders(proposal, learning)), {
    words: quote.length >= 4 && text.includes(quote) ? quote : text,
    known: kept.map(({ check }) => check).filter((check) => !dropped.includes(markOf(check))),
    trial,
    unopposed: [],
    async objection(check) {
      if (quote.length < 4 || !oneLine(text).includes(oneLine(quote))) return "it doesn't quote the rule";
      if (onRequest || origin === "import" && isCondition(when)) return "its rule holds only on an occasion";
      if (paths.length > 0 && (check.kind !== "path" || check.glob === EVERY_FILE)) {
        return "its rule is only for some files";
      }
      if (stopsEveryChange(check)) return "it stops nearly every change";
      if ((await stoppedOf(check, "ordered", "shown")).length > 0) {
        return "it stops a command that the same file prescribes";
      }
    },
  });
  return { ...proven, kept, dropped };
}

/** A proposal for a rule in a folder's own file, with its paths and those of its examples starting from that folder. */
function inFolders(proposal: Answer["guards"][number], learning: Learning): Answer["guards"] {
  const { path, except, stop, pass } = proposal, folders = foldersOf(learning);
  const isPlaced = folders.length === 0 || folders.some((folder) => fromFolder(folder, path, learning.text) === path);
  if (!path || path === EVERY_FILE || isPlaced) return [proposal];
  return folders.map((folder) => {
    const moved = (glob: string) => fromFolder(folder, glob, learning.text);
    const example = (call: string) =>
      call.replace(/(?<=^(?:create|edit|delete) )[^\s:]+/, (file) => moved(`./${file}`));
    return { ...proposal, path: moved(path), except: except.map(moved), stop: example(stop), pass: example(pass) };
  });
}
