// The phrases that name a command or a file. Each reader moves past one and returns its checks, or returns nothing.
import { type CommandCheck, commandCheck, type PathCheck, type Pattern } from "../shell/check.ts";
import { SUBCOMMANDS, TOOLS, WORDLIKE } from "../shell/programs.ts";
import { wordsOf } from "../shell/steps.ts";
import { FOLDERS, NAMED_ACTIONS, PLACES, RUNNERS } from "./actions.ts";
import * as words from "./lexicon.ts";
import { scan, type Scanner } from "./scanner.ts";
import { commitText, snippet } from "./snippets.ts";

/** A check that one phrase can name. */
export type Target = CommandCheck | PathCheck;

/** What is committed, pushed or deployed, where that is the work as a whole. */
export const WORK = "change~|code|work|branch|fix|fixes|commits|commit|pr~|project|app|package";
const OBJECTS = `it|this|that|them|these|those|anything|everything|stuff|things one|else? up?, up,
  all|any? of? the|a|my|your|this|that|these|those? ${WORK}`;
const FOLDER = "folder~, directory, directories, dir~";
const BRANCHES = "main, master, develop, dev, trunk, prod, production, staging, release";
/** With the words that can end any order, these end a command that is written without quotes. */
const GRAMMAR = `${words.DETERMINERS}, ${words.PRONOUNS}, ${words.AUXILIARIES}, ${words.CONFINING}, ${words.BEFORE},
  ${words.CONTRAST}, or, nor, no, never, don't, to, of, from, with, without, against, by, as, till, after, once, while,
  first, only, command~, rule, ban, pass~, succeed~, fail~`;

/** All the everyday names at once, which spares trying each. */
const NAMES = {
  verb: NAMED_ACTIONS.flatMap(({ verb }) => verb ?? []).join(", "),
  noun: NAMED_ACTIONS.flatMap(({ noun }) => noun ?? []).join(", "),
};

/** One or more things with "or", "and" or commas between them. */
export function listOf<Item>(scanner: Scanner, read: () => Item[] | undefined | false): Item[] | undefined {
  const items = scanner.attempt(read);
  const unsure: Item[] = [];
  let end = scanner.at;
  while (items) {
    const isJoined = scanner.take(",? or|nor|and|and/or|plus|&|/");
    if (!isJoined && !scanner.take(",")) break;
    const isWrittenOut = scanner.next?.kind === "code" || /[./]/.test(scanner.next?.text ?? "");
    const more = scanner.attempt(read);
    if (!more) break;
    unsure.push(...more);
    // After a comma a new clause may start, as in "not npm, pnpm is faster", so the list has to show that it goes on.
    if (isJoined || isWrittenOut && scanner.paused) {
      items.push(...unsure.splice(0));
      end = scanner.at;
    }
  }
  scanner.at = end;
  return items;
}

/** A verb and what it acts on: "push to main", "run `make deploy`", "edit the vendor folder". */
export function deed(scanner: Scanner): Target[] | undefined {
  return scanner.attempt(() => change(scanner)) ?? scanner.attempt(() => creation(scanner)) ?? scanner.attempt(() => {
    const isRun = scanner.take(words.RUN);
    if (!isRun && !scanner.take("use~, call~, do, doing, make~, create~, pass")) return undefined;
    scanner.take(":");
    return listOf(scanner, () => thing(scanner, isRun));
  }) ?? scanner.attempt(() => staging(scanner)) ?? action(scanner, "verb") ?? command(scanner, false) ??
    scanner.attempt(() => scanner.take(words.WRITE) && listOf(scanner, () => text(scanner)));
}

/** Text that is written into code, or into a commit's message. */
export function text(scanner: Scanner): Target[] | undefined {
  return commitText(scanner) ?? snippet(scanner);
}

/** Files that are yet to be made: "new markdown files", or after a verb of making also "a SUMMARY.md". */
export function novelty(scanner: Scanner, isMade = false): PathCheck[] | undefined {
  return scanner.attempt(() => {
    const isNew = scanner.skip(words.DETERMINERS).take("new, more, extra");
    const paths = (isMade || isNew) && place(scanner);
    return paths && paths.map((check): PathCheck => ({ ...check, only: "new" }));
  });
}

function creation(scanner: Scanner): PathCheck[] | undefined {
  const isMade = scanner.take("create~");
  return isMade || scanner.take("add~, write~") ? listOf(scanner, () => novelty(scanner, isMade)) : undefined;
}

/** A command by its name or its own words: "the tests", "npm", "`git push`". After "run", code may be any program. */
export function thing(scanner: Scanner, isRun = false): CommandCheck[] | undefined {
  return scanner.attempt(() => action(scanner.skip(words.DETERMINERS), "noun")) ?? command(scanner, isRun);
}

/** A file or a folder: "migrations/", "anything under the vendor folder", "the lockfile". */
export function place(scanner: Scanner): PathCheck[] | undefined {
  return scanner.attempt(() => {
    scanner.skip(words.DETERMINERS).take(
      "anything|everything|file~|code|contents? in|under|inside|within, contents of",
    );
    const only = scanner.skip(words.DETERMINERS).take("existing, old, applied") && { only: "existing" as const };
    const glob = writtenPath(scanner) ?? PLACES.find(([name]) => scanner.take(name))?.[1];
    scanner.take(FOLDER, "file~");
    return glob !== undefined && [{ kind: "path", glob, spoken: true, ...only }];
  });
}

/** The check for the action of that name. */
export function actionCheck(name: string): CommandCheck {
  const { commands = name } = NAMED_ACTIONS.find((action) => action.name === name)!;
  return { kind: "command", name, commands: commands.split(", ").map((pattern) => pattern.split(" ")) };
}

function writtenPath(scanner: Scanner): string | undefined {
  return scanner.attempt(() => {
    const isNamedFolder = scanner.take(FOLDER);
    if (!isNamedFolder) scanner.take("file");
    if (scanner.paused || scanner.sees(GRAMMAR)) return undefined;
    const name = scanner.tokens[scanner.at++]!.text.replace(/^@/, "");
    if (!/^[\w.*~/[\]-]+$/.test(name) || /^\.\.\/|\.(com|org|net|io|co)$/.test(name)) return undefined;
    if (/^\.\w+$/.test(name) && scanner.sees("files")) return name === ".env" ? ".env*" : `*${name}`;
    if (/[/*]|\.[a-z]\w*$/i.test(name) || /^[A-Z][a-z]+file$/.test(name) && name !== "Lockfile") return name;
    if (isNamedFolder || scanner.sees(FOLDER)) return `${name}/`;
    return scan(name).sees(FOLDERS) && name.toLowerCase();
  });
}

function change(scanner: Scanner): PathCheck[] | undefined {
  const verbs = listOf(scanner, (): (PathCheck["only"])[] | false => {
    scanner.take("manually, directly");
    if (scanner.take(words.REMOVE)) return ["remove"];
    if (scanner.take("add~|create~|put~ any? new? files|anything to|in|under")) return ["new"];
    return scanner.take(words.EDIT) && [undefined];
  });
  const only = verbs?.every((verb) => verb === verbs[0]) && verbs[0];
  const paths = verbs && listOf(scanner.skip(":"), () => place(scanner));
  return paths?.map((check) => only ? { ...check, only } : check);
}

/** "Commit .env" is about one file, not about committing. */
function staging(scanner: Scanner): CommandCheck[] | undefined {
  const files = scanner.take("commit~, stage~") ? listOf(scanner, () => place(scanner)) : undefined;
  return files?.filter(({ glob }) => !glob.includes("{")).map(({ glob }) => {
    const name = glob.replace(/\/$/, "");
    return {
      kind: "command",
      name: `git add ${glob}`,
      commands: [["git", "add|commit", `${name}|*/${name}|${name}/*`]],
    };
  });
}

function action(scanner: Scanner, part: "verb" | "noun"): CommandCheck[] | undefined {
  const found = scanner.sees(NAMES[part]) && NAMED_ACTIONS.find((action) => action[part] && scanner.take(action[part]));
  if (found && part === "verb" && !scanner.sees("this|that time|once")) scanner.take(OBJECTS);
  return found ? [narrowed(scanner, actionCheck(found.name))] : undefined;
}

function command(scanner: Scanner, isRun: boolean): CommandCheck[] | undefined {
  return scanner.attempt(() => {
    const hasArticle = scanner.take("the, a, an, any, plain, bare, raw");
    const isCode = scanner.next?.kind === "code";
    const key = scanner.next?.key ?? "";
    if (!isCode && !isRun && !TOOLS.has(key) && !WORDLIKE.has(key) && !/^--|^\.\/|\.sh$/.test(key)) return undefined;
    const written = isCode ? wordsOfCode(scanner.tokens[scanner.at++]!.text) : bareWords(scanner);
    const [program = "", second] = written;
    if (!/^[a-z./~-][\w./:-]*$/.test(program)) return undefined;
    scanner.take("command~, script, flag, option, cli");
    if (/^--?[a-z]/.test(program)) return program.startsWith("--") && [commandCheck(["*", ...written])];

    const isSubcommand = second !== undefined && (SUBCOMMANDS.has(second) || second.startsWith("-"));
    const isScript = /^\.\/|\.sh$/.test(program) || isRun && /\.(py|js|ts|rb)$/.test(program);
    // Without quotes or "run", words that follow a program's name may be prose: "no docker errors".
    const isKnown = TOOLS.has(program)
      ? isCode || isRun || second === undefined || isSubcommand
      : WORDLIKE.has(program) && (isSubcommand || isRun && !hasArticle || isCode && second !== undefined);
    if (isKnown || isScript) return [narrowed(scanner, commandCheck(written))];
    const isWrittenOut = isCode || !hasArticle && (program.includes(":") || second?.startsWith("-"));
    if (!isRun || !isWrittenOut) return undefined;
    // A lone name that is no program we know is as likely one of the project's scripts.
    const scripts = second === undefined ? [[RUNNERS, program], ["deno", "task", program]] : [];
    return [{ ...commandCheck(written), commands: [written, ...scripts] }];
  });
}

function bareWords(scanner: Scanner): Pattern {
  const found: Pattern = [];
  while (scanner.next?.kind === "word" && !scanner.sees(GRAMMAR, words.AFTERTHOUGHTS)) {
    const { text, key } = scanner.tokens[scanner.at++]!;
    // A sentence may start with a capital, or be shouted.
    found.push(TOOLS.has(key) || WORDLIKE.has(key) || SUBCOMMANDS.has(key) ? key : text);
  }
  return found.length > 6 ? [] : found;
}

/** The words of code that is one command. A placeholder stands for any word. */
function wordsOfCode(code: string): Pattern {
  const found = wordsOf(code.replace(/^\$ | (\.\.\.|…)$/g, "").replace(/<[\w -]+>/g, "*")) ?? [];
  // `deno <script>` can't be told from deno's subcommands, and a pattern has no way to say "|".
  if (found[1] === "*" || found.some((word) => word.includes("|"))) return [];
  // The package is what matters, however it is fetched.
  return /^(npx|bunx)$/.test(found[0] ?? "") && /^\w/.test(found[1] ?? "") ? found.slice(1) : found;
}

/** Narrows a command by the words after it: an option, a branch, or production. */
function narrowed(scanner: Scanner, check: CommandCheck): CommandCheck {
  const option = scanner.attempt(() => {
    const text = scanner.skip("with, using, the").tokens[scanner.at++]?.text ?? "";
    return /^--?[a-z][\w-]*$/i.test(text) && text;
  });
  if (option) {
    const commands = check.commands.map((pattern) => [...pattern, option]);
    return narrowed(scanner.skip("flag, option"), { ...check, name: `${check.name} ${option}`, commands });
  }
  if (check.name === "deploying" && scanner.take("to|on the? prod|production")) {
    // Where a deploy goes is seldom on its command line, so only one that names another stage passes.
    const stages = "*stag*|*dev|*preview*|*test*|*local*";
    return { ...check, except: check.commands.flatMap((pattern) => [[...pattern, stages], [pattern[0]!, stages]]) };
  }
  if (check.commands[0]![0] !== "git") return check;
  scanner.take("to|from the|any? remote|origin|github|gitlab|upstream|repo|repository|git");
  const branches = scanner.attempt(() =>
    scanner.take("directly|straight? to|on|onto|into") && listOf(scanner, () => branch(scanner))
  );
  return branches ? { ...check, branches } : check;
}

function branch(scanner: Scanner): string[] | false {
  const token = scanner.skip("the, origin").next;
  if (!token || !/^[\w/.*-]+$/.test(token.text) || scanner.sees(GRAMMAR, "shared, remote, current, protected")) {
    return false;
  }
  const isKnown = scanner.sees(BRANCHES);
  scanner.at++;
  const isBranch = scanner.take("branch~") || isKnown || token.kind === "code" || token.text.includes("/");
  return isBranch && [isKnown ? token.key : token.text.replace(/^origin\//, "")];
}
