import { work } from "../background/worker.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/hosts.ts";
import { messageOf } from "../errors.ts";
import { log } from "../system/log.ts";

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
