import type { Command } from "../cli/command.ts";
import { KEEP_SECRETS, redactionsIn } from "../cli/redactions.ts";
import { UsageError } from "../errors.ts";
import { recorder } from "../exchange/record.ts";
import { brief, here } from "../learning/find.ts";
import { remember } from "../learning/remember.ts";
import { openDatabase } from "../store/database.ts";
import { KINDS } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";

/** `holdfast add` */
export const add: Command = {
  usage: "TEXT...",
  summary: "Teach a learning",
  details: "It belongs to the project of the working directory, and replaces any that it contradicts.",
  options: {
    global: { about: "For every project" },
    pin: { about: "Put it first in every block" },
    when: { about: "When it applies", value: "TEXT" },
    kind: { about: "What it is (the first by default)", choices: KINDS },
    ...KEEP_SECRETS,
  },
  run({ args, options, home, report }) {
    const text = args.join(" ");
    if (!text.trim()) throw new UsageError("the text is empty");
    using db = openDatabase(home, "write");
    const result = remember(
      db,
      {
        text,
        when: options.get("when") ?? "",
        kind: KINDS.find((kind) => kind === options.get("kind")) ?? "preference",
        scope: options.has("global") ? GLOBAL : here(db).scope,
        pinned: options.has("pin"),
        confidence: 0.9,
        origin: "user",
      },
      Date.now(),
      options.has("no-redact"),
    );
    const { redacted, lines } = redactionsIn(options, text, options.get("when"));
    if (result.outcome === "refused") throw new Error("the learning was refused");
    const { learning, outcome, replaced } = result;
    report(
      { ...recorder(db)(learning), outcome, redacted, replaced: replaced.map(({ id }) => id) },
      `${outcome === "added" ? "Added" : "Already known as"} ${brief(learning)}`,
      ...lines,
      ...replaced.map((old) => `It takes the place of ${brief(old)}`),
    );
  },
};
