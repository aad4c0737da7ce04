// The forms that forbid. Each reads one clause from the scanner's place, or returns nothing.
import { type Check, type CommandCheck, commandCheck, EVERY_FILE, type PathCheck } from "../shell/check.ts";
import { TOOLS, WORDLIKE } from "../shell/programs.ts";
import { FOLDERS, NAMED_ACTIONS } from "./actions.ts";
import * as words from "./lexicon.ts";
import { scan, Scanner } from "./scanner.ts";
import { deed, listOf, novelty, place, type Target, text, thing } from "./targets.ts";

const PASSES = `must|should|has|have|need~? to? all? pass~|succeed~, must|should? is|are|be green|clean|passing,
  and make sure it|they pass~`;
const READ_ONLY = "is|are read-only, is|are read only";
const FROZEN = `${READ_ONLY}, is|are frozen, must|should|is|are not|never to? be edited|changed|modified|touched,
  must|should? stay~|remain~ untouched|unchanged`;
const OUTSIDE = "touch~|edit~|change~|modify~ any? anything|file~|code outside of?";
const ALONE = "alone, untouched, unchanged, intact, exactly? as it|they? is|are, as-is, as? read-only";
/** These verbs can share an object with a later one: "never commit or log secrets". */
const TRANSITIVE = "commit~, push~, stage~, publish~, deploy~, install~, build~, merge~";

/** Whether an order ends here, with nothing after it that narrows it. */
export function ends(scanner: Scanner): boolean {
  if (scanner.sees(",|( if|unless|except|only", ",? but only|not")) return false;
  return scanner.paused || scanner.sees(words.AFTERTHOUGHTS);
}

/** "Don't push"; "no commits until I've looked"; "ask before you deploy"; "don't commit without running the tests". */
export function ban(scanner: Scanner, isSaved: boolean): Check[] | undefined {
  if (!opensBan(scanner)) return undefined;
  const isFinish = scanner.take(words.FINISHING), targets = isFinish ? undefined : banned(scanner);
  // A condition may come after an aside: "don't run `a` (or `b`) unless it is needed".
  const close = scanner.sees("(") ? scanner.tokens.findIndex(({ text }, at) => at > scanner.at && text === ")") : -1;
  if (close > 0 && new Scanner(scanner.tokens, close + 1).sees("unless, without, if, when")) scanner.at = close + 1;
  const required = (isFinish || targets) &&
    scanner.attempt(() => scanner.take("without, until, till, unless, before") && tests(scanner));
  if (required) return isFinish ? atFinish(required) : pairs(required, targets);
  if (!targets) return undefined;
  // "Until Friday" passes with the session. In a saved rule it would be a condition that can't be checked.
  const isTimed = scanner.take(",? until|till|before");
  if (isTimed || scanner.take(",|(? without|unless")) {
    return isTimed && !isSaved || isForUser(scanner) ? targets : undefined;
  }
  // "Don't use `userId`, use `accountId` for this query" is about one place.
  const isLocal = scanner.has("for|in|on this|that|these") &&
    !scanner.has(words.THIS_PROJECT, words.THIS_SESSION, words.FOR_NOW);
  if (isLocal && targets.some((check) => check.kind === "path" && check.adds)) return undefined;
  // A list may go on with something that wasn't read, and end in a condition on all of it.
  if (scanner.sees(",") && scanner.ahead(1).skip("or").next?.kind === "code" && scanner.has(words.CONFINING)) {
    return undefined;
  }
  if (scanner.ahead(-1).sees(TRANSITIVE)) {
    const isListed = scanner.sees(",") && scanner.ahead(2).sees(",|or") && !ends(scanner.ahead(1));
    if (isListed || scanner.sees(",? or") && !scanner.sees("or anything")) return undefined;
  }
  return excepted(scanner, targets);
}

/** Whether only the user can meet the condition that follows. In "unless I ask or it is needed", the agent can too. */
function isForUser(scanner: Scanner): boolean {
  const other = scanner.tokens.findIndex((_, at) =>
    at > scanner.at && scanner.ahead(at - scanner.at).sees("or it|it's|if|when|there")
  );
  return scanner.has(words.APPROVAL) && (other < 0 || new Scanner(scanner.tokens, other).has(words.APPROVAL));
}

function opensBan(scanner: Scanner): boolean {
  if (scanner.take(words.DONT)) {
    scanner.skip(",? ever ,?", "you, try|attempt to, automatically, do this|these|any? :, :");
    // "It commits but never pushes" tells what something does.
    return scanner.sees("pass, bypass, mess, aws") || !/\w\w(s|ed)$/.test(scanner.next?.key ?? "");
  }
  // "Stop docker" is an order, and "stop using docker" a rule.
  if (scanner.take("stop, quit")) return scanner.ahead().skip("force").next?.key.endsWith("ing") ?? false;
  if (scanner.take(words.ASK_FIRST)) return before(scanner);
  if (scanner.take(words.FORBIDDEN, "don'ts")) return scanner.take("commands? :");
  // "No tests" and "no build" mostly report that there are none, and "no push it" lacks a comma.
  if (scanner.take("absolutely? no more?")) {
    return !scanner.sees("unit|e2e? test~|build~|lint~|linter|server~|migration~, merge commit~|conflict~") &&
      !(scanner.ahead(1).sees("it, that, them, the") && !scanner.next!.key.endsWith("ing"));
  }
  return scanner.take(words.REFRAIN);
}

/** What a ban lists. */
function banned(scanner: Scanner): Target[] | undefined {
  const from = scanner.at;
  const targets = listOf(scanner, () => {
    if (!scanner.ahead(-1).sees("and") || scanner.at === from) {
      return scanner.attempt(() => scanner.take(OUTSIDE) && onlyIn(scanner)) ?? deed(scanner) ?? thing(scanner) ??
        novelty(scanner) ?? text(scanner);
    }
    // "Don't commit and push" bans both, where "don't push and run the tests" asks for the tests.
    if (scanner.ahead(-2).sees(TRANSITIVE) && scanner.sees(TRANSITIVE)) return deed(scanner);
    return scanner.next?.kind === "code" && (thing(scanner) ?? text(scanner));
  });
  // In "never commit or push to main" the branch belongs to both.
  const last = targets?.at(-1);
  const branches = last?.kind === "command" && last.branches;
  return targets?.flatMap((check) =>
    branches && check.kind === "command" && check.commands[0]![0] === "git"
      ? { branches, ...check }
      : [check, ...byEditing(check)]
  );
}

/** The checks for doing by an edit what a command does, as with a dependency that is typed into a manifest. */
function byEditing({ kind, name }: Target): PathCheck[] {
  const { lines = [] } = kind === "command" && NAMED_ACTIONS.find((action) => action.name === name) || {};
  return lines.map(([glob, adds]) => ({ kind: "path", glob, adds, name: name! }));
}

/** The checks less what follows "except", or the tool that is offered instead. Nothing if the clause goes on otherwise. */
function excepted(scanner: Scanner, targets: Target[]): Target[] | undefined {
  const ahead = scanner.ahead().skip("directly, ,|;|—|–|(");
  const isException = ahead.take("except for?, other than, apart from");
  const isOffer = !isException && ahead.take("and? always|just|only? use|run");
  const spared = (isException || isOffer) && listOf<Target>(ahead, () => thing(ahead) ?? place(ahead)) || [];
  if (isException ? spared.length === 0 : !ends(scanner) && !scanner.sees("or")) return undefined;
  return targets.map((check) => {
    if (check.kind === "command") return sparing(check, spared);
    const except = spared.flatMap((other) => other.kind === "path" ? `**/${other.glob}` : []);
    return except.length > 0 ? { ...check, except: [...check.except ?? [], ...except] } : check;
  });
}

/** `pytest -x` instead of `pytest` is an exception to it, but `git push` instead of `git push -f` is none. */
function sparing(check: CommandCheck, spared: Target[]): CommandCheck {
  const except = spared.flatMap((other) =>
    other.kind === "command" && !`${check.name} `.startsWith(`${other.name} `) ? other.commands : []
  );
  return except.length > 0 ? { ...check, except: [...check.except ?? [], ...except] } : check;
}

/** "Use pnpm, not npm"; "prefer uv over pip". */
export function swap(scanner: Scanner): { wanted: CommandCheck[]; refused: CommandCheck[] } | undefined {
  scanner.skip("we, you must|should, let's, always, only, this|the|our repo|repository|project|codebase|team");
  const isOrder = scanner.take(words.USE, "run");
  const wanted = thing(scanner) ?? anyProgram(scanner);
  if (!wanted) return undefined;
  if (isOrder) skipPurpose(scanner.skip("here, only", words.THIS_PROJECT));
  scanner.skip(",|;|—|–|(");
  const isContrast = !scanner.sees(words.NO_CONTRAST) && scanner.take(words.CONTRAST, "and|but? never");
  const refused = isContrast && listOf(scanner.skip("use~"), () => thing(scanner) ?? anyProgram(scanner));
  if (!refused) return undefined;
  if (isOrder) skipPurpose(scanner);

  // "Use tabs, not spaces" and "use `filter`, not `find`" have the same form, and name no programs.
  const isProgram = ({ name }: CommandCheck) => TOOLS.has(name) || WORDLIKE.has(name);
  // `npx tsc` and `tsc` are one command here, so neither can be ruled out.
  const commands = refused.filter(({ name }) => !wanted.some((other) => other.name === name)).filter(({ name }) =>
    TOOLS.has(name) || /^--| /.test(name) || WORDLIKE.has(name) && wanted.every(isProgram)
  );
  const isConfined = scanner.sees(",") && scanner.ahead(1).sees(words.CONFINING) && !ends(scanner.ahead(1));
  if (commands.length === 0 || !ends(scanner) || isConfined) return undefined;
  return { wanted, refused: commands.map((check) => sparing(check, wanted)) };
}

/** Moves past "for installs" or "to run scripts". "For the docs site" confines a rule, and is left. */
function skipPurpose(scanner: Scanner): void {
  if (ends(scanner) || scanner.ahead(1).sees("the, this, that, our") || !scanner.take("for, to, when")) return;
  while (/^[a-z-]+$/.test(scanner.next?.key ?? "") && !scanner.sees(words.CONTRAST, words.CONFINING)) scanner.at++;
}

/** One word, which beside a known program may be a program too. */
function anyProgram(scanner: Scanner): CommandCheck[] | undefined {
  const name = scanner.next?.kind === "code" ? scanner.next.text : scanner.next?.key ?? "";
  if (!/^[a-z][\w-]*$/.test(name) || scanner.sees(words.DETERMINERS, words.PRONOUNS, words.NEGATION)) return undefined;
  scanner.at++;
  return [commandCheck([name])];
}

/** "Run `make lint` before you commit"; "before pushing, run the tests". */
export function sequence(scanner: Scanner): Check[] | undefined {
  const later = () => listOf<Target>(scanner, () => deed(scanner) ?? thing(scanner));
  return scanner.attempt(() => {
    const required = tests(scanner.skip("you|we must|should"));
    const checks = required && before(scanner.skip("first, again, locally, ,")) &&
      (scanner.take(words.FINISHING) ? atFinish(required) : pairs(required, later()));
    return !scanner.sees(":") && ends(scanner) && checks;
  }) ?? scanner.attempt(() => {
    if (!before(scanner)) return undefined;
    const isFinish = scanner.take(words.FINISHING), deeds = isFinish ? [] : later();
    const required = deeds && tests(scanner.skip(",|:", "always, you? must|should", words.PLEASE));
    return required && (isFinish ? atFinish(required) : pairs(required, deeds));
  });
}

function before(scanner: Scanner): boolean {
  return scanner.take(words.BEFORE) && Boolean(scanner.skip("you, we, ever, every, each, any"));
}

/** Commands that are to be run or to pass. A command that is merely named, as in a log, is not asked for. */
function tests(scanner: Scanner): CommandCheck[] | undefined {
  scanner.skip("make sure that?, ensure that?, verify that?, you, you've, have, having, first");
  const isRun = scanner.take(words.RUN);
  const isVerb = scanner.sees("test|testing|lint|linting|build|building|typecheck|type-check");
  const found = listOf(
    scanner,
    () => chain(scanner.skip("run, running, the? full|whole|entire")) ?? thing(scanner, isRun),
  );
  return scanner.take(PASSES) || isRun || isVerb ? found : undefined;
}

/** Each command of code such as `npm run lint && npm test`. */
function chain(scanner: Scanner): CommandCheck[] | undefined {
  if (!scanner.next?.text.includes(" && ")) return undefined;
  return scanner.tokens[scanner.at++]!.text.split(" && ").flatMap((code) => thing(scan(`\`${code}\``), true) ?? []);
}

function pairs(required: CommandCheck[] | undefined, deeds: Target[] | undefined): Check[] | undefined {
  return required && deeds?.filter((check) => check.kind === "command")
    .flatMap((before) => required.map((first): Check => ({ kind: "first", first, before })));
}

function atFinish(required: CommandCheck[]): Check[] {
  return required.map((first) => ({ kind: "first", first }));
}

/** "Only touch packages/api"; "edit only src/ and tests/"; "stay inside web/". */
export function confinement(scanner: Scanner): Check[] | undefined {
  const isChange = scanner.skip("you may|can|should|must").has("change, modify, edit");
  const opens = scanner.take(
    "only touch|edit|change|modify, touch|edit|change|modify only, only work in|inside|within|under, stay inside|within",
  );
  if (!opens) return undefined;
  // What is changed need not be a file, as in "only change width/height".
  const isPlain = !isChange || scanner.has("folder~, directory, files, code") ||
    scanner.tokens.some(({ text }) => /\w\/$|^(packages|apps)\//.test(text) || scan(text.split("/")[0]!).sees(FOLDERS));
  const checks = isPlain ? onlyIn(scanner) : undefined;
  return ends(scanner) && !scanner.sees("when, while, after") ? checks : undefined;
}

/** The check against changes outside some folders. A file, or "the tests", is what one task is confined to, and gives none. */
function onlyIn(scanner: Scanner): PathCheck[] | undefined {
  const globs = listOf(scanner, () => place(scanner))?.map(({ glob }) => glob) ?? [];
  const isFolder = (glob: string) => !/\.\w+$|[A-Z]\w*\*?$|\}$/.test(glob);
  const except = globs.map((glob) => /^[\w-]+$/.test(glob) && isFolder(glob) ? `${glob}/` : glob);
  return globs.some(isFolder) ? [{ kind: "path", glob: EVERY_FILE, spoken: true, except }] : undefined;
}

/** "Leave migrations/ alone"; "stay out of vendor/". */
export function handsOff(scanner: Scanner): Check[] | undefined {
  const isAway = scanner.take("keep? your? hands off of?, stay|keep out of, stay|keep away from");
  const paths = (isAway || scanner.take("leave, keep, treat")) && listOf(scanner, () => place(scanner));
  return paths && (isAway || scanner.take(ALONE)) ? excepted(scanner, paths) : undefined;
}

/** "vendor/ is off limits"; "force-pushing is forbidden". */
export function offLimits(scanner: Scanner, isSaved: boolean, next: string): Check[] | undefined {
  const targets = subjects(scanner);
  if (!targets) return undefined;
  const isReadOnly = scanner.sees(READ_ONLY);
  const isFrozen = targets.every(({ kind }) => kind === "path") && scanner.take(FROZEN);
  if (isFrozen && isReadOnly && !isSaved && complains(scanner.ahead(), next)) return undefined;
  return isFrozen || scanner.take("is, are") && scanner.take(words.FORBIDDEN) ? excepted(scanner, targets) : undefined;
}

/**
 * Whether "it is read-only" may tell of a file's mode: what follows asks something, speaks of the file again or names a
 * failure. Words that mark a rule, a ban or a reason show that it doesn't.
 */
function complains(rest: Scanner, next: string): boolean {
  if (new Scanner(rest.tokens).has(words.FOR_GOOD, words.REMEMBER)) return false;
  const isSameSentence = Boolean(rest.skip(",|;|—|–|:|.|!|(").next);
  const following = (isSameSentence ? rest : scan(next.slice(0, 200))).skip(words.OPENERS, ",");
  if (following.sees(words.DONT, "because, since, except, it's, it is, leave, stay out|away")) return false;
  return following.sees(words.QUESTION_OPENERS, "which, i can't|cannot") ||
    following.has("it, chmod, permission~, fix that|this .|!") ||
    isSameSentence && following.has("fail~, fix that|this");
}

/** The commands and files that a statement is about. */
export function subjects(scanner: Scanner): Target[] | undefined {
  return listOf<Target>(
    scanner,
    () => deed(scanner) ?? text(scanner) ?? novelty(scanner) ?? place(scanner) ?? thing(scanner),
  );
}
