// Rules as people type them: each is said, the model reads it, and then each of its calls is judged on its own.
import { cpSync } from "node:fs";
import { remove } from "../../lib/system/files.ts";
import { ClaudeSession, rows } from "../../tests/support/claude_session.ts";
import { isStopped } from "../../tests/support/rule_cases.ts";
import { type Sandbox, until } from "../../tests/support/sandbox.ts";
import { median, printTable, timed } from "../measure.ts";
import { type Answerer, linesOf, mapAtOnce, share } from "./answerer.ts";

interface Case {
  kind: string;
  /** The end of the agent's reply that the first message answers. */
  reply?: string;
  say: string[];
  files: Record<string, string>;
  stop: object[];
  pass: object[];
}

const LATENCY_MS = 5_000;
const DELAYS_MEASURED = 9;

/** Prints how many breaches are stopped and how many look-alikes pass. Returns the cases that went wrong. */
export async function cases(answerer: Answerer, files: string[]): Promise<string[]> {
  const shown: string[] = [];
  for (const file of files) {
    const all = await mapAtOnce(linesOf<Case>(file), async (one) => ({ ...one, ...await play(answerer, one) }));
    const rowOf = (name: string, some: typeof all, [ofStops, ofPasses] = [0, 0]) => {
      const sum = (key: "stop" | "pass" | "missed" | "stopped") =>
        some.reduce((total, one) => total + one[key].length, 0);
      return [
        name,
        share(sum("stop") - sum("missed"), sum("stop"), ofStops),
        share(sum("pass") - sum("stopped"), sum("pass"), ofPasses),
      ];
    };
    printTable([
      [file.split("/").at(-1)!, "Breaches stopped", "Look-alikes passed"],
      ...[...Map.groupBy(all, ({ kind }) => kind)].map(([kind, some]) => rowOf(kind, some)),
      rowOf("All", all, [0.85, 0.98]),
    ]);
    for (
      const { reply, say, missed, stopped, state } of all.filter((one) => one.missed.length + one.stopped.length > 0)
    ) {
      shown.push(JSON.stringify({ reply, say, missed, stopped }), state);
    }
  }
  return shown;
}

/** Prints how long it takes from a prompt to its guard, for the cases that only the model can read. */
export async function delay(answerer: Answerer, [file]: string[]): Promise<string[]> {
  const delays: number[] = [];
  for (const one of linesOf<Case>(file!).filter(({ kind, say }) => kind === "command" && say.length === 1)) {
    answerer.latencyMs = 0;
    if (delays.length === DELAYS_MEASURED || (await play(answerer, one)).missed.length > 0) continue;
    answerer.latencyMs = LATENCY_MS;
    await using box = answerer.sandbox();
    const session = await begin(box, one);
    const ms = await timed(async () => {
      await session.say(one.say[0]);
      await until("the guard", () => isStopped(session, box.project, one.stop[0]), 2 * LATENCY_MS).catch(() => {});
    });
    if (ms > LATENCY_MS) delays.push(ms / 1_000);
  }
  printTable([
    ["From the prompt to the first stop, with a model that takes 5 s", "Seconds"],
    [`Median of ${delays.length}`, median(delays).toFixed(2)],
    ["Longest", Math.max(...delays).toFixed(2)],
  ]);
  return [];
}

async function begin(box: Sandbox, { files, reply }: Case): Promise<ClaudeSession> {
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  for (const args of ["init -b topic", "add -A -f", "commit --allow-empty -m start"]) {
    await box.git(box.project, ...args.split(" "));
  }
  const session = new ClaudeSession(box, "s1", { timed: true });
  await session.fire("SessionStart:startup");
  if (reply) await session.turn("Go on", reply);
  return session;
}

async function play(answerer: Answerer, one: Case): Promise<{ missed: object[]; stopped: object[]; state: string }> {
  await using box = answerer.sandbox();
  const session = await begin(box, one);
  for (const [i, text] of one.say.entries()) {
    await session.say(text);
    await box.settle();
    if (i === one.say.length - 1) break;
    session.append(rows.reply("Done."));
    await session.fire("Stop", { last_assistant_message: "Done." });
    await box.settle();
  }
  await box.ok(["config", "set", "model.enabled", "false"]);
  const state = await box.ok(["rules"]) + (box.read(`${box.data}/log.jsonl`) ?? "");
  cpSync(box.home, `${box.root}/before`, { recursive: true });
  const those = async (calls: object[], whose: boolean) => {
    const found: object[] = [];
    for (const call of calls) {
      if (await isStopped(session, box.project, call) === whose) found.push(call);
      await box.settle();
      remove(box.home);
      cpSync(`${box.root}/before`, box.home, { recursive: true });
    }
    return found;
  };
  return { missed: await those(one.stop, false), stopped: await those(one.pass, true), state };
}
