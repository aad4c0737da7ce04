import type { Call, Command } from "../cli/command.ts";
import { recorder } from "../exchange/record.ts";
import { brief } from "../rules/learnings/find.ts";
import { setPinned } from "../rules/learnings/pin.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast pin` */
export const pin: Command = {
  usage: "ID...",
  summary: "Put a learning first in every block",
  details: "The curator never touches a pinned learning.",
  run: (call) => run(call, true),
};

/** `holdfast unpin` */
export const unpin: Command = { usage: "ID...", summary: "Undo a pin", run: (call) => run(call, false) };

function run({ args, home, report }: Call, pinned: boolean): void {
  using db = openDatabase(home, "write");
  const learnings = setPinned(db, args, pinned);
  report(
    learnings.map(recorder(db)),
    ...learnings.map((one) => `${pinned ? "Pinned" : "Unpinned"} ${brief(one)}`),
  );
}
