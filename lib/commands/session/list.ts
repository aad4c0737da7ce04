import { type Command, wholeNumber } from "../../cli/command.ts";
import { moment, table } from "../../cli/layout.ts";
import { warn } from "../../cli/terminal.ts";
import { checkoutHere } from "../../session/find.ts";
import { shortId } from "../../rules/handoff.ts";
import { openDatabase } from "../../store/database.ts";
import { summariesOf } from "../../store/session_list.ts";
import { clip, count, oneLine } from "../../text/strings.ts";

/** `holdfast session list` */
export const list: Command = {
  usage: "",
  summary: "List this project's sessions, the latest first",
  options: { limit: { about: "How many, by default all", value: "N" } },
  run(call) {
    using db = openDatabase(call.home, "read");
    const sessions = summariesOf(db, checkoutHere(db), wholeNumber(call, "limit", 999_999_999));
    const short = sessions.map(({ id }) => shortId(id));
    const rows = sessions.map(({ id, host, updated, messages, compactions, title }, i) => [
      short.indexOf(short[i]!) === short.lastIndexOf(short[i]!) ? short[i]! : id,
      moment(updated),
      host,
      `${count(messages, "message")}, ${count(compactions, "compaction")}`,
      clip(oneLine(title), 60),
    ]);
    call.report(sessions, ...table(rows));
    if (rows.length === 0 && !call.options.has("json")) warn("No session is on record in this project.");
  },
};
