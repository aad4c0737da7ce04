// The guards that a model proposes, for a message or for a learning: how it is asked for them, and which of them count.
import * as z from "zod";
import { UsageError } from "../errors.ts";
import { newCheck } from "../guard/firm.ts";
import { flawOf, stopsExample, type Trial } from "../guard/proof.ts";
import { readSavedRule } from "../language/read.ts";
import { LIMITS } from "../limits.ts";
import type { Done } from "../session/work.ts";
import { type Check, describe, markOf } from "../shell/check.ts";
import { type QuotedCheck, UNKNOWN_SPAN } from "../store/tables.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";

/** How to write a guard. */
export const GUARD_RULES =
  `A guard stops a tool call. Write one only where such a call surely breaks the rule, cover the \
usual ways to break it, and stop nothing else. Advice on style or design has none. The forms:
{"command":["git push --force","git push --force-with-lease"]} Options match in any order, * is any word, a|b is either. \
May add "except":[commands], "branch":[names], or a regex for its arguments, joined by line breaks (^ matches at each \
line): "with" stops it if that matches, "without" if it doesn't.
{"path":"migrations/**"} stops changes to those files. It is one glob: *.{js,ts} at any depth, /*.py only at the top, ** \
for all. May add "except":[globs], and one of "new":true (creating), "existing":true, "removes":true, "adds":regex (of \
one added line).
{"first":["make lint"],"command":["git commit"]} waits until one of first has succeeded since the last edit. With \
"finish":true in place of command, the end of the turn waits. Neither takes a path.
{"dependencies":true} stops adding a package in JavaScript, Python, Rust, Go or Ruby. For others, use command and adds.
Regexes are RE2, with no lookaround. Each guard has stop, a call that it must stop, and pass, a look-alike that it must \
let through. Each is a shell command, "create FILE", "edit FILE: ADDED LINE", "delete FILE" or "finish after COMMAND".`;

const TEXT = z.string().default(""), FLAG = z.boolean().default(false);
const LIST = z.preprocess((given) => [given].flat(), z.array(z.string())).default([]);

/** A longer list of commands is named by its start. */
const MOST_NAMED = 3;

/** A guard as the model writes it: the keys of the format, a short form for dependencies, and two examples. */
const WRITTEN = z.object({
  ...{ command: LIST, with: TEXT, without: TEXT, branch: LIST, except: LIST },
  ...{ path: TEXT, new: FLAG, existing: FLAG, removes: FLAG, adds: TEXT },
  ...{ first: LIST, finish: FLAG, dependencies: FLAG },
  stop: z.string(),
  pass: z.string(),
});

/** Where a host doesn't enforce the schema, a guard of another shape must not void the whole reply. */
export const PROPOSAL = WRITTEN.catch(WRITTEN.parse({ stop: "", pass: "" }));

/** What the guards for some words are tried against. */
export interface Grounds {
  /** The user's words, and the checks that those give already. */
  words: string;
  known: Check[];
  trial: Trial;
  unopposed: Done[];
  /** Why a check may not count here, beyond what the proof finds. */
  objection(check: Check): string | undefined | Promise<string | undefined>;
}

/** The proposals that count, and why each other one doesn't. No reason holds the user's words. */
export interface Proven {
  guards: QuotedCheck[];
  refusals: string[];
}

/** Tries the proposals for one rule. One whose example a known check stops is passed over, with no reason. */
export async function prove(proposals: z.infer<typeof PROPOSAL>[], grounds: Grounds): Promise<Proven> {
  const { words, trial, unopposed } = grounds,
    marks = new Set(grounds.known.map(markOf)),
    proven: Proven = { guards: [], refusals: [] };
  for (const proposal of proposals.slice(0, LIMITS.guardsPerRule)) {
    const examples = { stop: proposal.stop.trim(), pass: proposal.pass.trim() }, checks = checksOf(proposal);
    const isFit = Object.values(examples).every((one) => one && one.length <= LIMITS.quoteChars && redact(one) === one);
    // A command that has to come first is another guard's only if that one, too, is content with it.
    const isStopped = (example: string) => stopsExample(grounds.known, example, trial, true);
    if (isFit && await isStopped(examples.stop) && !(proposal.first.length > 0 && await isStopped(examples.pass))) {
      continue;
    }
    const flaw = !isFit
      ? "an example is missing, is too long or holds a secret"
      : checks.length === 0
      ? "it is not a valid guard"
      : (await Promise.all(checks.map(grounds.objection))).find(Boolean) ??
        await flawOf(checks, { words, ...examples }, trial, unopposed);
    if (flaw) proven.refusals.push(flaw);
    for (const check of flaw ? [] : checks.filter((check) => !marks.has(markOf(check)))) {
      // Of the checks for dependencies, the examples are about one.
      const isShown = await stopsExample([check], examples.stop, trial, true);
      proven.guards.push({ check, quote: words, span: UNKNOWN_SPAN, ...(isShown && { examples }) });
      marks.add(markOf(check));
    }
  }
  return proven;
}

function checksOf({ dependencies, command, stop: _, pass: __, ...guard }: z.infer<typeof PROPOSAL>): Check[] {
  if (dependencies) return readSavedRule("Don't add dependencies.").map(({ check }) => check);
  // In the format, alternatives are quoted so that they are no pipe.
  const quoted = (line: string) => line.replace(/(?<!\S)[^\s'"|]+(?:\|[^\s'"|]+)+(?!\S)/g, "'$&'");
  try {
    return [newCheck({
      ...guard,
      command: command.map(quoted),
      first: guard.first.map(quoted),
      except: guard.path ? guard.except : guard.except.map(quoted),
      ...(command.length > MOST_NAMED && { name: `${command.slice(0, MOST_NAMED - 1).join(" or ")} or the like` }),
      // The model sees only the top of the project.
      nested: guard.path !== "",
    })];
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

/** A rule's guards as the model is shown them, each under the rule's number and a letter. */
export function lettered<One>(number: string, guards: One[]): Map<string, One> {
  return new Map(guards.slice(0, 26).map((guard, i) => [number + String.fromCharCode(97 + i), guard]));
}

/** Those guards in words, for a line of a prompt. Nothing if there are none. */
export function described(guards: Map<string, { check: Check }>): Record<string, string> | undefined {
  const lines = [...guards].map(([id, { check }]) => [id, clip(describe(check), 150)]);
  return lines.length > 0 ? Object.fromEntries(lines) : undefined;
}
