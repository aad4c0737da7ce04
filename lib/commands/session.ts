import { type Call, type Command, type Option, wholeNumber } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { checkoutHere, sessionNamed } from "../session/find.ts";
import { shortId } from "../rules/handoff.ts";
import { searchSessions } from "../recall/sessions.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { hostIdOf, listSessions } from "../store/sessions.ts";
import { summariesOf } from "../store/session_list.ts";
import { clip, count, oneLine } from "../text/strings.ts";
import { caughtUp, readToEnd } from "../rules/read_to_end.ts";
import { JUDGES, type ShownCompaction, type ShownMessage, type Timeline, timelineOf } from "../exchange/timeline.ts";
import { Draft } from "../session/session.ts";
import { OUTCOMES, type Stop } from "../store/stops.ts";
import { changeSession } from "../rules/apply.ts";
import { heard } from "../rules/hear.ts";
import { brief } from "../rules/learnings/find.ts";
import { type ErasedMessages, eraseMessages } from "../erase/messages.ts";
import { keep as keepText, steer, wordsHolding } from "../rules/steer.ts";

/** `holdfast session search` */
const search: Command = {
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
const list: Command = {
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

/** `holdfast session show` */
const show: Command = {
  usage: "[ID]",
  summary: "Show a session's messages, instructions, guards and compactions",
  details: "By default, the latest in this worktree. The start of an id will do.",
  options: { brief: { about: "Leave out the summaries and the blocks" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, "read");
    const timeline = timelineOf(caughtUp(new Draft(db, sessionNamed(db, args[0]))), Date.now());
    report(timeline, ...linesOf(timeline, options.has("brief")));
  },
};

function linesOf(timeline: Timeline, isBrief: boolean): string[] {
  const { id, host, project, started, parent, offered, messages, instructions, lifted, compactions, notes } = timeline;
  const linesFor = {
    message: (index: number) => messageLines(messages[index]!),
    compaction: (index: number) => compactionLines(compactions[index]!, index + 1, isBrief),
    stop: (index: number) => stopLines(timeline.stops[index]!),
  };
  const section = (title: string, items: string[]) =>
    items.length > 0 ? ["", title, ...items.map((item) => `  - ${indented(item, 4).trimStart()}`)] : [];
  return [
    `Session ${hostIdOf(id)} in ${project} (${host}), started ${moment(started)}${
      parent && `, going on from ${parent}`
    }`,
    ...(offered ? ["The next session here starts from this one."] : []),
    ...(timeline.handedFrom ? [`It was handed off by ${timeline.handedFrom}.`] : []),
    ...timeline.handedTo.map((taker) => `It was handed off to ${taker}.`),
    ...timeline.events.flatMap(({ type, index }) => linesFor[type](index)),
    ...section(
      "Instructions",
      instructions.map(({ text, judge, learning }) =>
        `${text}\n(decided by ${JUDGES[judge]}${learning && `; learning ${learning}`})`
      ),
    ),
    ...section("Lifted", lifted.map(({ text, judge }) => `${text}\n(lifted by ${JUDGES[judge]})`)),
    ...section("Guards", timeline.guards.map(({ id, rule, quote }) => `${rule}: "${quote}" (${id})`)),
    ...section("Working notes", notes),
  ];
}

function messageLines({ at, channel, state, handed, dropped, restored, text, asked }: ShownMessage): string[] {
  const marks = [
    channel,
    channel !== "kept" && state,
    handed && "handed over",
    dropped && "not restored",
    restored && "restored in part",
  ];
  return [
    "",
    `${moment(at)}  ${marks.filter(Boolean).join(", ")}`,
    ...(asked ? [`  (the agent: ${asked})`] : []),
    indented(text, 2),
  ];
}

function compactionLines({ at, summary, block, instructions }: ShownCompaction, n: number, isBrief: boolean): string[] {
  const whole = (title: string, text: string, none: string) =>
    !text
      ? [`  ${none}`]
      : isBrief
      ? [`  ${title}: ${count(text.length, "character")}`]
      : [`  ${title}:`, indented(text, 4)];
  return [
    "",
    `${moment(at)}  compaction ${n}`,
    ...whole("The host's summary", summary, "The host's summary is not on record."),
    ...instructions.map(({ text, inSummary }) =>
      `  ${inSummary ? "In the summary" : "Not found in the summary"}: ${indented(text, 4).trimStart()}`
    ),
    ...whole("The block that holdfast delivered", block, "holdfast delivered no block."),
  ];
}

function stopLines({ at, outcome, call, rule }: Stop): string[] {
  return [
    "",
    `${moment(at)}  ${OUTCOMES[outcome]} (${rule})`,
    indented(call, 2),
  ];
}

function indented(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

const WHICH: Record<string, Option> = { session: { about: "In this session, and not the latest here", value: "ID" } };

/** `holdfast session keep` */
const keep: Command = {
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
const drop: Command = {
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
const erase: Command = {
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

/** The `session` commands, in the order of the help. */
export const SESSION = { list, show, keep, drop, search, erase };
