import { type Command, wholeNumber } from "../../cli/command.ts";
import { moment, table } from "../../cli/layout.ts";
import { warn } from "../../cli/terminal.ts";
import { checkoutHere, sessionNamed } from "../../session/find.ts";
import { shortId } from "../../rules/handoff.ts";
import { searchSessions } from "../../recall/sessions.ts";
import { openDatabase } from "../../store/database.ts";
import { listSessions } from "../../store/sessions.ts";
import { summariesOf } from "../../store/session_list.ts";
import { clip, count, oneLine } from "../../text/strings.ts";

/** `holdfast session search` */
export const search: Command = {
  usage: "QUERY...",
  summary: "Find what was said and done, before compactions too",
  details: "It looks for all the words in your messages, the agent's replies, its commands and their errors.",
  options: {
    session: { about: "Only this session, and not all of this project's", value: "ID" },
    limit: { about: "How many of the latest hits, by default 20", value: "N" },
  },
  run(call) {
    const { args, options, home, report } = call;
    using db = openDatabase(home, "read");
    const ids = options.has("session")
      ? [sessionNamed(db, options.get("session"))]
      : listSessions(db, checkoutHere(db)).map(({ id }) => id);
    const { hits, more } = searchSessions(db, ids, args.join(" "), wholeNumber(call, "limit", 20));
    report(
      hits,
      ...hits.flatMap(({ session, who, at, text, command }) => [
        [who, at && moment(at), ids.length > 1 && `session ${shortId(session)}`].filter(Boolean).join(", "),
        ((command ? `$ ${command}\n` : "") + text).replace(/^/gm, "  "),
      ]),
    );
    if (more) warn("There may be earlier hits: add words, or raise --limit.");
    else if (hits.length === 0 && !options.has("json")) warn("Nothing was found.");
  },
};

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
