import { changeSession } from "../../rules/apply.ts";
import { heard } from "../../rules/hear.ts";
import type { Call, Command, Option } from "../../cli/command.ts";
import { brief } from "../../rules/learnings/find.ts";
import { type ErasedMessages, eraseMessages } from "../../erase/messages.ts";
import { sessionNamed } from "../../session/find.ts";
import { shortId } from "../../rules/handoff.ts";
import { readToEnd } from "../../rules/read_to_end.ts";
import { keep as keepText, steer, wordsHolding } from "../../rules/steer.ts";
import { type Database, openDatabase } from "../../store/database.ts";
import { clip, count, oneLine } from "../../text/strings.ts";

const WHICH: Record<string, Option> = { session: { about: "In this session, and not the latest here", value: "ID" } };

/** `holdfast session keep` */
export const keep: Command = {
  usage: "TEXT...",
  summary: "Make a text an instruction of the session",
  details:
    "If it is part of something that you said, that sentence is kept. A running session hears at its next prompt.",
  options: WHICH,
  run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const session = upToDate(db, options.get("session"));
    const { quote } = changeSession(db, session, (one) => keepText(one, args.join(" "), Date.now()));
    report({ session, kept: quote }, `Kept for session ${shortId(session)}: ${quote}`);
  },
};

/** `holdfast session drop` */
export const drop: Command = {
  usage: "TEXT...",
  summary: "Stop restoring the instruction or message that holds a text",
  details: "A running session hears at its next prompt. `holdfast session keep` brings it back, unless it was --hard.",
  options: { ...WHICH, hard: { about: "Erase the whole message from every file of holdfast's" } },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const session = upToDate(db, options.get("session"));
    const found = wordsHolding(heard(db, session), args.join(" "), options.has("hard"));
    if (options.has("hard")) {
      return reportErased(report, session, await eraseMessages(db, home, session, found.map(({ message }) => message)));
    }
    const learnings = changeSession(
      db,
      session,
      (one) => steer(one, found, "dropped", Date.now()),
    );
    const { quote } = found[0]!;
    report(
      { session, dropped: quote, learnings },
      `Dropped from session ${shortId(session)}: ${clip(oneLine(quote), 300)}`,
      ...learnings.map((id) => `Other sessions still get it as a learning; \`holdfast forget ${id}\` ends that.`),
    );
  },
};

/** `holdfast session erase` */
export const erase: Command = {
  usage: "ID",
  summary: "Erase a session's words from every file of holdfast's",
  details: "The host's own transcript is not holdfast's, and stays.",
  async run({ args, home, report }) {
    using db = openDatabase(home, "write");
    const session = upToDate(db, args[0]);
    reportErased(report, session, await eraseMessages(db, home, session));
  },
};

function upToDate(db: Database, given: string | undefined): string {
  const id = sessionNamed(db, given);
  readToEnd(db, id);
  return id;
}

function reportErased(report: Call["report"], session: string, result: ErasedMessages): void {
  const { messages, erased, remaining, copiesIn, origin } = result;
  report(
    { session, messages, erased, remaining: remaining.map(({ id }) => id), copiesIn, origin },
    `Erased ${count(messages, "message")} of session ${shortId(session)}${
      erased.length > 0 ? `, and what ${messages === 1 ? "it" : "they"} taught: ${erased.join(", ")}` : ""
    }.`,
    ...(copiesIn.length > 0 ? [`The copies in ${copiesIn.map(shortId).join(", ")} are erased too.`] : []),
    ...(origin ? [`Session ${shortId(origin)}, which it went on from, keeps its own messages.`] : []),
    ...(remaining.length > 0 ? ["These learnings of that session remain; `holdfast forget --hard` erases one:"] : []),
    ...remaining.map((learning) => `  ${brief(learning)}`),
  );
}
