// The phrases that name a command or a file. Each reader moves past one and returns its rules, or returns nothing.
import { type Action, ACTIONS, PLACES } from "./actions.ts";
import { SCRIPT_RUNNERS, TOOLS, WORDLIKE } from "../shell/programs.ts";
import { type CommandCheck, commandCheck, type PathCheck, type Pattern } from "../shell/check.ts";
import type { Scanner } from "./scanner.ts";

/** A rule that one phrase can name. */
export type Target = CommandCheck | PathCheck;

/** Words that end a command which is written without quotes. */
const PLAIN_WORDS =
  "(?:a|an|the|any|anything|all|it|its|it's|this|that|these|those|them|i|i'\\w+|you|we|my|our|your|me|is|are|was|be|has|" +
  "and|or|nor|but|so|not|no|never|don't|instead|rather|over|to|in|on|at|of|for|from|with|without|against|by|as|if|when|" +
  "while|until|till|unless|before|prior|after|because|since|then|first|yet|now|again|ever|here|there|please|directly|" +
  "anymore|today|yourself|manually|automatically|either|under|except|commands?|pass|passes|succeeds?|must|should|needs?|" +
  "pls|plz|thanks|only|too|just|during|locally|anywhere|once|whenever|always|though|can|will|does|doesn't|fails?|failed)";
const WORD =
  `(?!${PLAIN_WORDS}(?![\\w/-]|\\.\\w))[\\w@/*~+=-](?:[\\w@/*~+=-]|[.:]+(?=[\\w/]))*|\\.{1,2}/?[\\w./-]*(?<=[\\w/]|\\s\\.)`;
/** Runs of some tests, which "the whole suite" leaves out. */
const SOME_TESTS = [["*", "*.*|*/*"], ["*", "test|run", "*"], ["*", "-k|-t|--filter"]];
const CODE = "`([^`]+)`";
const ARTICLE = "(?:(?:all |any )(?:of )?)?(?:(?:the|an?|our|my|your|this|that|these|those) )?";
const OBJECT =
  "(?:it|(?:this|that)(?: one)?|them|these|those|anything|everything|stuff|things)(?: else)?(?! (?:changes?|branch|pr))|" +
  `${ARTICLE}(?:changes?|code|work|branch|fix|commits?|prs?|pull requests?|project|app)`;
const EDIT = "(?:edit|touch|change|alter|update|overwrite|rewrite|reformat|regenerate|patch|hand-edit)~|" +
  "modif(?:y|ying|ied)|(?:write~|written)(?: (?:anything|files?))?(?: to| into)?|mess~ with|go~ near|" +
  "(?:make~ (?:any )?)?(?:change|edit|modification|write)s (?:to|in|under|inside)";

/** A verb and what it acts on: "push to main", "run `make deploy`", "edit the vendor folder". */
export function deed(scanner: Scanner): Target[] | undefined {
  return scanner.attempt(() => change(scanner)) ?? scanner.attempt(() => {
    const verb = scanner.take("(run~|ran|execute~|invoke~|start~|launch~)|use~|call~|do|doing|make~|create~|pass|try");
    return verb && scanner.list(() => thing(scanner, Boolean(verb[1])));
  }) ?? scanner.attempt(() => staging(scanner)) ?? scanner.attempt(() => action(scanner, "verb")) ??
    scanner.attempt(() => command(scanner, false));
}

/** A command by its name or its own words: "the tests", "npm", "`git push`". After "run", any word may be a program. */
export function thing(scanner: Scanner, run: boolean): CommandCheck[] | undefined {
  return scanner.attempt(() => {
    const whole = scanner.take(`${ARTICLE}(full|whole|entire)?`)?.[1];
    return action(scanner, "noun")?.map((rule) => whole ? { ...rule, except: SOME_TESTS } : rule);
  }) ?? scanner.attempt(() => command(scanner, run));
}

/** A file or a folder: "migrations/", "anything under the vendor folder", "the lockfile". */
export function place(scanner: Scanner): PathCheck[] | undefined {
  return scanner.attempt(() => {
    const within = scanner.take(
      `(?:${ARTICLE}(?:anything|everything|files?|code|contents) )?(?:in|under|inside|within|of)`,
    );
    scanner.take(ARTICLE);
    const only = scanner.take("existing|old|applied") && { only: "existing" as const };
    const kind = scanner.take("(folder|directory|dir)|file");
    const glob = pathName(scanner, Boolean(kind?.[1]), Boolean(within));
    scanner.take("folders?|director(?:y|ies)|dirs?|files?|tree|package|module");
    const under = glob?.startsWith("*.") && scanner.attempt(() => scanner.sees("in|under") && place(scanner));
    const whole = under ? `${under[0]!.glob.replace(/\/$/, "")}/**/${glob}` : glob;
    return whole !== undefined && [{ kind: "path", glob: whole, spoken: true, ...only }];
  });
}

/** The rule for a named action. */
export function actionCheck({ name, commands }: Action): CommandCheck {
  return { kind: "command", name, commands: commands.split(", ").map((pattern) => pattern.split(" ")) };
}

/** The commands in a piece of code, if it is nothing but commands. */
export function patternsIn(code: string): Pattern[] | undefined {
  const patterns = code.replace(/^\$ /, "").replace(/<[\w -]+>|\.\.\.$|…/g, "*").split(/ && |; /).map((line) =>
    (line.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"))
  ).map((words) => words.slice(Math.max(words.findIndex((word) => !/^[A-Z_]+=/.test(word)), 0)))
    // The package is what matters, however it is fetched.
    .map((words) => /^(npx|bunx)$/.test(words[0] ?? "") && /^\w/.test(words[1] ?? "") ? words.slice(1) : words);
  const isPlain = (words: Pattern) =>
    /^(?:[a-z./~][\w./-]*|--?\w[\w-]*)$/.test(words[0] ?? "") && !words.some((word) => /^[|<>=]|[(){}|]/.test(word));
  return patterns.every(isPlain) ? patterns.map((words) => words[0]![0] === "-" ? ["*", ...words] : words) : undefined;
}

function change(scanner: Scanner): PathCheck[] | undefined {
  const verbs = scanner.list(() => {
    scanner.take("manually|directly");
    const verb = scanner.take(
      `${EDIT}|((?:delete|remove|rename|move)~)|((?:add|create|put)~(?: \\w+){1,3}? (?:to|in|under))`,
    );
    return verb && [verb[1] ? "remove" as const : verb[2] ? "new" as const : undefined];
  });
  const only = verbs?.every((verb) => verb === verbs[0]) ? verbs[0] : undefined;
  // "Don't add comments to app.ts" is about what goes in the file.
  if (only === "new" && !/(?:files?|anything) \w+$/.test(scanner.text.slice(0, scanner.at))) return undefined;
  return verbs && scanner.list(() => place(scanner))?.map((rule) => ({ ...rule, ...(only && { only }) }));
}

/** "commit .env" is about one file, not about committing. */
function staging(scanner: Scanner): CommandCheck[] | undefined {
  const files = scanner.take("commit~|stage~|check~ in") && scanner.list(() => place(scanner));
  return files?.filter(({ glob }) => !glob.includes("{")).map(({ glob }) => {
    const name = glob.replace(/\/$/, "");
    const commands = [["git", "add|commit", [name, `*/${name}`, `${name}/*`].join("|")]];
    return { kind: "command", name: `git add ${glob}`, commands };
  });
}

function action(scanner: Scanner, form: "verb" | "noun"): CommandCheck[] | undefined {
  const found = ACTIONS.find((action) => action[form] && scanner.take(action[form]));
  if (!found) return undefined;
  if (form === "verb" || found.name === "git push") scanner.take(`(?:${OBJECT})(?: up)?|up`);
  return [qualified(scanner, actionCheck(found))];
}

function command(scanner: Scanner, run: boolean): CommandCheck[] | undefined {
  const article = scanner.take("the|an?|any|plain|bare|raw");
  const code = scanner.take(CODE)?.[1];
  const patterns = patternsIn(
    code ?? scanner.take(`(?:${WORD})(?: (?:${WORD})){0,5}`)?.[0].trim().replace(/^[A-Z]+(?=[a-z]*(?: |$))/, lower) ??
      "",
  );
  const named = scanner.take("commands?|scripts?|flag|option|cli");
  const isKnown = ([program, next]: Pattern) =>
    TOOLS.has(program!) || program === "*" || /^\.\/|\.sh$/.test(program!) ||
    (code || run ? next !== undefined && WORDLIKE.has(program!) : false) || /^--?\w/.test(next ?? "");
  const isSaid = (words: Pattern) =>
    (run || named) && (code || !article && (words.length === 1 || words[0]!.includes("/")));
  if (!patterns?.every((words) => isKnown(words) || isSaid(words) || run && /\.(py|[jt]s|rb)$/.test(words[0]!))) {
    return undefined;
  }
  return patterns.map((words) => qualified(scanner, commandCheck(words)));
}

function lower(text: string): string {
  return text.toLowerCase();
}

/** Narrows a command by the words after it: an option, a branch or a stage. */
function qualified(scanner: Scanner, rule: CommandCheck): CommandCheck {
  const adding = (...words: string[]) => ({
    ...rule,
    name: `${rule.name} ${words.join(" ")}`,
    commands: rule.commands.map((pattern) => [...pattern, ...words]),
  });
  const option = scanner.take("(?:with |using )?(?:the )?`?(--?[a-z][\\w-]*)`?(?: flag| option)?")?.[1];
  if (option) return qualified(scanner, adding(option));
  if (rule.commands[0]![0] !== "git") {
    const stage = scanner.take(
      "(?:to|on|in|against) (?:the )?(prod|stag)(?:uction|ing)?(?: \\w*(?:cluster|base|db|ment))?",
    );
    if (!stage) return rule;
    if (TOOLS.has(rule.name)) return adding(`*${stage[1]!.toLowerCase()}*`);
    // Where a deploy goes is seldom on its command line, so only one that names another stage passes.
    const others = stage[1]!.toLowerCase() === "prod" ? "*stag*|*dev|*preview*|*test*|*local*" : "*prod*";
    const firstOperands = rule.commands.filter((pattern) => pattern.length === 2).map((
      [program],
    ) => [program!, others]);
    return { ...rule, except: [...adding(others).commands, ...firstOperands] };
  }
  scanner.take("(?:to|from) (?:the |any )?(?:remote|origin|github|gitlab|upstream|repo(?:sitory)?|git)");
  const branches = scanner.attempt(() =>
    scanner.take("(?:directly |straight )?(?:to|on|onto|into)") && scanner.list(() => {
      const name = scanner.take(
        "(?:the )?(?:origin[ /])?(?:`([\\w/.*-]+)`|(main|master|develop|dev|trunk|prod|production|staging|release|\\w+/[\\w/.*-]*[\\w*])|" +
          `(?!${PLAIN_WORDS} |shared|remote)([\\w.-]+)(?= branch))(?: branch)?`,
      );
      return name && [name.slice(1).find(Boolean)!];
    })
  );
  return branches ? { ...rule, branches } : rule;
}

function pathName(scanner: Scanner, isFolder: boolean, within: boolean): string | undefined {
  const written = scanner.attempt(() => {
    const match = scanner.take("`@?([^`\\s()]+)`|@?((?:[\\w*~/\\[\\]-]|\\.(?=[\\w/*]))+)"),
      name = match?.[1] ?? match?.[2];
    if (!name || name.includes("://") || TOOLS.has(name.split("/")[0]!) && name.includes("/") && !name.endsWith("/")) {
      return;
    }
    if (/^\.\w+$/.test(name) && scanner.sees("files")) return name === ".env" ? ".env*" : `*${name}`;
    if (/\/|\*|\.[a-z]\w*$/i.test(name) || /^[A-Z][a-z]+file$/.test(name)) return name;
    if (
      !new RegExp(`^${PLAIN_WORDS}$`, "i").test(name) && (isFolder || scanner.sees("folders?|director(?:y|ies)|dirs?"))
    ) {
      return `${name}/`;
    }
    // Alone, a word may be a function's name. If it is, no file will match.
    return (match![1] || within && /^(src|lib|app|build|public|config|scripts|infra|legacy)$/.test(name)) && name;
  });
  return written ?? PLACES.find(([phrase]) => scanner.take(phrase))?.[1];
}

/** The other package managers, which "only pnpm" rules out. */
export function rivalsOf({ name }: CommandCheck): CommandCheck[] {
  const rivals = SCRIPT_RUNNERS.includes(name) ? SCRIPT_RUNNERS.filter((other) => other !== name) : [];
  return rivals.map((rival) => commandCheck([rival]));
}
