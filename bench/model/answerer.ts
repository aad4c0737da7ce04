// The model of the benchmark: a folder of requests and recorded replies, or the user's own `claude`.
//
// A request with no reply is written to FOLDER/requests/KEY.txt, and its instructions and schema to a file that it names.
// A reply is a line {"request": KEY, "reply": …} in any FOLDER/*.jsonl. A reply may change the later requests of its
// session, so the benchmark is run again until none is left.
import { optionOf } from "../../lib/hosts/model_command.ts";
import { namesIn, remove } from "../../lib/system/files.ts";
import { hash } from "../../lib/text/hash.ts";
import { onPath, Sandbox } from "../../tests/support/sandbox.ts";

/** What a learning's id is in a request. They are drawn by chance, so they are numbered instead. */
const LEARNING_ID = /(?<=^\{"id":")[a-z][a-z2-9]{6}(?=")/gm;

/** Serves the `claude` of each sandbox that it makes. */
export class Answerer {
  readonly unanswered = new Set<string>();
  /** How long each answer takes. */
  latencyMs = 0;
  #replies = new Map<string, unknown>();
  #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const args = (await request.text()).split("\0"), [root, cwd] = args.splice(0, 2), input = args.pop()!;
    await new Promise((resolve) => setTimeout(resolve, this.latencyMs));
    return new Response(
      this.usesCli
        ? await relay(args, input, cwd!)
        : this.#recorded(args, input.replaceAll(root!, "").replace(/holdfast-bench-\w+/g, "project")),
    );
  });

  constructor(readonly folder: string, readonly usesCli: boolean) {
    remove(`${folder}/requests`);
    for (const name of namesIn(folder).filter((name) => name.endsWith(".jsonl"))) {
      for (const { request, reply } of linesOf<{ request: string; reply: unknown }>(`${folder}/${name}`)) {
        this.#replies.set(request, reply);
      }
    }
  }

  /** A sandbox whose `claude` asks here. */
  sandbox(): Sandbox {
    const box = new Sandbox();
    box.env.ANTHROPIC_API_KEY = "dummy";
    box.script(
      "claude",
      `[ "$1" = --version ] && exec echo 2.1.358
{ printf '%s\\0' '${box.root}' "$PWD" "$@"; cat; } | curl -s --data-binary @- http://127.0.0.1:${this.#server.addr.port}`,
    );
    return box;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }

  #recorded(args: string[], sent: string): string {
    const orders = `${optionOf(args, "--system-prompt")}\n\nReply with JSON in this schema: ${
      optionOf(args, "--json-schema")
    }\n`;
    const ids: string[] = [], input = sent.replace(LEARNING_ID, (id) => `L${ids.push(id)}`);
    // Which other learnings are shown depends on the keywords of every earlier reply, so they are no part of the key.
    const key = hash(orders + input.split("\nOthers:\n")[0]);
    if (!this.#replies.has(key)) {
      this.unanswered.add(key);
      Deno.mkdirSync(`${this.folder}/requests`, { recursive: true });
      Deno.writeTextFileSync(`${this.folder}/requests/instructions-${hash(orders)}.md`, orders);
      Deno.writeTextFileSync(`${this.folder}/requests/${key}.txt`, `(instructions-${hash(orders)}.md)\n${input}\n`);
    }
    return JSON.stringify({ subtype: "success", structured_output: this.#replies.get(key) ?? { rules: [] } })
      .replace(/(?<="id":")L(\d+)/g, (whole, n) => ids[n - 1] ?? whole);
  }
}

/** Makes the very call that holdfast made, in the environment that the benchmark was started in. */
async function relay(args: string[], input: string, cwd: string): Promise<BodyInit> {
  const env = { CLAUDE_CODE_SAFE_MODE: "1", CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1", MAX_THINKING_TOKENS: "0" };
  const child = new Deno.Command(onPath("claude") ?? "claude", { args, cwd, env, stdin: "piped", stdout: "piped" })
    .spawn();
  await new Blob([input]).stream().pipeTo(child.stdin);
  return (await child.output()).stdout;
}

/** The rows of a file of JSON lines. */
export function linesOf<Row>(file: string): Row[] {
  return Deno.readTextFileSync(file).split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** Works on several items at a time, since a worker mostly waits. The results keep their order. */
export async function mapAtOnce<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [], left = items.entries();
  await Promise.all(Array.from({ length: 4 }, async () => {
    for (const [i, item] of left) results[i] = await work(item);
  }));
  return results;
}

/** A part of a whole, marked if it is under its target, in which case the benchmark exits 1. */
export function share(part: number, whole: number, target = 0): string {
  if (part < target * whole) Deno.exitCode = 1;
  return `${part} of ${whole} (${(100 * part / (whole || 1)).toFixed(1)}%${part < target * whole ? ", under" : ""})`;
}
