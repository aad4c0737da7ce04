const compiled = new Map<string, RegExp>();

/** Reads a sentence from left to right, a phrase at a time. */
export class Scanner {
  constructor(readonly text: string, public at = 0) {}

  /**
   * Moves past a phrase if it comes next as whole words, and returns the match. A phrase is the source of a regular
   * expression, in which `~` stands for the endings of the word, or each of the words, before it.
   */
  take(phrase: string): RegExpExecArray | undefined {
    if (!compiled.has(phrase)) {
      const source = phrase.replace(/\(\?:([\w|-]+)\)~/g, (_, words) => `(?:${words.replaceAll("|", "~|")}~)`)
        .replace(/e~/g, "(?:e[sd]?|ing)").replace(/([a-z])~/g, "$1(?:e?s|$1?ing|$1?ed)?");
      compiled.set(phrase, new RegExp(` ?(?:${source})(?!(?<=\\w)(?:[\\w/]|[-.']\\w))`, "iy"));
    }
    const pattern = compiled.get(phrase)!;
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Whether a phrase comes next. */
  sees(phrase: string): boolean {
    return Boolean(new Scanner(this.text, this.at).take(phrase));
  }

  /** What `read` returns. If that is nothing, the scanner is left where it was. */
  attempt<Value>(read: () => Value | undefined | false): Value | undefined {
    const { at } = this;
    const value = read();
    if (!value) this.at = at;
    return value || undefined;
  }

  /** One or more things with "and", "or" or, unless those end the list, commas between them. */
  list<Item>(read: () => Item[] | undefined, commas = true): Item[] | undefined {
    const items = this.attempt(read);
    for (let more = items; more;) {
      more = this.attempt(() => this.take(commas ? ",? ?(?:and/or|or|nor|and)|[,/&]" : "or|and|/") && read());
      items!.push(...more ?? []);
    }
    return items;
  }
}
