/**
 * Scores recall for a prompt beside stock FTS5, and exits 1 if a bar is missed on recall.jsonl.
 *
 *     deno run -A bench/recall.ts FOLDER
 *
 * FOLDER holds rules.jsonl and recall.jsonl. The model-written, model-labelled set in bench/data is scored too.
 */
import { rankForPrompt } from "../lib/recall/relevance.ts";
import { Database, openDatabase } from "../lib/store/database.ts";
import { insertLearning, newLearning } from "../lib/store/learnings.ts";
import { GLOBAL } from "../lib/store/scopes.ts";
import { LearningIndex } from "../lib/store/learning_index.ts";

interface Rule {
  id: string;
  text: string;
}

interface Row {
  prompt: string;
  /** The ids of the right rules; none for a prompt that should get nothing. */
  relevant: string[];
}

/** The ids of the rules injected for a prompt. */
type Recall = (prompt: string) => string[];

/** Shares, from 0 to 1. */
interface Result {
  hit: number;
  silent: number;
}

const PLACES = 3;
const LEAST_HIT = 0.35;
const LEAST_SILENT = 0.9;

function readLines<Line>(file: string | URL): Line[] {
  return Deno.readTextFileSync(file).trim().split("\n").map((line) => JSON.parse(line));
}

function measure(rows: Row[], recall: Recall): Result {
  const wanted = rows.filter(({ relevant }) => relevant.length > 0);
  const unwanted = rows.filter(({ relevant }) => relevant.length === 0);
  const hits = wanted.filter(({ prompt, relevant }) => recall(prompt).some((id) => relevant.includes(id)));
  const silences = unwanted.filter(({ prompt }) => recall(prompt).length === 0);
  return { hit: hits.length / wanted.length, silent: silences.length / unwanted.length };
}

function holdfast(db: Database, rules: Rule[]): Recall {
  db.transaction(() => {
    for (const { id, text } of rules) insertLearning(db, newLearning({ id, text, scope: GLOBAL, origin: "import" }, 0));
  });
  const index = new LearningIndex(db, [GLOBAL]);
  return (prompt) =>
    rankForPrompt(index, prompt).filter(({ against }) => !against).slice(0, PLACES).map(({ card }) => card.id);
}

/** What stock FTS5 (porter, OR of all words, bm25) gives at each threshold that makes a difference. */
function stockResults(rules: Rule[], rows: Row[]): Result[] {
  using db = new Database(":memory:");
  db.exec("CREATE VIRTUAL TABLE rules USING fts5 (id UNINDEXED, text, tokenize = porter)");
  for (const { id, text } of rules) db.run("INSERT INTO rules VALUES (?, ?)", id, text);
  const search = (prompt: string) =>
    db.all<{ id: string; score: number }>(
      `SELECT id, -rank AS score FROM rules WHERE rules MATCH ? ORDER BY rank LIMIT ${PLACES}`,
      (prompt.match(/[\p{L}\p{N}]+/gu) ?? [""]).map((word) => `"${word}"`).join(" OR "),
    );
  const found = new Map(rows.map(({ prompt }) => [prompt, search(prompt)]));
  const thresholds = [0, ...[...found.values()].flat().map(({ score }) => score)];
  return thresholds.map((threshold) =>
    measure(rows, (prompt) => found.get(prompt)!.filter(({ score }) => score > threshold).map(({ id }) => id))
  );
}

/** Prints the figures for one file, and says whether they meet the bars. */
function score(name: string, file: string | URL, rules: Rule[], recall: Recall): boolean {
  const rows = readLines<Row>(file);
  const ours = measure(rows, recall);
  const stock = stockResults(rules, rows).sort((a, b) => b.hit - a.hit || b.silent - a.silent);
  const bestStock = (leastSilent: number) => stock.find(({ silent }) => silent >= leastSilent)!;
  const print = (label: string, { hit, silent }: Result) =>
    console.log(`  ${label.padEnd(32)}${(100 * hit).toFixed(1)}% hit, ${(100 * silent).toFixed(1)}% silent`);

  console.log(`${name}: ${rows.length} prompts, ${rows.filter((row) => !row.relevant[0]).length} with no match`);
  print("holdfast", ours);
  print("stock FTS5, no threshold", bestStock(0));
  print(`stock FTS5, ${100 * LEAST_SILENT}% silent or more`, bestStock(LEAST_SILENT));
  print("stock FTS5, as silent as ours", bestStock(ours.silent));
  return ours.hit >= LEAST_HIT && ours.silent >= LEAST_SILENT;
}

const [folder] = Deno.args;
if (!folder) {
  console.error("usage: deno run -A bench/recall.ts FOLDER (holding rules.jsonl and recall.jsonl)");
  Deno.exit(2);
}
const rules = readLines<Rule>(`${folder}/rules.jsonl`);
const home = Deno.makeTempDirSync({ prefix: "holdfast-bench-" });
try {
  using db = openDatabase(home, "write");
  const recall = holdfast(db, rules);
  score("dev set", new URL("data/recall-dev.jsonl", import.meta.url), rules, recall);
  if (!score("recall.jsonl", `${folder}/recall.jsonl`, rules, recall)) {
    console.error(`A bar was missed: at least ${100 * LEAST_HIT}% hit and ${100 * LEAST_SILENT}% silent.`);
    Deno.exitCode = 1;
  }
} finally {
  Deno.removeSync(home, { recursive: true });
}
