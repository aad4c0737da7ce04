// The real Claude Code sessions that some repositories publish on the branch entire/checkpoints/v1.

/** A standing instruction, model-labelled in the raw transcript: the start of the session's id, an offset and a length. */
type Label = [session: string, offset: number, length: number];

const LABELS: Label[] = Deno.readTextFileSync(new URL("data/session-labels.jsonl", import.meta.url)).split("\n")
  .filter(Boolean).map((line) => JSON.parse(line));

/** A text with its white space as single spaces. */
export function flat(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** The id and the longest transcript of each session in a part. Ids from 8 to f are the part to `work` on. */
export function* transcripts(clone: string, part: string): Generator<[string, string]> {
  const [branch] = git(clone, "for-each-ref", "--format=%(refname)", "refs/**/entire/checkpoints/v1").split("\n");
  const longest = new Map<string, { blob: string; size: number }>();
  for (const [, blob] of git(clone, "ls-tree", "-r", branch!).matchAll(/ (\w+)\t.*\/full\.jsonl$/gm)) {
    const text = git(clone, "cat-file", "blob", blob!);
    const id = text.slice(text.lastIndexOf('"sessionId"')).match(/^"sessionId": ?"([\w-]+)"/)?.[1];
    const wanted = id && (id >= "8") === (part === "work");
    if (wanted && text.length > (longest.get(id)?.size ?? 0)) longest.set(id, { blob: blob!, size: text.length });
  }
  for (const [id, { blob }] of longest) yield [id, git(clone, "cat-file", "blob", blob)];
}

/** The standing instructions of a session, by its labels. */
export function labelledIn(id: string, transcript: string): string[] {
  return LABELS.filter(([session]) => id.startsWith(session))
    .map(([, offset, length]) => flat(JSON.parse(`"${transcript.slice(offset, offset + length)}"`)));
}

/** What a git command prints in a clone. */
export function git(clone: string, ...args: string[]): string {
  return new TextDecoder().decode(
    new Deno.Command("git", { args: ["-C", clone, ...args], stderr: "null" }).outputSync().stdout,
  );
}
