/**
 * Scores the model-free search for standing instructions, and exits 1 if a bar is missed.
 *
 *     deno run --allow-read bench/instructions.ts [FOLDER] [--mistakes]
 *
 * FOLDER holds instructions.jsonl. The model-written, model-labelled set in bench/data is always scored.
 */
import type { Channel } from "../lib/hosts/host.ts";
import { hear } from "../lib/learning/speech/hear.ts";

interface Row {
  prompt: string;
  standing: string[];
  durable: boolean;
  channel?: Channel;
}

const LEAST_RESTORED = 0.95;
const MOST_ECHOED = 0.2;

/** Counts how often something held. */
class Rate {
  hits = 0;
  total = 0;

  count(hit: boolean): void {
    this.total++;
    if (hit) this.hits++;
  }

  get value(): number {
    return this.hits / this.total;
  }

  toString(): string {
    return `${this.total ? (100 * this.value).toFixed(1) : "-"}% (${this.hits}/${this.total})`;
  }
}

/** Prints the figures for one file, and says whether they meet the bars. */
function score(name: string, file: string | URL, showMistakes: boolean): boolean {
  const rows: Row[] = Deno.readTextFileSync(file).trim().split("\n").map((line) => JSON.parse(line));
  const [restored, echoed, withLifts, precision, recall] = [new Rate(), new Rate(), new Rate(), new Rate(), new Rate()];
  console.log(`${name}: ${rows.length} prompts`);
  for (const row of rows) {
    const heard = hear(row.prompt, row.channel ?? "prompt");
    const texts = heard.filter(({ kind }) => kind === "standing").map(({ text }) => text);
    const durable = heard.some(({ lesson }) => lesson);
    const count = (rate: Rate, hit: boolean, wanted: boolean, mistake: string) => {
      rate.count(hit);
      if (showMistakes && hit !== wanted) {
        console.log(`  ${mistake}`, JSON.stringify(row.prompt), JSON.stringify(texts));
      }
    };
    for (const span of row.standing) count(restored, texts.some((text) => text.includes(span)), true, "missed");
    if (row.standing.length === 0) {
      count(echoed, texts.length > 0, false, "echoed");
      withLifts.count(heard.length > 0);
    }
    if (durable) count(precision, row.durable, true, "leaked");
    if (row.durable) count(recall, durable, true, "not kept");
  }
  console.log(`  restored           ${restored}, at least ${100 * LEAST_RESTORED}%`);
  console.log(`  echoed             ${echoed}, at most ${100 * MOST_ECHOED}%`);
  console.log(`  echoed or a lift   ${withLifts}`);
  console.log(`  durable precision  ${precision}`);
  console.log(`  durable recall     ${recall}`);
  return restored.value >= LEAST_RESTORED && echoed.value <= MOST_ECHOED;
}

const showMistakes = Deno.args.includes("--mistakes");
const folder = Deno.args.find((arg) => !arg.startsWith("--"));
const met = [score("dev set", new URL("data/instructions-dev.jsonl", import.meta.url), showMistakes)];
if (folder) met.push(score("instructions.jsonl", `${folder}/instructions.jsonl`, showMistakes));
if (met.includes(false)) {
  console.error("A bar was missed.");
  Deno.exit(1);
}
