// What every host's driver has. A driver adds `start`, `say`, `resume` and `stop`, and `compact` if it can ask for one.
import { distilled } from "../support/lessons.ts";

/**
 * A step is one reply of the mock model: `{text}`, `{shell}`, `{read}`, `{write, content}`, `{edit, old, new}`,
 * `{agent: true}`, or a host's own `{tool, input}`. Some hosts edit only a file that was read.
 * In Claude Code and Gemini CLI, `{together: [steps]}` makes several calls in one reply.
 * With `full` it reports a nearly full context, so that the host compacts before it goes on.
 */
export class Driver {
  /** Features of the suite that are skipped in this host, each with its cell in docs/hosts.md's table. */
  static lacks = {};
  /** `{kind: turn | summary | distil | side, loop: main | sub, compactions, text, body, headers}` for each request. */
  requests = [];
  /** The reasons that the user was shown when a hook had the host ask. */
  questions = [];
  queue = { main: [], sub: [] };
  compactions = { main: 0, sub: 0 };
  /** The answer to holdfast's own model calls. */
  answer = distilled();
  /** Steps that bring about one compaction in the middle of a turn. */
  overflow = [{ shell: "echo one", full: true }];
  /** Steps that have a subagent do SUBTASK. */
  delegate = [{ agent: true }];
  /** What the user types to call our command. */
  command = "/holdfast";

  constructor(box) {
    this.box = box;
  }

  /** From now on, sessions have the permissions of a fresh install. Until then they have all. */
  restrict() {
    this.restricted = true;
  }

  /** From now on, sessions run in a mode that asks, and the user gives a hook's questions this answer. Claude Code only. */
  asking(approve) {
    this.approves = approve;
  }

  /** The option that names the mock, which is a gateway, as the place for past sessions. */
  named() {
    return ["--to", new URL(this.url).host];
  }

  /** The requests of one kind. */
  sent(kind) {
    return this.requests.filter((request) => request.kind === kind);
  }

  /** A whole session of one prompt. Returns the text of its last request. */
  async once(prompt, ...args) {
    await this.start(...args);
    const text = await this.say(prompt);
    await this.stop();
    return text;
  }

  /** Notes a request, and returns the step that answers it. The summariser drops everything. */
  next(request) {
    const { kind, text, loop = /SUBTASK|SUMMARY_sub/.test(text) ? "sub" : "main" } = request;
    this.requests.push({ loop, compactions: this.compactions[loop], ...request });
    if (kind === "summary") return { text: `SUMMARY_${loop}_${++this.compactions[loop]}` };
    if (kind === "distil") return { text: JSON.stringify(this.answer) };
    const step = (kind === "turn" && this.queue[loop].shift()) || { text: "Done." };
    const whole = (step) => step.text || step.tool ? step : { ...step, ...this.toolFor({ content: "x", ...step }) };
    return step.together ? { together: step.together.map(whole) } : whole(step);
  }
}
