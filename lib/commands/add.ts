import type { Command } from "../cli/command.ts";
import { KEEP_SECRETS, REACH, reachOf, redactionsIn } from "../cli/options.ts";
import { loadConfig } from "../config/load.ts";
import { UsageError } from "../errors.ts";
import { recorder } from "../exchange/record.ts";
import { rivalsOf, settle } from "../rules/learnings/conflicts.ts";
import { brief, named, recordHere } from "../rules/learnings/find.ts";
import { remember } from "../rules/learnings/remember.ts";
import { enforcement } from "../shell/check.ts";
import { openDatabase } from "../store/database.ts";
import { checksOfLearning } from "../store/guards.ts";
import { KINDS } from "../store/learnings.ts";
import { placeHere } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { logChange } from "../system/log.ts";

/** `holdfast add` */
export const add: Command = {
  usage: "TEXT...",
  summary: "Teach a learning",
  details: "It belongs to the project of the working directory, and replaces any that it plainly contradicts.",
  options: {
    global: { about: "For every project" },
    pin: { about: "Put it first in every block" },
    when: { about: "When it applies", value: "TEXT" },
    kind: { about: "What it is (the first by default)", choices: KINDS },
    ...REACH,
    replaces: { about: "It takes the place of this learning; may be repeated", value: "ID", many: true },
    ...KEEP_SECRETS,
  },
  async run({ args, options, home, report }) {
    const text = args.join(" ");
    if (!text.trim()) throw new UsageError("the text is empty");
    using db = openDatabase(home, "write");
    const reach = reachOf(options, placeHere(db).root);
    const { scope, path } = recordHere(db);
    const { learning, outcome, replaced } = db.transaction(() => {
      const olds = options.get("replaces")?.split("\n").map((id) => named(db, id)) ?? [];
      const result = remember(
        db,
        {
          text,
          when: options.get("when") ?? "",
          kind: KINDS.find((kind) => kind === options.get("kind")) ?? "preference",
          scope: options.has("global") ? GLOBAL : scope,
          pinned: options.has("pin") || olds.some(({ pinned }) => pinned),
          confidence: 0.9,
          origin: "user",
          checkout: path,
          ...reach,
        },
        Date.now(),
        options.has("no-redact"),
      );
      if (result.outcome === "refused") throw new Error("the learning was refused");
      const others = olds.filter(({ id }) => id !== result.learning.id);
      for (const old of others) settle(db, result.learning, old);
      if (result.learning.pinned) dropCarriedBlocks(db);
      return {
        ...result,
        replaced: [...new Map([...result.replaced, ...others].map((old) => [old.id, old])).values()],
      };
    });
    if (replaced.length > 0 && !options.has("replaces")) {
      logChange(home, `\`holdfast add\` has replaced ${replaced.map(({ id }) => id).join(", ")}`);
    }
    const checks = (await loadConfig(home)).config["guard.enabled"] ? checksOfLearning(db, learning.id) : [];
    const { redacted, lines } = redactionsIn(options, text, options.get("when"));
    report(
      {
        ...recorder(db)(learning),
        outcome,
        redacted,
        replaced: replaced.map(({ id }) => id),
      },
      `${outcome === "added" ? "Added" : "Already known as"} ${brief(learning)} [${enforcement(checks)}]`,
      ...lines,
      ...(learning.until && learning.until <= Date.now() ? ["That date has passed, so it won't be recalled."] : []),
      ...replaced.map((old) => `It takes the place of ${brief(old)}`),
      ...rivalsOf(db, scope, learning.id).map((other) =>
        `It may conflict with ${brief(other)}\nBoth hold until \`holdfast settle ${learning.id} ${other.id}\`.`
      ),
    );
  },
};
