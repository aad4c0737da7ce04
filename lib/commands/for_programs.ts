// The commands that other programs start: a host, an MCP client, or holdfast itself.
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { messageOf, UsageError } from "../errors.ts";
import { work } from "../background/worker.ts";
import { log } from "../system/log.ts";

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

/** `holdfast mcp` */
export const mcp: Command = {
  usage: "",
  summary: "Serve remember, search, forget and session search over MCP",
  details: "A stdio server for the project of the working directory. `holdfast --install --mcp` registers it.",
  raw: true,
  // Loaded only now: the SDK is most of the program's code.
  run: async ({ home }) => (await import("../mcp/server.ts")).serve(home),
};

/** What a hook starts, detached. Not for users, and so in no help. */
export const background: Command = {
  usage: "JOB...",
  summary: "Run background jobs",
  raw: true,
  options: { host: hostOption("The host whose hook asked") },
  run: (call) =>
    work(call.args, chosenHosts(call)[0]!, call.env, call.home)
      .catch((error) => log(call.home, "error", "background", messageOf(error))),
};
