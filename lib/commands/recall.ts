import { Session } from "../session/session.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { hostNamed, HOSTS } from "../hosts/mod.ts";
import { previewBlock } from "../hook/preview.ts";
import { sessionIfAny } from "../session/find.ts";
import { type Database, openDatabase } from "../store/database.ts";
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
    const trial = { db, session: session.id, host, env: call.env, config: (await loadConfig(home)).config, cwd: "" };
    const { block, learnings: candidates } = await previewBlock(trial, { prompt, compact: options.has("compact") });
    const text = block?.text ?? "";
    const learnings = candidates.filter(({ chosen }) => explain || chosen);
    const reasons = learnings.map((
      { id, text, chosen, why },
    ) => [chosen ? "in" : "out", id, `${clip(oneLine(text), 60)}\n${why}`]);
    const instructions = (block?.instructions ?? []).map(({ text, later }) => ({
      text,
      later: later.map(({ quote }) => quote),
    }));
    report(
      prompt === undefined ? { block: text, learnings, instructions } : learnings,
      ...(text ? [text] : []),
      ...(explain ? ["", ...table(reasons)] : []),
    );
    if (!text && !options.has("json")) warn("Nothing to recall.");
    if (options.has("compact") && !options.has("session") && !options.has("json") && sessionIfAny(db, undefined)) {
      warn("This is without a session's messages; `--session ID` adds them.");
    }
  },
};

function sessionOf(db: Database, id: string | undefined): Session {
  const known = id === undefined ? "" : sessionIfAny(db, id);
  if (id && !known) warn(`No session "${id}" is on record, so this is what a new one would get.`);
  return new Session(db, known);
}
