import type { Command } from "../../cli/command.ts";
import { moment } from "../../cli/layout.ts";
import { sessionNamed } from "../../session/find.ts";
import { caughtUp } from "../../rules/read_to_end.ts";
import { JUDGES, type ShownCompaction, type ShownMessage, type Timeline, timelineOf } from "../../exchange/timeline.ts";
import { Draft } from "../../session/session.ts";
import { openDatabase } from "../../store/database.ts";
import { hostIdOf } from "../../store/sessions.ts";
import type { Stop } from "../../store/stops.ts";
import { count } from "../../text/strings.ts";

/** `holdfast session show` */
export const show: Command = {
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

function linesOf(timeline: Timeline, brief: boolean): string[] {
  const { id, host, project, started, parent, offered, messages, instructions, lifted, compactions, notes } = timeline;
  const linesFor = {
    message: (index: number) => messageLines(messages[index]!),
    compaction: (index: number) => compactionLines(compactions[index]!, index + 1, brief),
    stop: (index: number) => stopLines(timeline.stops[index]!),
  };
  const section = (title: string, items: string[]) =>
    items.length > 0 ? ["", title, ...items.map((item) => `  - ${indented(item, 4).trimStart()}`)] : [];
  return [
    `Session ${hostIdOf(id)} in ${project} (${host}), started ${moment(started)}${
      parent && `, going on from ${parent}`
    }`,
    ...(offered ? ["The next session here starts from this one."] : []),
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

function compactionLines({ at, summary, block, instructions }: ShownCompaction, n: number, brief: boolean): string[] {
  const whole = (title: string, text: string, none: string) =>
    !text
      ? [`  ${none}`]
      : brief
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

function stopLines({ at, repeated, call, rule }: Stop): string[] {
  return [
    "",
    `${moment(at)}  ${repeated ? "tried again, and left to the host" : "stopped by a guard"} (${rule})`,
    indented(call, 2),
  ];
}

function indented(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}
