// Translates PowerShell into bash that runs the same programs on the same files, so that one reader serves both.

/** The cmdlets that are understood: what bash has for each, and then its names. */
const CMDLETS = `cd set-location sl chdir,pushd push-location,popd pop-location,pwd get-location gl,
  rm remove-item ri del erase rd rmdir,mv move-item mi move,cp copy-item cpi copy,rename rename-item rni ren,
  touch new-item ni,mkdir md,cat get-content gc type,echo write-output write,tee tee-object,
  > set-content out-file,>> add-content ac,clear clear-content clc,iex invoke-expression,exit throw`;

/** Their parameters that take a value, and then the switches. A name may be cut short, as in `-Rec`. */
const VALUED = `path literalpath filepath destination newname name value inputobject itemtype type encoding include
  filter exclude erroraction ea width totalcount tail stackname`;
const SWITCHES = "recurse force append whatif nonewline raw confirm passthru verbose";

const STRING = /@'\r?\n[^]*?(?:\n'@|$)|@"\r?\n[^]*?(?:\n"@|$)|'(?:[^']+|'')*'?|"(?:[^"`]+|`[^]|"")*"?/.source;
const PART = `${STRING}|\\$\\{[^}]*\\}?|(?:[^\\s'"\`;|&(){},>$@]|\`[^\\r\\n]|[$@](?![({'"]))+|[$@](?![({])`;
const TOKEN =
  `<#[^]*?(?:#>|$)|#.*|\`\\r?\\n|[\\d*]?>>?(?:&\\d)?|&&|\\|\\||[$@]?\\(|@\\{|\\$[\\w:]+(?=\\s*=)|=|(?:${PART})+|[\\n;|&){},]`;
const DEPTH = 20;

/** Bash for some PowerShell. Every word is quoted, and what isn't understood becomes an unknown value. */
export function asBash(code: string): string {
  const tokens = code.match(new RegExp(TOKEN, "g"))?.filter((token) => !/^(<?#|`\r?\n)/.test(token)) ?? [];
  return block(tokens.reverse(), 0);
}

/** The statements up to the next closing bracket. `tokens` is a stack, with the next one at its end. */
function block(tokens: string[], depth: number): string {
  let bash = "", joint = "", words: string[] = [];
  const add = (command: string, next: string) => {
    if (command) bash += (bash && joint) + command;
    if (command || next !== "\n") joint = next;
    words = [];
  };
  for (let token; (token = tokens.pop()) && !(depth > 0 && /^[)}]$/.test(token));) {
    const test = words.length === 0 && /^if$/i.test(token) ? successTest(tokens) : undefined;
    if (test) joint = test;
    else if (/^([$@]?\(|@?\{)$/.test(token) && depth < DEPTH) {
      const inner = block(tokens, depth + 1) || ":";
      if (token !== "{") words.push(`\0"$( ${inner}\n)"`);
      else if (/^function$/i.test(words[0] ?? "")) add(`${word(words[1] ?? "f").toLowerCase()}() { ${inner}\n}`, "\n");
      else add(`{ ${[statement(words, depth), inner].join("\n")}\n}`, "\n");
    } else if (/^([\n;(){}]|&&|\|\|?)$/.test(token)) add(statement(words, depth), /[&|]/.test(token) ? token : "\n");
    else words.push(token);
  }
  add(statement(words, depth), "");
  return bash;
}

/** Takes a test of the last command's success, such as `($?)`, off the stack, and gives bash's operator for it. */
function successTest(tokens: string[]): string | undefined {
  const found = /^\( (?:(\$\?|\$lastexitcode -eq 0)|(?:-not |! ?)\$\?|\$lastexitcode(?: -(?:ne|gt) 0)?) \)/i
    .exec(tokens.slice(-5).reverse().join(" "));
  if (found) tokens.length = tokens.lastIndexOf(")");
  return found ? found[1] ? "&&" : "||" : undefined;
}

/** One command, assignment or value, with its redirections. */
function statement(all: string[], depth: number): string {
  const isRedirect = (token = "") => /^[\d*]?>>?$/.test(token);
  const redirects = all.flatMap((token, i) =>
    isRedirect(token) ? `${token.replace("*", "&")}${path(all[i + 1] ?? "")}` : []
  );
  const tokens = all.filter((token, i) => !/^[\d*]?>/.test(token) && !isRedirect(all[i - 1]));
  const [first, second, ...rest] = tokens, isCall = first === "&" || first === ".";
  if (first === undefined) return "";
  if (second === "=" && first[0] === "$" && depth < DEPTH) {
    return `${variable(first)}="$( ${statement(rest, depth + 1) || ":"}\n)"`;
  }
  if (!isCall && /^([$'"\0[]|@['"])/.test(first)) {
    const values = tokens.filter((token) => token !== ","), isList = tokens.length === 2 * values.length - 1;
    return [isList ? "printf '%s\\n'" : "expr", ...values.map(word), ...redirects].join(" ");
  }
  const [name = "", ...args] = tokens.slice(+isCall);
  const names = CMDLETS.split(",").map((line) => line.trim().split(" ")).find((line) =>
    line.includes(name.toLowerCase())
  );
  const native = () => [path(name.toLowerCase()), ...args.filter((arg) => arg !== ",").map(word)].join(" ");
  return [names ? cmdlet(names[0]!, args) : native(), ...redirects].join(" ");
}

/** A cmdlet's arguments. Each is a list, as in `a, b`, which is empty for a switch. */
function parameters(args: string[]): { named: Map<string, string[]>; positional: string[][] } {
  const named = new Map<string, string[]>(), positional: string[][] = [], valued = VALUED.split(/\s+/);
  let list: string[] = [], isAwaited = false;
  for (const arg of args) {
    const [, short, joined] = /^-([a-z]+)(?::(.*))?$/is.exec(arg) ?? [];
    if (short) {
      const name = [...SWITCHES.split(" "), ...valued].filter((one) => one.startsWith(short.toLowerCase()))
        .sort((a, b) => +(b === "recurse") - +(a === "recurse") || a.length - b.length)[0] ?? arg;
      if (joined !== "$false") named.set(name, list = joined ? [joined] : []);
      isAwaited = !joined && valued.includes(name);
    } else if (arg === ",") isAwaited = true;
    else {
      if (!isAwaited) positional.push(list = []);
      list.push(arg);
      isAwaited = false;
    }
  }
  return { named, positional };
}

/** The command line that does what a cmdlet does. */
function cmdlet(program: string, args: string[]): string {
  const { named, positional } = parameters(args);
  const option = (...names: string[]) => names.map((name) => named.get(name)).find(Boolean);
  const take = (...names: string[]) => option(...names) ?? positional.shift() ?? [];
  const given = take("path", "literalpath", "filepath"), [leaf] = option("name", "include", "filter") ?? [];
  const paths = leaf ? (given.length > 0 ? given : ["."]).map((one) => `${path(one)}/${path(leaf)}`) : given.map(path);
  const [file = "''"] = paths, values = () => take("value", "inputobject").map(word).join(" ");
  const flags = [...named.keys()].flatMap((name) =>
    ({ recurse: "-r", force: "-f", append: "-a" })[name] ?? name.match(/^-\w+/) ?? []
  );
  // A variable is no file, though the same cmdlets change it.
  const isVariable = /^['"]?(env|variable|alias|function):/i.test(given[0] ?? "") ||
    args.some((arg) => /^-var/i.test(arg));
  if (named.has("whatif") || isVariable && program !== "echo") return ":";
  switch (program) {
    case "echo":
      return `printf '%s\\n' ${[given, ...positional].flat().map(word).join(" ")}`;
    case "iex":
      return `pwsh -c ${word(given[0] ?? "-")}`;
    case "clear":
      return `: >${file}`;
    case "rename":
      return `mv ${file} ${file}/../${path(take("newname")[0] ?? "")}`;
    case ">":
    case ">>": {
      const text = values(), format = named.has("nonewline") ? "%s" : "'%s\\n'";
      return `${text ? `printf ${format} ${text}` : "cat"} ${named.has("append") ? ">>" : program}${file}`;
    }
    case "touch":
      if (named.has("value")) return `printf %s ${values()} >${file}`;
      return [/^['"]?d/i.test(option("itemtype", "type")?.[0] ?? "") ? "mkdir" : "touch", ...paths].join(" ");
    default:
      return [program, ...flags, ...paths, ...[take("destination"), ...positional].flat().map(path)].join(" ");
  }
}

/** One word for bash, with its backslashes as slashes. */
function path(token: string): string {
  return token === "$null" ? "/dev/null" : token[0] === "\0" ? word(token) : word(token).replaceAll("\\", "/");
}

/** One word for bash. A token that starts with a null character is bash already. */
function word(token: string): string {
  if (token[0] === "\0") return token.slice(1);
  const parts = token.match(new RegExp(PART, "g"))?.map((part) => {
    const [, quote, body = ""] = /^@(['"])\r?\n([^]*?)(?:\r?\n\1@)?$/.exec(part) ?? /^(['"])([^]*?)\1?$/.exec(part) ??
      [];
    const text = part[0] === "@" || !quote ? body : body.replaceAll(quote + quote, quote === "'" ? quote : '`"');
    return quote === "'" ? quoted(text) : expanded(quote ? text : part.replaceAll("\\", "/"), Boolean(quote));
  });
  return parts?.join("").replace(/^'~(\/|(?='$))/, "~/'") || "''";
}

/** A text in which variables, `$(…)` and escapes count. Outside quotes, `$file.Name` is a property. */
function expanded(text: string, isQuoted: boolean): string {
  const special = /(`[^]|\$\{[^{}]*\}|\$\([^()]*\)|\$(?:env:)?\w+(?:\.\w+)?)/i;
  return text.split(special).map((piece, i) => {
    if (i % 2 === 0) return piece && quoted(piece);
    if (piece[0] === "`") return quoted({ n: "\n", t: "\t", r: "\r" }[piece[1]!] ?? piece[1]!);
    if (piece[1] === "(") return `"$( ${asBash(piece.slice(2, -1)) || ":"}\n)"`;
    const [name, after] = isQuoted ? piece.split(/(?=\.)/) : [piece];
    return `"\${${variable(name!)}}"${after ? quoted(after) : ""}`;
  }).join("");
}

/** PowerShell's variables ignore case. */
function variable(token: string): string {
  const name = token.replace(/^\$\{?(env:)?|\}$/gi, "").replace(/^\d|\W/g, "_").toUpperCase();
  return name === "USERPROFILE" ? "HOME" : name || "_";
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}
