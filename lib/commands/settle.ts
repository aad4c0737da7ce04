import type { Command } from "../cli/command.ts";
import { UsageError } from "../errors.ts";
import { settle as settlePair } from "../rules/learnings/conflicts.ts";
import { brief, named } from "../rules/learnings/find.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast settle` */
export const settle: Command = {
  usage: "ID OTHER",
  summary: "Settle two learnings that may conflict: the first holds",
  details: "`holdfast status` lists such pairs. `holdfast restore OTHER` undoes this.",
  options: { both: { about: "Both hold; stop listing them" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const [winner, other] = [named(db, args[0]!), named(db, args[1]!)];
    if (winner.id === other.id) throw new UsageError("give two different learnings");
    const both = options.has("both");
    settlePair(db, winner, other, both);
    report(
      { holds: both ? [winner.id, other.id] : [winner.id] },
      both ? "Both hold." : `${winner.id} takes the place of ${brief(other)}`,
    );
  },
};
