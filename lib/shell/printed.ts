// What the few programs print whose output can be known without running them.
import { locate } from "../system/project.ts";
import type { Step } from "./steps.ts";
import { concat, shown, type Text, UNKNOWN } from "./text.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** What a step writes to its standard output. `contentsOf` gives the text of a file that it names. */
export function printedBy(step: Step, contentsOf: (name: string) => Text): Text {
  const { program, args, operands, options, stdin } = step;
  if (program === "echo") return echoed(args);
  if (program === "printf" && shown(args[0] ?? []) !== "-v") return formatted(args);
  if (program === "tee") return stdin;
  if (program === "cat" && options.size === 0) {
    return operands.length === 0 ? stdin : concat(operands.map((name) => name === "-" ? stdin : contentsOf(name)));
  }
  if (program === "pwd" && step.isCwdKnown) return [`${step.cwd}\n`];
  if (program === "git" && options.has("--show-toplevel") && step.isCwdKnown) return [`${locate(step.cwd).root}\n`];
  return [":", "cd", "set", "export"].includes(program) ? [] : UNKNOWN;
}

function echoed(args: Text[]): Text {
  const start = [...args, []].findIndex((word) => !/^-[neE]+$/.test(shown(word)));
  const flags = args.slice(0, start).map(shown).join("");
  const line = concat(args.slice(start).flatMap((word, i) => i > 0 ? [[" "], word] : [word]));
  return concat([
    flags.lastIndexOf("e") > flags.lastIndexOf("E") ? unescaped(line) : line,
    flags.includes("n") ? [] : ["\n"],
  ]);
}

/** The format is used again until the values run out. One with a width or a conversion gives an unknown text. */
function formatted(args: Text[]): Text {
  const [format = [], ...values] = shown(args[0] ?? []) === "--" ? args.slice(1) : args;
  const pieces = unescaped(format).flatMap<Text[number]>((one) => typeof one === "string" ? one.split(/(%.?)/) : one);
  const printed: Text[] = [];
  let used = 0;
  do {
    if (printed.length > 100_000) return UNKNOWN;
    for (const piece of pieces) {
      if (typeof piece !== "string" || piece[0] !== "%") printed.push([piece]);
      else if (piece === "%%") printed.push(["%"]);
      else if (piece === "%b") printed.push(unescaped(values[used++] ?? []));
      else printed.push(values[used++] ?? [], /^%[sd]$/.test(piece) ? [] : UNKNOWN);
    }
  } while (used > 0 && used < values.length);
  return concat(printed);
}

function unescaped(text: Text): Text {
  const character = (_: string, code: string) =>
    ESCAPES[code] ?? String.fromCharCode(code[0] === "x" ? parseInt(code.slice(1), 16) : parseInt(code, 8));
  return text.map((one) =>
    typeof one === "string" ? one.replace(/\\([ntr\\]|x[\da-f]{2}|[0-7]{1,3})/g, character) : one
  );
}
