import type { Command } from "../cli/command.ts";
import { UsageError } from "../errors.ts";
import { writeGuard } from "../guard/format.ts";
import { ruleToShare } from "../guard/share.ts";
import { repositoryOf } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import { addRules } from "../repository/write.ts";
import { enforcement } from "../shell/check.ts";
import { openDatabase } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { userHome } from "../system/paths.ts";
import { oneLine } from "../text/strings.ts";

/** `holdfast rules share` */
export const share: Command = {
  usage: "ID...",
  summary: `Put rules, with their guards, in the repository's ${RULES_FILE}`,
  details: "Once you commit that file, they hold in every clone. Only a rule's own text and its guards are written.",
  follows: true,
  options: { text: { about: "Other words for the one rule", value: "TEXT", once: true } },
  async run({ args, options, env, home, report }) {
    const text = options.get("text")?.trim();
    if (text !== undefined && (!text || args.length > 1)) throw new UsageError("--text takes some words, and one ID");
    using db = openDatabase(home, "read");
    const place = placeHere(db), repository = await repositoryOf(db, place);
    const rules = args.map((id) => ruleToShare({ db, place, repository, home: userHome(env) }, id, text));
    const added = addRules(place.root, rules), file = `${place.root}/${RULES_FILE}`;
    report(
      added.map(({ id, text, checks, isNew }) => ({ id, text, guards: checks.map(writeGuard), added: isNew, file })),
      ...added.map(({ id, text, checks, isNew }) =>
        `${isNew ? "Shared as" : "Already there as"} ${id}, ${enforcement(checks)}: ${oneLine(text)}`
      ),
      ...added.some(({ isNew }) => isNew) ? [`Read ${file} and commit it. The rules then hold in every clone.`] : [],
    );
  },
};
