import type { Call, Command } from "../cli/command.ts";
import { recorder } from "../exchange/record.ts";
import { brief, namedOwn } from "../learning/find.ts";
import { openDatabase } from "../store/database.ts";
import { saveLearning } from "../store/learnings.ts";

/** `holdfast pin` */
export const pin: Command = {
  usage: "ID",
  summary: "Put a learning first in every block",
  details: "The curator never touches a pinned learning.",
  run: (call) => setPinned(call, true),
};

/** `holdfast unpin` */
export const unpin: Command = { usage: "ID", summary: "Undo a pin", run: (call) => setPinned(call, false) };

function setPinned({ args, home, report }: Call, pinned: boolean): void {
  using db = openDatabase(home, "write");
  const learning = db.transaction(() => {
    const old = namedOwn(db, args[0]!);
    if (pinned && old.state !== "active") throw new Error(`${old.id} is ${old.state}; \`holdfast restore\` it first`);
    return saveLearning(db, { ...old, pinned });
  });
  report(recorder(db)(learning), `${pinned ? "Pinned" : "Unpinned"} ${brief(learning)}`);
}
