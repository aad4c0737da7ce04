import { type Breach, checkTree, type Guard, type Outcome } from "../check/run.ts";
import { treeHere } from "../check/git.ts";
import type { Command } from "../cli/command.ts";
import { inert, print, warn } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";
import { writeGuard } from "../guard/format.ts";
import { RULES_FILE } from "../repository/file.ts";
import { redact } from "../text/redact.ts";
import { clip, count, oneLine } from "../text/strings.ts";

const LINE_CHARS = 200;
/** Looking for secrets costs more than the check, so later breaches are listed without the text of their line. */
const MOST_QUOTED = 10_000;
/** How many breaches are printed at once. */
const BATCH = 200;
const WHOLE_FILE: Record<string, string> = { new: "is new", changed: "is changed", removed: "is removed" };

/** `holdfast check`. */
export const check: Command = {
  usage: "",
  summary: "Check changes against the repository's guards",
  details: `It runs the guards of ${RULES_FILE} on the working tree, new files included, and exits 1 on a breach.`,
  options: {
    staged: { about: "Check what is staged for the next commit" },
    since: { about: "Also check the commits since REF, with their messages", value: "REF", once: true },
    github: { about: "Print GitHub's annotations too, as is done when GITHUB_ACTIONS is true" },
  },
  async run({ options, env }) {
    const since = options.get("since"), isJson = options.has("json");
    if (options.has("staged") && since !== undefined) throw new UsageError("give either --staged or --since");
    if (since === "") throw new UsageError("--since needs a branch, a tag or a commit");
    const outcome = await checkTree(await treeHere(env), options.has("staged"), since);
    for (const remark of outcome.remarks) warn(defused(remark));
    const { rulesFile, breaches, unreadable } = outcome, isOk = breaches.length + unreadable.length === 0;
    for (const [i, breach] of breaches.entries()) breach.text = i < MOST_QUOTED ? shown(breach.text) : "";
    for (const fault of unreadable) fault.message = shown(fault.message, 400);
    const names = new Map(outcome.checked.map((guard) => [guard, shown(guard.rule.text)]));

    if (isJson) printJson(outcome, { ok: isOk, rulesFile: rulesFile === "there" ? RULES_FILE : null });
    else {
      inBatches(
        breaches,
        print,
        (breach) => `${where(breach)}: ${names.get(breach.guard)}${detailOf(breach, "\n  | ")}`,
      );
      inBatches(unreadable, print, ({ file, line, message }) => `${nameOf(file)}:${line}: ${message}`);
    }
    if (options.has("github") || env.get("GITHUB_ACTIONS") === "true") {
      // GitHub reads both streams, and stdout must stay JSON.
      const write = isJson ? (lines: string[]) => warn(lines.join("\n")) : print;
      inBatches(breaches, write, (breach) => {
        const message = names.get(breach.guard) + detailOf(breach, "\n");
        return breach.kind === "message"
          ? annotation(`${where(breach)}: ${message}`)
          : annotation(message, breach.place, breach.line);
      });
      inBatches(unreadable, write, ({ file, line, message }) => annotation(message, file, line));
      if (rulesFile === "removed") write([`::warning title=holdfast::${closingLine(outcome)}`]);
    }
    if (!isJson) print([closingLine(outcome)]);
    return isOk ? 0 : 1;
  },
};

/** One object. A long list of breaches goes on over several lines, so that it is never held as one text. */
function printJson({ breaches, unreadable, checked, unchecked, files, commits }: Outcome, head: object): void {
  const recordOf = ({ rule, check }: Guard) => ({ id: rule.id, rule: rule.text, guard: writeGuard(check) });
  const records = new Map(checked.map((guard) => [guard, recordOf(guard)]));
  const summary = { ...head, files, commits, checked: checked.length, unchecked: unchecked.map(recordOf), unreadable };
  for (let at = 0; at === 0 || at < breaches.length; at += BATCH) {
    const some = breaches.slice(at, at + BATCH).map(({ guard, kind, place, line, text }) => {
      const { id, rule, guard: written } = records.get(guard)!, isCommit = kind === "message";
      return {
        kind,
        file: isCommit ? null : place,
        commit: isCommit ? place : null,
        line,
        text,
        id,
        rule,
        guard: written,
      };
    });
    const start = at === 0 ? `${JSON.stringify(summary).slice(0, -1)},"breaches":[` : "";
    print([defused(start + JSON.stringify(some).slice(1, -1) + (at + BATCH < breaches.length ? "," : "]}"))]);
  }
}

function closingLine({ rulesFile, breaches, unreadable, checked, unchecked, files, commits }: Outcome): string {
  if (rulesFile === "none") return `This repository has no ${RULES_FILE}, so nothing was checked.`;
  if (rulesFile === "removed") return `These changes remove ${RULES_FILE}, so nothing was checked.`;
  if (checked.length === 0 && unreadable.length > 0) return "The rules can't be read, so nothing was checked.";
  const found = count(breaches.length, "breach").replace(/hs$/, "hes").replace(/^0 .*/, "No breach");
  return [
    `${found} in ${count(files, "changed file")}${commits > 0 ? ` and ${count(commits, "commit")}` : ""}.`,
    ...unreadable.length > 0 ? [`${count(unreadable.length, "file")} could not be read.`] : [],
    `${count(checked.length, "guard")} checked` +
    (unchecked.length > 0 ? `; ${unchecked.length} not checked, which this diff can't show.` : "."),
  ].join(" ");
}

function inBatches<Item>(items: Item[], write: (lines: string[]) => void, lineOf: (item: Item) => string): void {
  for (let at = 0; at < items.length; at += BATCH) write([defused(items.slice(at, at + BATCH).map(lineOf).join("\n"))]);
}

function where({ kind, place, line }: Breach): string {
  return `${kind === "message" ? `commit ${place.slice(0, 12)}` : nameOf(place)}:${line}`;
}

function detailOf({ kind, text }: Breach, before: string): string {
  return WHOLE_FILE[kind] ? ` (the file ${WHOLE_FILE[kind]})` : text && before + text;
}

/** A text on one short line. It is cut far enough out that no secret in sight is cut in two before it is found. */
function shown(text: string, chars = LINE_CHARS): string {
  return text && clip(inert(oneLine(redact(text.trim().slice(0, 20 * chars)))), chars);
}

/** A name is quoted if it could pass for more than a name. */
function nameOf(file: string): string {
  return /^[\s|]|[\p{Cc}":]/u.test(file) ? JSON.stringify(file) : file;
}

/** GitHub obeys `##[` anywhere in a line. In JSON this spelling means the same. */
function defused(text: string): string {
  return text.replaceAll("##[", "##\\u005b");
}

function annotation(message: string, file?: string, line?: number): string {
  const place = file === undefined ? "" : `file=${file.replace(/[%\r\n\t:,]/g, encodeURIComponent)},line=${line},`;
  return `::error ${place}title=holdfast::${message.replace(/[%\n]/g, encodeURIComponent)}`;
}
