import type { Command } from "../cli/command.ts";
import { sessionNamed } from "../session/find.ts";
import { handOff, shortId } from "../rules/handoff.ts";
import { asMarkdown } from "../exchange/session_markdown.ts";
import { caughtUp, readToEnd } from "../rules/read_to_end.ts";
import { timelineOf } from "../exchange/timeline.ts";
import { openDatabase } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { Draft, Session } from "../session/session.ts";

/** `holdfast handoff` */
export const handoff: Command = {
  usage: "[ID]",
  summary: "Start the next session here, on any host, from this one",
  details:
    "By default, this worktree's latest session. The next one gets its record, instructions, guards and notes, if it starts within a day.",
  options: { print: { about: "Only print it as Markdown, for anywhere else" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, options.has("print") ? "read" : "write");
    const session = sessionNamed(db, args[0]);
    if (options.has("print")) {
      const markdown = asMarkdown(timelineOf(caughtUp(new Draft(db, session)), Date.now()));
      return report({ session, markdown }, markdown);
    }
    readToEnd(db, session);
    const offered = new Session(db, session), { path, root } = placeHere(db);
    // A session that is named is wanted here, and any other goes on where it was.
    const worktree = args[0] && path === offered.about.checkout ? root : offered.about.root;
    const until = new Date(handOff(offered, worktree, Date.now())).toISOString();
    report(
      { session, until },
      `The next session in ${worktree} starts from ${shortId(session)}, if it starts within a day.`,
    );
  },
};
