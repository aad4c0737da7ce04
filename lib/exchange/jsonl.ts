import * as z from "zod";
import { messageOf } from "../errors.ts";
import { GUARD_FORMAT } from "../guard/format.ts";
import { LIMITS } from "../limits.ts";
import { KINDS, ORIGINS, STATES } from "../store/learnings.ts";
import { isObject, tryParse } from "../text/json.ts";
import { clip } from "../text/strings.ts";

/** Times as ISO 8601 or in milliseconds. Other spellings of a date are ambiguous. */
const TIME = z.union([
  z.int().min(0).max(4e12),
  z.string().regex(/^\d{4}-\d\d-\d\d/).transform(Date.parse).pipe(z.number()),
]);
const word = <const Words extends readonly string[]>(words: Words) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const FLAG = z.union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)]);
const WORDS = z.string().max(LIMITS.learningChars);

const FIRM_TYPE = word(["guard"]);
const FIRM = GUARD_FORMAT.extend({ why: z.string().default("") });

const ROW = z.object({
  id: z.string().regex(/^\w[\w-]{0,39}$/),
  when: z.string(),
  keywords: z.union([z.string(), z.array(z.string()).transform((words) => words.join(", "))]),
  kind: word(KINDS),
  scope: word(["project", "global"]),
  project: z.string().max(4_096),
  remote: z.string().max(4_096),
  state: word(STATES),
  pinned: FLAG,
  confidence: z.union([z.number(), z.string().regex(/^[\d.]+$/).transform(Number)]).pipe(z.number().min(0).max(1)),
  origin: word(ORIGINS),
  session: z.string().max(200),
  quote: z.string(),
  created: TIME,
  updated: TIME,
  confirmed: z.int().min(0),
  recalled: z.int().min(0),
  restored: FLAG,
  successor: z.string().max(40),
  paths: z.array(z.string().max(300).regex(/^.+$/)).max(100),
  until: TIME,
  source: z.string().max(4_096),
  onRequest: FLAG,
  overriddenBy: z.array(z.string().max(40)),
  guards: z.array(GUARD_FORMAT.extend({ quote: WORDS, examples: z.object({ stop: WORDS, pass: WORDS }).optional() })),
  removedGuards: z.array(z.string().regex(/^\w{1,20}$/)),
});

/** A learning as a file gives it, or with `guard` a firm guard. */
export type ImportRow = { text: string; guard?: z.infer<typeof FIRM> } & Partial<z.infer<typeof ROW>>;

/** One learning of a file, or why it can't be one. `ignored` names keys of ours whose values we can't use. */
export type Parsed = { line: number } & ({ row: ImportRow; ignored?: string[] } | { problem: string });

/** Reads JSON Lines. One JSON array or object, as `--json` prints, is taken too, and its items are counted as lines. */
export function parseJsonLines(text: string): Parsed[] {
  const whole = tryParse(text);
  if (Array.isArray(whole) || isObject(whole)) return [whole].flat().map((value, i) => parseRow(value, i + 1));
  return text.split(/\r\n?|\n/).flatMap((line, i): Parsed[] => {
    try {
      return line.trim() ? [parseRow(JSON.parse(line.trim()), i + 1)] : [];
    } catch (error) {
      // The parser's message would quote the line, secrets and all.
      const column = /column (\d+)/.exec(messageOf(error))?.[1];
      return [{ line: i + 1, problem: `not valid JSON${column ? ` at column ${column}` : ""}` }];
    }
  });
}

function parseRow(value: unknown, line: number): Parsed {
  if (!isObject(value)) return { line, problem: "not a JSON object" };
  const { data: guard, error } = "type" in value && FIRM_TYPE.safeParse(value.type).success
    ? FIRM.safeParse(Object.fromEntries(Object.entries(value).filter(([, given]) => given !== null)))
    : {};
  if (error) return { line, problem: `the guard's "${String(error.issues[0]!.path[0])}" has the wrong type` };
  // A key that is mistyped would leave a wider guard.
  const unknown = guard &&
    Object.keys(value).find((key) => !(key in FIRM.shape || key in ROW.shape || key === "type" || key === "text"));
  if (unknown) return { line, problem: `a guard has no key "${clip(unknown, 40)}"` };
  if (!guard && typeof value.text !== "string") return { line, problem: '"text" is missing or is not a string' };
  const row: ImportRow = guard ? { text: "", guard } : { text: value.text as string };
  const ignored: string[] = [];
  for (const [key, given] of Object.entries(value)) {
    if (!Object.hasOwn(ROW.shape, key) || given === null || given === "") continue;
    const checked = ROW.shape[key as keyof typeof ROW.shape].safeParse(given);
    if (checked.success) Object.assign(row, { [key]: checked.data });
    else ignored.push(key);
  }
  return { line, row, ignored };
}
