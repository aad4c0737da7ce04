import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { hostNamed, HOSTS } from "../hosts/mod.ts";
import { preview } from "../hook/preview.ts";
import { sessionIfAny } from "../session/find.ts";
import { caughtUp } from "../rules/read_to_end.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { Session } from "../store/sessions.ts";
import { clip, oneLine } from "../text/strings.ts";

/** `holdfast recall` */
export const recall: Command = {
  usage: "",
  summary: "Show what a hook would give the model",
  follows: true,
  details: "By default, the block at a session's start. It changes nothing.",
  options: {
    compact: { about: "The block after a compaction" },
    prompt: { about: "What this prompt would recall", value: "TEXT" },
    session: { about: "In this session, with its messages; `holdfast session list` shows the ids", value: "ID" },
    explain: { about: "Say why each learning is in or out" },
    host: hostOption("Whose instruction files count as loaded"),
  },
  async run(call) {
    const { options, home, report } = call;
    const prompt = options.get("prompt");
    const explain = options.has("explain");
    using db = openDatabase(home, "read");
    const session = sessionOf(db, options.get("session"));
    const host = chosenHosts(call, session.id ? [hostNamed(session.about.host)] : HOSTS)[0]!;
    const where = { session, host, env: call.env, config: (await loadConfig(home)).config, cwd: "" };
    const { block, learnings: candidates } = preview(where, { prompt, compact: options.has("compact") });
    const learnings = candidates.filter(({ chosen }) => explain || chosen);
    const reasons = learnings.map((
      { id, text, chosen, why },
    ) => [chosen ? "in" : "out", id, `${clip(oneLine(text), 60)}\n${why}`]);
    const instructions = block.instructions.map(({ text, later }) => ({ text, later }));
    report(
      prompt === undefined ? { block: block.text, learnings, instructions } : learnings,
      ...(block.text ? [block.text] : []),
      ...(explain ? ["", ...table(reasons)] : []),
    );
    if (!block.text && !options.has("json")) warn("Nothing to recall.");
  },
};

/** The session as a hook would find it now. The store is read-only, so what catching up learns is not kept. */
function sessionOf(db: Database, id: string | undefined): Session {
  const known = id === undefined ? "" : sessionIfAny(db, id);
  if (id && !known) warn(`No session "${id}" is on record, so this is what a new one would get.`);
  return known ? caughtUp(db, known) : new Session(db, "");
}
