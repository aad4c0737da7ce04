// What the words of a command stand for once the shell has expanded them.
import type { HereDoc, Word, WordPart } from "unbash";
import { concat, literal, shown, type Text, UNKNOWN } from "./text.ts";

/** What the expansion of a word depends on. */
export interface Scope {
  /** The variables that the command has set. What a substitution printed is here too, under its whole text. */
  variables: Map<string, Text>;
  /** The arguments of the function that is being read. */
  args?: Text[] | undefined;
  /** Undefined where they can't be known. */
  cwd: string | undefined;
  previous: string | undefined;
  /** How much more code, in characters, loops and lists may add to the command. */
  spare: { chars: number };
  /** Records why a part of the command goes unread. */
  skip(reason: string): void;
}

/** How many words one word's braces may give. */
const MOST_WORDS = 256;
const BRACES = /\{(?:([^{},]*(?:,[^{},]*)+)|(\d{1,9})\.\.(\d{1,9}))\}/;

/** A word without its quotes, and with the variables and substitutions that are known. */
export function valueOf(word: Word, scope: Scope): Text {
  const value = /[$`]|^[<>]\(/.test(word.text) && word.parts ? partsValue(word.parts, scope) : [word.value];
  return withHome(word, value, scope);
}

/** The words that one word becomes: several if it has braces, or is a bare variable that holds spaces. */
export function expand(word: Word, scope: Scope): Text[] {
  if (scope.args && /^"?\$[@*]"?$/.test(word.text)) return scope.args;
  if (word.text.includes("{") && word.parts?.some(({ type }) => type === "BraceExpansion")) {
    const joined = word.parts.reduce<Text[]>((starts, part) => {
      const ends = part.type === "BraceExpansion" ? choicesOf(part, scope) : [partValue(part, scope)];
      return bounded(starts.flatMap((start) => ends.map((end) => [...start, ...end])), scope);
    }, [[]]);
    return joined.map((value) => withHome(word, concat([value]), scope));
  }
  const value = valueOf(word, scope), isBare = /^(\$[^']|`)/.test(word.text) && word.parts?.length === 1;
  const spaced = isBare && word.parts![0]!.type !== "LocaleString" ? literal(value) : undefined;
  return spaced === undefined ? [value] : bounded(spaced.match(/\S+/g)?.map((one) => [one]) ?? [], scope);
}

/** The text that a here-document gives to its program. */
export function bodyOf({ body, delimiter, operator }: HereDoc, scope: Scope): Text {
  const unescaped = () => body.text.replace(/\\(?:([$`\\])|\n)/g, "$1");
  const text = delimiter?.quoted ? [body.text] : body.parts ? partsValue(body.parts, scope) : [unescaped()];
  if (operator === "<<") return text;
  return text.map((piece, i) => typeof piece === "string" ? piece.replace(i ? /(?<=\n)\t+/g : /^\t+/gm, "") : piece);
}

/** What `$(…)` stands for, given what it printed. */
export function substituted(written: string, printed: Text): Text {
  return printed.map((piece, i) => {
    if (typeof piece !== "string") return { ...piece, written: piece.written || written };
    return i === printed.length - 1 ? piece.replace(/(?<!\n)\n+$/, "") : piece;
  });
}

function withHome({ text }: Word, value: Text, { variables }: Scope): Text {
  const [first, ...rest] = value;
  if (!/^~(\/|$)/.test(text) || typeof first !== "string") return value;
  return concat([variables.get("HOME") ?? UNKNOWN, [first.slice(1)], rest]);
}

function partsValue(parts: readonly WordPart[], scope: Scope): Text {
  return concat(parts.map((part) => partValue(part, scope)));
}

function partValue(part: WordPart, scope: Scope): Text {
  const variable = (name: string) => {
    const folder = name === "PWD" ? scope.cwd : name === "OLDPWD" ? scope.previous : undefined;
    return folder ? [folder] : scope.args?.[Number(name) - 1] ?? scope.variables.get(name) ?? [{ written: part.text }];
  };
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return partsValue(part.parts, scope);
    case "SimpleExpansion":
      return variable(part.text.slice(1));
    case "ParameterExpansion": {
      // `${f%.sql}` is close enough to `$f` to tell its folder, but isn't known.
      const isExact = !part.prefix && !part.index && !part.operation || /^\$\{\w+:?[-=?]/.test(part.text);
      return isExact ? variable(part.parameter) : [...variable(part.parameter), ...UNKNOWN];
    }
    case "CommandExpansion":
    case "ArithmeticExpansion":
    case "ProcessSubstitution":
      return variable(part.text);
    default:
      return ["value" in part ? part.value : part.text];
  }
}

/** The choices of `{a,b{c,d}}` or `{1..3}`. */
function choicesOf(part: { text: string; parts?: readonly WordPart[] | undefined }, scope: Scope): Text[] {
  const inner = part.parts && partsValue(part.parts, scope);
  let words = [inner ? `{${shown(inner)}}` : part.text];
  for (let depth = 0; depth < 8 && words.some((word) => BRACES.test(word)); depth++) {
    words = bounded([...new Set(words.flatMap(withoutInnerBraces))], scope);
  }
  return words.map((word) => inner && literal(inner) === undefined && /[$`]/.test(word) ? [{ written: word }] : [word]);
}

function withoutInnerBraces(word: string): string[] {
  const found = BRACES.exec(word);
  if (!found) return [word];
  const [whole, list, from = "", to = ""] = found, distance = Number(to) - Number(from);
  const choices = list?.split(",", MOST_WORDS + 1) ?? Array.from(
    { length: Math.min(Math.abs(distance), MOST_WORDS) + 1 },
    (_, i) => String(Number(from) + i * Math.sign(distance)).padStart(from[0] === "0" ? from.length : 0, "0"),
  );
  return choices.map((choice) => word.slice(0, found.index) + choice + word.slice(found.index + whole.length));
}

function bounded<T>(words: T[], scope: Scope): T[] {
  const most = scope.spare.chars < 0 ? 1 : MOST_WORDS;
  if (words.length > most) scope.skip("a list or loop in it is too long");
  if (words.length > 1) scope.spare.chars -= Math.min(words.length, most);
  return words.slice(0, most);
}
