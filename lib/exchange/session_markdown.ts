import { isAcknowledgement } from "../language/weight.ts";
import type { Timeline } from "./timeline.ts";

/** A session as Markdown that any agent or person can go on from. What was dropped is left out. */
export function asMarkdown({ id, host, messages, instructions, notes }: Timeline): string {
  const item = (text: string) => `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
  const said = messages.filter(({ dropped, text, channel }) =>
    !dropped && channel !== "kept" && (channel === "answer" || !isAcknowledgement(text))
  )
    .map(({ state, channel, text, restored = text, asked }) =>
      item(
        `**${state}${channel === "plan" ? ", approving the agent's plan" : ""}**${
          asked && `, in reply to the agent's "${asked}"`
        }:\n` +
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
  ];
  return [
    `# Handoff from ${host} session ${id}`,
    ...sections.filter(([, , lines]) => lines.length > 0).map(([title, introduction, lines]) =>
      `## ${title}\n\n${introduction}${lines.join("\n")}`
    ),
  ].join("\n\n");
}
