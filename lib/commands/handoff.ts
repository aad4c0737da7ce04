import type { Command } from "../cli/command.ts";
import { sessionNamed } from "../session/find.ts";
import { handOff, nameOf, whereWorkStands } from "../rules/handoff.ts";
import { caughtUp, readToEnd } from "../rules/read_to_end.ts";
import { timelineOf } from "../exchange/timeline.ts";
import { openDatabase } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { Draft, Session } from "../session/session.ts";
import { MESSAGES } from "../store/tables.ts";
import { isAcknowledgement } from "../language/weight.ts";

/** `holdfast handoff` */
export const handoff: Command = {
  usage: "[ID]",
  summary: "Start the next session here, on any host, from this one",
  details:
    "By default, this worktree's latest session. The next one gets its record, instructions, guards, notes and last reply, if it starts within a day.",
  options: { print: { about: "Only print it as Markdown, for anywhere else" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, options.has("print") ? "read" : "write");
    const session = sessionNamed(db, args[0]);
    if (options.has("print")) {
      const markdown = asMarkdown(caughtUp(new Draft(db, session)));
      return report({ session, markdown }, markdown);
    }
    readToEnd(db, session);
    const offered = new Session(db, session), { path, root } = placeHere(db);
    // A session that is named is wanted here, and any other goes on where it was.
    const worktree = args[0] && path === offered.about.checkout ? root : offered.about.root;
    const until = new Date(handOff(offered, worktree, Date.now())).toISOString();
    report(
      { session, until },
      `The next session in ${worktree} starts from ${nameOf(offered)}, if it starts within a day.`,
    );
  },
};

/** A session as Markdown that any agent or person can go on from. What was dropped is left out. */
function asMarkdown(session: Session): string {
  const { id, host, messages, instructions, notes } = timelineOf(session, Date.now());
  const { task, reply } = whereWorkStands(session, session.rows(MESSAGES));
  const item = (text: string) => `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
  const said = messages.filter(({ dropped, text, channel }) =>
    !dropped && channel !== "kept" && (channel === "answer" || !isAcknowledgement(text))
  )
    .map(({ id, state, channel, text, restored = text, asked }) =>
      item(
        `**${task.includes(id) && state === "answered" ? "last task" : state}${
          channel === "plan" ? ", approving the agent's plan" : ""
        }**${asked && `, in reply to the agent's "${asked}"`}:\n` +
          restored.replace(/^/gm, "> "),
      )
    );
  const sections: [title: string, introduction: string, lines: string[]][] = [
    ["Standing instructions", "", instructions.map(({ text }) => item(text))],
    ["Working notes", "", notes.map(item)],
    [
      "What the user said",
      "This is history, word for word and in order. Don't redo what was answered. Rules in it still hold, a later word " +
      "overrides an earlier one, and a past approval was for that time only.\n\n",
      said,
    ],
    [
      "Where the work stands",
      "The last task may be unfinished. This is what the agent last said of it, and no word of the user's.\n\n",
      reply ? [reply.replace(/^/gm, "> ")] : [],
    ],
  ];
  return [
    `# Handoff from ${host} session ${id}`,
    ...sections.filter(([, , lines]) => lines.length > 0).map(([title, introduction, lines]) =>
      `## ${title}\n\n${introduction}${lines.join("\n")}`
    ),
  ].join("\n\n");
}
