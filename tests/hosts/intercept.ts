// Lets a test see each of a real host's hook calls as an event, and answer it in holdfast's place.
import { hostNamed } from "../../lib/hosts/mod.ts";
import { EXECUTABLE, test } from "../support/sandbox.ts";
import { Claude, OLD } from "./claude.ts";
import { Codex } from "./codex.ts";
import { Copilot } from "./copilot.ts";
import { Gemini } from "./gemini.ts";
import { OpenCode } from "./opencode.ts";
import { serve } from "./rig.ts";

const DRIVERS = [
  ["Claude Code", "claude", Claude],
  ["Claude Code 2.0.72", "claude", Claude, OLD],
  ["Codex", "codex", Codex],
  ["Gemini CLI", "gemini", Gemini],
  ["OpenCode", "opencode", OpenCode],
  ["Copilot CLI", "copilot", Copilot],
];

/**
 * Installs holdfast behind `decide`, which gets each event sooner than a real hook would, and may return an answer.
 * holdfast gets every call too, and keeps its record.
 */
export async function intercept(box, name, decide) {
  const host = hostNamed(name);
  const url = serve((_, payload, headers) => {
    const all = { ...box.env, AI_AGENT: headers.get("agent") ?? "" };
    const event = host.parse(payload, payload.hook_event_name, { os: Deno.build.os, get: (key) => all[key] });
    const answer = event && decide(event);
    return new Response(answer ? host.reply(event, { context: "", notice: "", ...answer }, payload) : "");
  });
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  Deno.removeSync(box.installed);
  const script = `#!/bin/sh
payload=$(cat)
ours=$(printf %s "$payload" | curl -s -H "agent: $AI_AGENT" --data-binary @- ${url})
real=$(printf %s "$payload" | '${EXECUTABLE}' "$@")
printf '%s\\n' "\${ours:-$real}"
`;
  box.write(box.installed, script, 0o755);
}

/** Declares a test for each host. Its body gets the driver, the sandbox, and the host's name and title. */
export function inEachHost(what, body) {
  for (const [title, name, Driver, version] of DRIVERS) {
    test(`${title}: ${what}`, async (box) => {
      const host = new Driver(box, version);
      try {
        await body(host, box, { name, title });
      } finally {
        await host.stop();
      }
    });
  }
}
