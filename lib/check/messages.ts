// Which commit messages break a guard on `git commit`. A commit keeps its message, but not the options that made it.
import { type CommandCheck, commandCheck } from "../shell/check.ts";
import { invocationOf } from "../shell/invocation.ts";
import { isCommand, isWithin } from "../shell/match.ts";
import { compile } from "../text/re2.ts";
import { runsOf } from "./sieve.ts";

const COMMAND = ["git", "commit", "-m"];
/** What `--signoff` adds to a message. */
const SIGN_OFF = "Signed-off-by: Name <name@example.com>";
/** Options that a pattern may ask for without spelling out a long one. */
const OPTIONS = ["--signoff", "--gpg-sign", ...[..."aenopsvS"].map((letter) => `-${letter}`)];
/** A part of a pattern that starts as an option does. */
const OPTION_RUN = /^(?:\^|\\[bsn])*(?:\\?-){1,2}(?:[a-z[]|$)/i;
/** Git words these messages itself, and the hook doesn't judge them. */
const GENERATED = /^(?:(?:fixup|squash|amend)! |(?:Revert|Reapply) ")/;

/** A function that gives the index of the line at which a message breaks a guard. Nothing if no message can show that. */
export function messageTest(check: CommandCheck): ((message: string) => number | undefined) | undefined {
  const source = check.with ?? check.without;
  if (source === undefined || check.branches || !isCommand(check, invocationOf([...COMMAND, "message"]))) {
    return undefined;
  }
  if (isWithin({ ...check, commands: check.except ?? [] }, commandCheck(["git", "commit"]))) return undefined;
  const { test } = compile(source);
  // This is the text that the hook sees for `git commit -m MESSAGE`.
  const matches = (message: string) => test([...COMMAND.slice(1), message].join("\n"));
  if (check.without) {
    if (asksForOption(source, test)) return undefined;
    return (message) => matches(message) || GENERATED.test(message) ? undefined : 0;
  }
  const isAboutOptions = runsOf(source).every((run) => OPTION_RUN.test(run.join("")));
  if (isAboutOptions || test(COMMAND.slice(1).join("\n"))) return undefined;
  return (message) => {
    // A message that mentions an option wasn't made with it.
    const masked = message.replace(/(?<![\w-])--?[a-z][\w-]*/gi, blank);
    return matches(message) && matches(masked) ? Math.max(message.split("\n").findIndex(test), 0) : undefined;
  };
}

/** Whether an option could satisfy a pattern, other than by a trailer that the message would show. */
function asksForOption(source: string, test: (text: string) => boolean): boolean {
  // A pattern such as `.{10,}` matches an option as it would any word.
  const isNamed = (text: string) => test(text) && !test(blank(text));
  return !isNamed(SIGN_OFF) && (/--(?!message|file)\(?[a-z]/.test(source) || OPTIONS.some(isNamed));
}

function blank(text: string): string {
  return text.replace(/[a-z-]/g, "x").replace(/[A-Z]/g, "X");
}
