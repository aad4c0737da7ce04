/** The text with no colour codes, and `[private]` for each `<private>` element. An unclosed one runs to the end. */
export function withoutPrivate(text: string): string {
  return readPrivate(text).kept;
}

/** Whether a `<private>` that is never closed hides the rest of the text. */
export function hasUnclosedPrivate(text: string): boolean {
  return readPrivate(text).isOpen;
}

/** What stands inside each `<private>` element. */
export function privatePassages(text: string): string[] {
  return readPrivate(text).passages;
}

function readPrivate(given: string): { kept: string; passages: string[]; isOpen: boolean } {
  // deno-lint-ignore no-control-regex
  const text = given.includes("\x1b") ? given.replace(/\x1b\[[\d;:]*[mK]/g, "") : given;
  if (!text.includes("<") || !/<private[ >]/i.test(text)) return { kept: text, passages: [], isOpen: false };
  const passages: string[] = [];
  let kept = "";
  let from = 0;
  let depth = 0;
  for (const { text: tag, index } of tagsOutsideCode(text)) {
    const closes = tag[1] === "/";
    if (closes && depth === 0) continue;
    if (depth === 0) kept += `${text.slice(from, index)}[private]`;
    else passages.push(text.slice(from, index));
    depth += closes ? -1 : 1;
    from = index + tag.length;
  }
  if (depth > 0) return { kept, passages: [...passages, text.slice(from)], isOpen: true };
  return { kept: kept + text.slice(from), passages, isOpen: false };
}

/** A tag, or what may open or close code. */
interface Mark {
  text: string;
  index: number;
  line: number;
  /** The place in the list of the next mark with the same text. */
  twin?: number;
}

/** Code must be closed to count, and inline code on its own line, so that a stray backtick exposes nothing. */
function tagsOutsideCode(text: string): Mark[] {
  const marks: Mark[] = [];
  const latest = new Map<string, Mark>();
  let line = 0;
  for (
    const { 0: found, index } of text.matchAll(/<private(?: \w+="[^"\n]{0,200}"){0,5}>|<\/private>|`+|^~{3,}|\n/gim)
  ) {
    if (found === "\n") {
      line++;
      continue;
    }
    const mark = { text: found, index, line }, earlier = latest.get(found);
    if (earlier) earlier.twin = marks.length;
    latest.set(found, mark);
    marks.push(mark);
  }
  const tags: Mark[] = [];
  for (let i = 0; i < marks.length; i++) {
    const mark = marks[i]!;
    if (mark.text[0] === "<") tags.push(mark);
    else if (mark.twin && (mark.text.length >= 3 || marks[mark.twin]!.line === mark.line)) {
      addPairs(tags, marks.slice(i, mark.twin), text);
      i = mark.twin;
    }
  }
  return tags;
}

/** In code, a tag alone is a word. A pair around words marks a part of a command or a file, which must stay hidden. */
function addPairs(tags: Mark[], inCode: Mark[], whole: string): void {
  let open: Mark | undefined;
  for (const mark of inCode.filter(({ text }) => text[0] === "<")) {
    if (mark.text[1] !== "/") open ??= mark;
    else if (open) {
      if (/[\p{L}\p{N}]/u.test(whole.slice(open.index + open.text.length, mark.index))) tags.push(open, mark);
      open = undefined;
    }
  }
}
