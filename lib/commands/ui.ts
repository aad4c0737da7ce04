import type { Command } from "../cli/command.ts";
import { print, warn } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";
import { type Environment, systemProgram } from "../system/paths.ts";
import { findProgram } from "../system/process.ts";
import { type ServedPage, servePage } from "../ui/server.ts";

/** `holdfast ui` */
export const ui: Command = {
  usage: "",
  summary: "Open a local page of rules, sessions, learnings and health",
  details: "It is served on 127.0.0.1 until you press Ctrl-C. Whoever has the printed address can use it.",
  options: { "port": { about: "By default, any free one", value: "N" }, "no-open": { about: "Don't start a browser" } },
  raw: true,
  follows: true,
  async run({ options, env, home }) {
    const port = options.get("port") ?? "0";
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) {
      throw new UsageError(`--port must be a number from 0 to 65535, not "${port}"`);
    }
    const page = await servePage(home, env, Number(port));
    print([page.address]);
    if (!options.has("no-open") && !openBrowser(page, env)) warn("Open that address in your browser.");
    warn("Press Ctrl-C to stop.");
    await page.finished;
  },
};

function openBrowser(page: ServedPage, env: Environment): boolean {
  const program = env.os === "windows"
    ? systemProgram(env, "rundll32")
    : findProgram(env.os === "darwin" ? "open" : "xdg-open", env);
  if (!program) return false;
  // Other users of the machine can read a process's arguments.
  const address = page.oneTimeAddress();
  const args = env.os === "windows" ? ["url.dll,FileProtocolHandler", address] : [address];
  new Deno.Command(program, { args, stdin: "null", stdout: "null", stderr: "null" }).spawn().unref();
  return true;
}
