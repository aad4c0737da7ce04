// Learnings that were imported, once the model has read them.
import { ClaudeSession } from "../../tests/support/claude_session.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { printTable } from "../measure.ts";
import { type Answerer, linesOf, mapAtOnce, share } from "./answerer.ts";

interface Row {
  prompt: string;
  /** The ids of the right rules; none for a prompt that should get nothing. */
  relevant: string[];
}

/** Prints how often a prompt gets its rule, and how often one with no rule gets nothing. Returns what each prompt got. */
export async function recall(answerer: Answerer, [folder]: string[]): Promise<string[]> {
  await using box = answerer.sandbox();
  const rules = linesOf<{ id: string; text: string }>(`${folder}/rules.jsonl`);
  await box.import(rules.map(({ text }) => ({ text })));
  await learn(box);
  const { model } = await box.json(["status"]), shown: string[] = [];
  const table = [[
    `Read in ${model.calls} calls and ${model.tokens} tokens`,
    "The right rule",
    "Silent where none is right",
  ]];
  const sets = [[`${import.meta.dirname}/../data/recall-dev.jsonl`, 0, 0], [
    `${folder}/recall.jsonl`,
    0.78,
    0.94,
  ]] as const;
  for (const [file, leastHit, leastSilent] of sets) {
    const all = await mapAtOnce(linesOf<Row>(file), async ({ prompt, relevant }) => {
      const block: string = await box.context("UserPromptSubmit", { session_id: "", prompt });
      shown.push(`> ${prompt}\n${block}`);
      const isGiven = (id: string) => block.includes(rules.find((rule) => rule.id === id)!.text.slice(0, 60));
      return { isWanted: relevant.length > 0, isRight: relevant.length > 0 ? relevant.some(isGiven) : !block };
    });
    const score = (wanted: boolean, target: number) => {
      const some = all.filter(({ isWanted }) => isWanted === wanted);
      return share(some.filter(({ isRight }) => isRight).length, some.length, target);
    };
    table.push([file.split("/").at(-1)!, score(true, leastHit), score(false, leastSilent)]);
  }
  printTable(table);
  return shown;
}

/** Prints the code in some rule files that their own guards stop, which is right only where a file forbids it. */
export async function files(answerer: Answerer, paths: string[]): Promise<string[]> {
  const read = await mapAtOnce(paths, async (path) => {
    await using box = answerer.sandbox();
    const text = Deno.readTextFileSync(path);
    await box.ok(["import", box.write("RULES.md", text)]);
    const learnt = await learn(box), guards = await box.json(["guard", "list"]), session = new ClaudeSession(box);
    const commands = text.split("\n").flatMap((line) =>
      (line.includes("`") ? line.split("`").filter((_, i) => i % 2 === 1) : [line.trim()])
        .filter((code) => /^[a-z.][\w./-]* /.test(code)).map((code) => ({ line, code }))
    );
    const stopped: string[] = [];
    for (const { line, code } of guards.length > 0 ? commands : []) {
      if (await session.stops(code)) stopped.push(`${path}: \`${code}\` in: ${line.trim()}`);
    }
    return {
      guards: guards.length,
      commands: commands.length,
      stopped,
      shown: `# ${path}\n${learnt}${await box.ok(["guard", "list"])}`,
    };
  });
  const stopped = read.flatMap((one) => one.stopped),
    sum = (key: "guards" | "commands") => read.reduce((n, one) => n + one[key], 0);
  printTable([
    ["Real rule files", `${paths.length}`],
    ["Guards", `${sum("guards")}`],
    ["Lines and spans that may be commands, and those that are stopped", `${sum("commands")}, ${stopped.length}`],
  ]);
  console.log(stopped.join("\n"));
  return read.map(({ shown }) => shown);
}

/** Has the model read everything at once, which may take more than a day's budget. Returns what `learn` printed. */
async function learn(box: Sandbox): Promise<string> {
  await box.ok(["config", "set", "model.dailyTokens", "10000000"]);
  const printed = await box.ok(["learn"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  return printed;
}
