// Plays the cases of tests/fixtures/guard_cases.txt, whose head explains the format.
import { judgeCall, judgeFinish } from "../../lib/guard/judge.ts";
import { hear } from "../../lib/rules/hear.ts";
import { append } from "../../lib/session/messages.ts";
import { Draft } from "../../lib/session/session.ts";
import { openDatabase } from "../../lib/store/database.ts";
import { locate } from "../../lib/system/project.ts";

/** Checks each call against the messages before it, in a scratch project on the branch main. Nothing is run. */
export async function play(cases) {
  const project = Deno.realPathSync(Deno.makeTempDirSync());
  for (const folder of ["migrations", ".git"]) Deno.mkdirSync(`${project}/${folder}`);
  for (const file of ["migrations/001.sql", "package-lock.json"]) Deno.writeTextFileSync(`${project}/${file}`, "");
  Deno.writeTextFileSync(`${project}/.git/HEAD`, "ref: refs/heads/main\n");
  using db = openDatabase(`${project}/no-store`, "read");
  const played = [], place = locate(project);
  let session, said = [], done = [];
  for (const line of cases.split("\n").filter((line) => line && !line.startsWith("#"))) {
    const [, mark, text] = /^(?:(x|\.|\+|ran|failed) )?(.*)$/s.exec(line.replaceAll("\\n", "\n"));
    const [, path = "", content] = /^edit (.*?)(?: <- (.*))?$/s.exec(text) ?? [];
    if (!mark) [session, said, done] = [new Draft(db, "s"), [], []];
    if (!mark || mark === "+") {
      said.push(append(session, { text }).text);
      hear(session);
    } else if (mark.length > 1) {
      done.unshift({ command: path ? "" : text, file: path, failed: mark === "failed", isThisTurn: true });
    } else {
      const call = path ? { kind: "write", path, text: content } : { kind: "shell", command: text };
      const setting = { session, scope: "p1", now: 0, place, start: project, home: "/home/u", earlier: () => done };
      const { breaches } = text === "finish" ? await judgeFinish(setting) : await judgeCall(setting, call, project);
      played.push({ said: said.join(" + "), call: text, expected: mark === "x", stopped: breaches.length > 0 });
    }
  }
  Deno.removeSync(project, { recursive: true });
  return played;
}
