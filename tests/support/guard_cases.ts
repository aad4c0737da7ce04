// Plays the cases of tests/fixtures/guard_cases.txt, whose head explains the format.
import type { Effects } from "../../lib/guard/breach.ts";
import { effectsOf } from "../../lib/guard/call.ts";
import { broken, standing, type Statement } from "../../lib/guard/standing.ts";
import { readMessage } from "../../lib/language/read.ts";

/** One call of a case, and whether it was stopped. */
export interface Played {
  said: string;
  call: string;
  expected: boolean;
  stopped: boolean;
}

/** Checks each call against the messages before it, in a scratch project. Nothing is run. */
export function play(cases: string): Played[] {
  const project = Deno.realPathSync(Deno.makeTempDirSync());
  Deno.mkdirSync(`${project}/migrations`);
  for (const file of ["migrations/001.sql", "package-lock.json"]) Deno.writeTextFileSync(`${project}/${file}`, "");
  const read = (call: string): Effects =>
    effectsOf(
      call.startsWith("edit ") ? { kind: "write", path: call.slice(5) } : { kind: "shell", command: call },
      project,
      "/home/u",
    );
  const played: Played[] = [];
  let messages: string[] = [], earlier: (Effects & { failed: boolean })[] = [];
  for (const line of cases.split("\n").filter((line) => line && !line.startsWith("#"))) {
    const [, mark, text] = /^(?:(x|\.|\+|ran|failed) )?(.*)$/s.exec(line.replaceAll("\\n", "\n"))!;
    if (!mark) [messages, earlier] = [[text!], []];
    else if (mark === "+") messages.push(text!);
    else if (mark.length > 1) earlier.unshift({ ...read(text!), failed: mark === "failed" });
    else {
      const statements = messages.map((message, i): Statement => (
        { id: `m${i}`, at: i, current: i === messages.length - 1, readings: readMessage(message) }
      ));
      const scene = { project, home: "/home/u", branch: () => "main", earlier: () => earlier };
      const stopped = broken(standing([], statements), read(text!), scene).length > 0;
      played.push({ said: messages.join(" + "), call: text!, expected: mark === "x", stopped });
    }
  }
  Deno.removeSync(project, { recursive: true });
  return played;
}
