import type { Command } from "../cli/command.ts";
import { hostOption } from "../cli/hosts.ts";
import { UsageError } from "../errors.ts";

/** The help of `holdfast hook`. main.ts runs the hook itself, so this runs only when stdin is a terminal. */
export const hook: Command = {
  usage: "",
  summary: "Answer a host's hook call",
  details: "The payload comes on stdin. It always exits 0, and logs what goes wrong.",
  raw: true,
  options: {
    host: hostOption("Whose payload it is, if not to be guessed"),
    event: { about: "The event, when the payload names none", value: "NAME" },
    via: {
      about: "Marks a second registration, such as the plugin's, so that an event is answered once",
      value: "NAME",
    },
  },
  run() {
    throw new UsageError("a hook reads its payload from a pipe; `holdfast recall` shows what it would give");
  },
};
