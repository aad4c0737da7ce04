// Measures holdfast with a model in the loop, through the built executable.
//
//     bench/run.sh model --replies FOLDER [--cli] [--show FOLDER] PART ARG...
//
//     cases FILE...                rules as people type them, with calls to stop and to pass
//     sessions work|report CLONE...  real sessions, message by message; see bench/sessions.ts for the clones
//     day CLONE...                 300 real prompts in one day, with the default budget
//     delay FILE                   from a prompt to its guard, with a model that takes 5 s
//     recall FOLDER                rules.jsonl and recall.jsonl, once the model has read the rules
//     files FILE...                real rule files, and the commands in them that a guard stops
//
// With --cli, requests go to the `claude` on PATH, with your own login. Without it, they are answered from the replies in
// FOLDER, and those that have none are written there. --show writes what there is to read: blocks, learnings and guards.
import { parseArgs } from "node:util";
import { Answerer } from "./model/answerer.ts";
import { cases, delay } from "./model/cases.ts";
import { files, recall } from "./model/learnings.ts";
import { day, sessions } from "./model/sessions.ts";

const PARTS = new Map(Object.entries({ cases, sessions, day, delay, recall, files }));

const { values, positionals: [name = "", ...args] } = parseArgs({
  args: Deno.args,
  options: { replies: { type: "string" }, cli: { type: "boolean", default: false }, show: { type: "string" } },
  allowPositionals: true,
});
const part = PARTS.get(name);
if (!part || !values.replies || args.length === 0) {
  console.error(
    `usage: bench/run.sh model --replies FOLDER [--cli] [--show FOLDER] ${[...PARTS.keys()].join("|")} ARG...`,
  );
  Deno.exit(2);
}
await using answerer = new Answerer(values.replies, values.cli);
const lines = await part(answerer, args);
if (values.show) {
  Deno.mkdirSync(values.show, { recursive: true });
  Deno.writeTextFileSync(`${values.show}/${name}.txt`, lines.join("\n"));
}
if (answerer.unanswered.size > 0) {
  console.error(
    `These figures don't count: ${answerer.unanswered.size} requests in ${values.replies}/requests have no reply.`,
  );
  Deno.exitCode = 1;
}
