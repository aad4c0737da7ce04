import { type Call, type Command, oneOrAll } from "../cli/command.ts";
import { recorder } from "../exchange/record.ts";
import { brief, namedOwn } from "../learning/find.ts";
import { openDatabase } from "../store/database.ts";
import { saveLearning } from "../store/learnings.ts";

/** `holdfast pin` */
export const pin: Command = {
  usage: "ID...",
  summary: "Put a learning first in every block",
  details: "The curator never touches a pinned learning.",
  run: (call) => setPinned(call, true),
};

/** `holdfast unpin` */
export const unpin: Command = { usage: "ID...", summary: "Undo a pin", run: (call) => setPinned(call, false) };

function setPinned({ args, home, report }: Call, pinned: boolean): void {
  using db = openDatabase(home, "write");
  const learnings = db.transaction(() =>
    args.map((id) => {
      const old = namedOwn(db, id);
      if (pinned && old.state !== "active") throw new Error(`${old.id} is ${old.state}; \`holdfast restore\` it first`);
      return saveLearning(db, { ...old, pinned });
    })
  );
  report(
    oneOrAll(learnings.map(recorder(db))),
    ...learnings.map((one) => `${pinned ? "Pinned" : "Unpinned"} ${brief(one)}`),
  );
}
