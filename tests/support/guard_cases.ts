// Plays the cases of tests/fixtures/guard_cases.txt, whose head explains the format.
import { breachesOf } from "../../lib/guard/in_force.ts";
import { hear } from "../../lib/rules/hear.ts";
import { append } from "../../lib/session/messages.ts";
import { Draft } from "../../lib/session/session.ts";
import { openDatabase } from "../../lib/store/database.ts";
import { NOTES } from "../../lib/store/tables.ts";
import { locate } from "../../lib/system/project.ts";

/** Checks each call against the messages before it, in a scratch project on the branch main. Nothing is run. */
export function play(cases) {
  const project = Deno.realPathSync(Deno.makeTempDirSync());
  for (const folder of ["migrations", ".git"]) Deno.mkdirSync(`${project}/${folder}`);
  for (const file of ["migrations/001.sql", "package-lock.json"]) Deno.writeTextFileSync(`${project}/${file}`, "");
  Deno.writeTextFileSync(`${project}/.git/HEAD`, "ref: refs/heads/main\n");
  using db = openDatabase(`${project}/no-store`, "read");
  const played = [], place = locate(project);
  let session, said = [];
  for (const line of cases.split("\n").filter((line) => line && !line.startsWith("#"))) {
    const [, mark, text] = /^(?:(x|\.|\+|ran|failed) )?(.*)$/s.exec(line.replaceAll("\\n", "\n"));
    const path = text.startsWith("edit ") && text.slice(5);
    if (!mark) [session, said] = [new Draft(db, "s"), []];
    if (!mark || mark === "+") {
      said.push(append(session, { text }).text);
      hear(session);
    } else if (mark.length > 1) {
      const result = mark === "failed" ? mark : "succeeded";
      session.add(NOTES, path ? { kind: "file", text: path } : { kind: "other", text, result });
    } else {
      const call = path ? { kind: "write", path } : { kind: "shell", command: text };
      const stopped = breachesOf({ session, scope: "p1", now: 0 }, call, project, place, "/home/u").length > 0;
      played.push({ said: said.join(" + "), call: text, expected: mark === "x", stopped });
    }
  }
  Deno.removeSync(project, { recursive: true });
  return played;
}
