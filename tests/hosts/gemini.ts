// Drives the real Gemini CLI, one headless run for each prompt, against a scripted mock of its API.
import assert from "node:assert/strict";
import { distilled } from "../support/lessons.ts";
import { events, provide, serve } from "./rig.ts";

const SETTINGS = `{
  // Gemini CLI allows comments here.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }
}
`;

export class Gemini {
  /** `{kind: turn | summary | distil | side, compactions, text, body}` for each request. */
  requests = [];
  /** Replies: `{shell, full}`, and then text. */
  queue = [];
  compactions = 0;
  answer = distilled();
  rewrite = (json) => json;

  constructor(box) {
    this.box = box;
    this.program = provide(box, "gemini", "@google/gemini-cli/bundle/gemini.js");
    this.settings = box.write(`${box.home}/.gemini/settings.json`, SETTINGS);
    Object.assign(box.env, {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: serve((url, body) => this.#respond(url, body)),
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    });
  }

  /** Sends a prompt in a new session, and returns the text of the last request of its turn. */
  async say(prompt, replies = [], ...args) {
    this.queue = [...replies];
    const { code, err } = await this.box.exec(this.program, [
      "-m",
      "gemini-2.5-pro",
      "--approval-mode",
      "yolo",
      ...args,
      "-p",
      prompt,
    ]);
    assert.equal(code, 0, err);
    return this.requests.findLast(({ kind }) => kind === "turn")?.text;
  }

  resume(prompt, replies) {
    return this.say(prompt, replies, "--resume", "latest");
  }

  #respond(url, body) {
    if (url.includes(":countTokens")) return Response.json({ totalTokens: 100 });
    const texts = body.contents.map(({ parts }) => parts.map((part) => part.text ?? JSON.stringify(part)).join("\n"));
    const text = texts.join("\n"), streams = url.includes(":streamGenerateContent");
    const isSummary = texts.at(-1).includes("<state_snapshot>");
    const kind = streams
      ? (text.includes("Reply with JSON alone") ? "distil" : "turn")
      : isSummary
      ? "summary"
      : "side";
    this.requests.push({ kind, compactions: this.compactions, text, body, url });
    const answer = (part, tokens) => ({
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP", index: 0 }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 5, totalTokenCount: tokens + 5 },
    });
    // A compaction is two calls, and the second checks the first.
    if (kind === "summary" && texts.at(-1).startsWith("Critically evaluate")) this.compactions++;
    if (!streams) {
      return Response.json(answer({ text: isSummary ? "<state_snapshot>SUMMARY</state_snapshot>" : "{}" }, 100));
    }
    const step = kind === "distil"
      ? { text: this.rewrite(JSON.stringify(this.answer)) }
      : this.queue.shift() ?? { text: "Done." };
    const part = step.shell
      ? { functionCall: { name: "run_shell_command", args: { command: step.shell } } }
      : { text: step.text };
    return events([answer(part, step.full ? 600_000 : 2_000)]);
  }
}
