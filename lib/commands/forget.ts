import type { Command } from "../cli/command.ts";
import { erase, finishErasing } from "../learning/erase.ts";
import { brief, named } from "../learning/find.ts";
import { forget as retire } from "../learning/forget.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast forget` */
export const forget: Command = {
  usage: "ID",
  summary: "Stop recalling a learning",
  details: "It is not learned again. `holdfast restore` undoes this, unless it was --hard.",
  options: { hard: { about: "Erase its text from every file of holdfast's, backups included" } },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    await finishErasing(db, home);
    const learning = named(db, args[0]!);
    const { id } = learning;
    if (!options.has("hard")) {
      retire(db, learning);
      return report(
        { id, state: "forgotten" },
        `Forgot ${brief(learning)}`,
        `\`holdfast restore ${id}\` brings it back.`,
      );
    }
    const { copies, containing, pooled, deleted } = await erase(db, home, learning);
    const [copyIds, holderIds] = [copies, containing].map((some) => some.map(({ id }) => id)) as [string[], string[]];
    report(
      { id, state: "erased", copies: copyIds, containing: holderIds, pooled, deleted },
      `Erased ${id}${copyIds.length > 0 ? `, and ${copyIds.join(", ")} with the same words` : ""}.`,
      ...(holderIds.length > 0
        ? [`Its words are also part of ${holderIds.join(", ")}, which you may want to erase too.`]
        : []),
      ...deleted.map((file) => `Deleted ${file}, which may have held it.`),
      ...(pooled ? ["The pool's git history still has it, and the next sync fetches that history again."] : []),
    );
  },
};
