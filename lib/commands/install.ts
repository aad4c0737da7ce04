import { checkLines } from "./doctor.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { checkData } from "../installer/doctor/data.ts";
import { checkHosts } from "../installer/doctor/hooks.ts";
import { messageOf } from "../errors.ts";
import { isPresent } from "../hosts/find.ts";
import { HOSTS } from "../hosts/mod.ts";
import { pathAdvice, placeExecutable, stablePath } from "../installer/executable.ts";
import { applyInstall, lockInstaller, planInstall } from "../installer/install.ts";
import { count } from "../text/strings.ts";
import { VERSION } from "../version.ts";

/** `holdfast --install` */
export const install: Command = {
  usage: "",
  summary: "Install or upgrade, and register the hooks",
  details:
    "It copies this file to a stable path, adds hooks and a /holdfast command to every host found (else of Claude Code), " +
    "and checks that they work. Running it again is safe.",
  options: {
    "host": hostOption("Only this host"),
    "mcp": { about: "Also register the MCP server" },
    "dry-run": { about: "Say what would change, and change nothing" },
  },
  async run(call) {
    const { options, env, home, report } = call;
    const dryRun = options.has("dry-run");
    const executable = stablePath(env);
    const present = HOSTS.filter((host) => isPresent(host, env));
    const errors: string[] = [];
    const done = [];
    using _lock = dryRun ? undefined : lockInstaller(home);
    // One host's broken settings don't keep the others from being served.
    for (const host of chosenHosts(call, present.length > 0 ? present : [HOSTS[0]])) {
      try {
        const { edits, events } = await planInstall(host, env, home, options.has("mcp"));
        if (!dryRun && done.length === 0) placeExecutable(env);
        if (!dryRun) applyInstall(edits, home);
        done.push({ host, events, changed: edits.filter(({ old, text }) => old !== text).map(({ file }) => file) });
      } catch (error) {
        errors.push(messageOf(error));
        warn(`holdfast: not installed for ${host.title}: ${messageOf(error)}`);
      }
    }
    const hosts = done.map(({ host, ...rest }) => ({ host: host.name, ...rest }));
    if (done.length === 0) {
      report({ executable, hosts, errors, checks: [] });
      return 1;
    }

    const checks = dryRun
      ? []
      : [...await checkHosts(done.map(({ host }) => host), env), ...await checkData(home, env)];
    const { config } = await loadConfig(home);
    const spending = config["model.enabled"]
      ? `Model calls are on: a model reads your messages for rules, through your agent's own CLI and login, within ` +
        `${count(config["model.dailyTokens"], "token")} and ${count(config["model.dailyCalls"], "call")} a day. ` +
        `To turn them off:\n  holdfast config set model.enabled false`
      : "Model calls are off.";
    const unregistered = done.flatMap(({ host, events }) =>
      ("events" in host.setup ? host.setup.events : []).filter(({ event }) => !events.includes(event))
        .map(({ event, since }) =>
          `${event} is left out: it needs ${host.title} ${since}, and none was found. The rest works without it.`
        )
    );
    const notes = [...unregistered, spending, pathAdvice(env) ?? []].flat();
    report(
      { executable, hosts, errors, checks },
      `${dryRun ? "Would install" : "Installed"} holdfast ${VERSION} at ${executable}`,
      ...done.map(({ host, events, changed }) =>
        `${host.title}: ${"plugin" in host.setup ? "a plugin" : count(events.length, "hook")}${
          options.has("mcp") ? " and the MCP server" : ""
        }, ` +
        (changed.length > 0 ? `${dryRun ? "would be " : ""}written to ${changed.join(", ")}` : "already registered")
      ),
      ...notes.flatMap((note) => ["", ...table([[note]])]),
      ...(dryRun ? [] : ["", ...checkLines(checks)]),
    );
    return errors.length > 0 || checks.some(({ status }) => status === "failed") ? 1 : 0;
  },
};
