// Real sessions, played message by message with the hooks that Claude Code would call.
import { hostNamed } from "../../lib/hosts/mod.ts";
import { remove } from "../../lib/system/files.ts";
import { parent } from "../../lib/system/paths.ts";
import { hash } from "../../lib/text/hash.ts";
import { object, tryParse } from "../../lib/text/json.ts";
import { overlap } from "../../lib/text/strings.ts";
import { ClaudeSession } from "../../tests/support/claude_session.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { printTable } from "../measure.ts";
import { flat, git, labelledIn, transcripts } from "../transcripts.ts";
import { type Answerer, mapAtOnce, share } from "./answerer.ts";

const DAYS_PROMPTS = 300;

/** Prints how many of the labelled instructions are recognised. Returns each session's rules and block. */
export async function sessions(answerer: Answerer, [part, ...clones]: string[]): Promise<string[]> {
  const all = clones.flatMap((clone) => [...transcripts(clone, part!)].map(([id, text]) => ({ clone, id, text })));
  const played = await mapAtOnce(all, async ({ clone, id, text }) => {
    await using box = answerer.sandbox();
    using folder = furnish(box, clone, id);
    const project = folder.path, { session, prompts } = await replay(box, project, id, text, Infinity);
    const texts = (found: { text: string }[]) => found.map(({ text }) => flat(text));
    const listing = ["rules", "--session", id], here = { cwd: project }, labelled = labelledIn(id, text);
    const rules = await box.ok(listing, here);
    const own = (await box.json(listing, here)).filter(({ lasts }: { lasts: string }) => lasts === "session");
    const called = [...new Set(texts([...(await box.json(["session", "show", id])).instructions, ...own]))];
    // A correction may be saved as a fact, with no rule for the session.
    const saved = (await box.json(["list"], here)).flatMap(({ quote }: { quote: string }) => quote ? flat(quote) : []);
    const missed = labelled.filter((words) => ![...called, ...saved].some((one) => overlap(one, words)));
    const unlabelled = called.filter((one) => !labelled.some((words) => overlap(one, words)));
    const block = await box.context("SessionStart:compact", session.fields);
    const shown = `# ${id}\n${JSON.stringify({ missed, unlabelled })}\n${rules}\n${block}\n`;
    return {
      prompts,
      called: called.length,
      labelled: labelled.length,
      missed: missed.length,
      unlabelled: unlabelled.length,
      shown,
    };
  });
  const sum = (key: Exclude<keyof typeof played[number], "shown">) =>
    played.reduce((total, one) => total + one[key], 0);
  printTable([
    [`Real sessions with a model, the part to ${part}`, ""],
    ["Sessions, and their prompts", `${played.length}, ${sum("prompts")}`],
    ["Labelled instructions that are recognised", share(sum("labelled") - sum("missed"), sum("labelled"), 0.9)],
    [
      "What is called an instruction, and is labelled as one",
      share(sum("called") - sum("unlabelled"), sum("called"), 0.7),
    ],
  ]);
  return played.map(({ shown }) => shown);
}

/** Prints what one day of real prompts costs. Returns the log. */
export async function day(answerer: Answerer, clones: string[]): Promise<string[]> {
  await using box = answerer.sandbox();
  let [prompts, count] = [0, 0];
  for (const [i, clone] of clones.entries()) {
    using folder = furnish(box, clone, `day ${i}`);
    // Each project has its share of the day, and the last has the rest.
    const most = Math.ceil(DAYS_PROMPTS * (i + 1) / clones.length);
    for (const [id, text] of transcripts(clone, "report")) {
      if (prompts >= most) break;
      prompts += (await replay(box, folder.path, id, text, most - prompts)).prompts;
      count++;
    }
  }
  const { model } = await box.json(["status"]), log = box.read(`${box.data}/log.jsonl`) ?? "";
  const refused = log.match(/model\.daily/g)?.length ?? 0;
  if (refused > 0 || prompts < DAYS_PROMPTS) Deno.exitCode = 1;
  printTable([
    ["One day", ""],
    ["Prompts, and their sessions", `${prompts}, ${count}`],
    ["Calls", `${model.calls} of ${model.dailyCalls}`],
    ["Tokens", `${model.tokens} of ${model.dailyTokens}`],
    ["Calls that the budget refused", `${refused}`],
  ]);
  return [log];
}

/** A project with the top of a clone's tree. Its path is the same in every run, since requests hold pieces of it. */
function furnish(box: Sandbox, clone: string, name: string): Disposable & { path: string } {
  const path = `${parent(box.root)}/holdfast-bench-${hash(name)}`;
  remove(path);
  for (const [, type, entry] of git(clone, "ls-tree", "HEAD").matchAll(/ (\w+) \w+\t(.*)/g)) {
    if (type === "tree") Deno.mkdirSync(`${path}/${entry}`, { recursive: true });
    else box.write(`${path}/${entry}`, entry === "package.json" ? git(clone, "show", `HEAD:${entry}`) : "");
  }
  return { path, [Symbol.dispose]: () => remove(path) };
}

/** Plays a transcript up to its end, or up to a number of prompts. The model answers before the session goes on. */
async function replay(
  box: Sandbox,
  project: string,
  id: string,
  transcript: string,
  most: number,
): Promise<{ session: ClaudeSession; prompts: number }> {
  // The session's own folder isn't on this machine.
  const cwd = /"cwd": ?"([^"]+)"/.exec(transcript)?.[1], claude = hostNamed("claude"), memo = {};
  const session = new ClaudeSession(box, id).in(project), written: string[] = [];
  const fire = async (event: string, fields = {}) => {
    session.append(written.splice(0).join(""));
    await box.hook(event, { ...session.fields, ...fields });
    await box.settle();
  };
  let prompts = 0;
  await fire("SessionStart:startup");
  for (const line of (cwd ? transcript.replaceAll(cwd, project) : transcript).split("\n")) {
    const said = claude.entries(object(tryParse(line)), memo).find((entry) => entry.type === "said");
    if (said && !said.copy && !said.queued && ["prompt", "command"].includes(said.channel)) {
      if (prompts > 0) await fire("Stop");
      if (prompts === most) break;
      await fire("UserPromptSubmit", { prompt: said.text });
      prompts++;
    }
    written.push(`${line}\n`);
  }
  await fire("SessionEnd");
  return { session, prompts };
}
