// A scripted mock of the chat completions API, for the hosts that speak it.
import { Driver } from "./driver.ts";
import { events, serve } from "./rig.ts";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("\n");

/** A driver extends this with `isSummary(lastText)` and `toolFor(step)`. */
export class ChatHost extends Driver {
  url = `${serve((_, body, headers) => body.messages && this.#respond(body, headers))}/v1`;

  #respond(body, headers) {
    const texts = body.messages.map(({ content }) => textOf(content)), text = texts.join("\n");
    const kind = text.includes("Reply with JSON alone")
      ? "distil"
      : this.isSummary(texts.at(-1))
      ? "summary"
      : body.tools?.length
      ? "turn"
      : "side";
    // A host may go on with the old context while the summary is written, so the request itself says how far it is.
    const compactions = Number([...text.matchAll(/SUMMARY_\w+_(\d+)/g)].at(-1)?.[1] ?? 0);
    const step = this.next({ kind, text, body, headers, compactions }),
      { tool: name, input } = step,
      id = this.requests.length;
    const call = { index: 0, id: `call_${id}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
    const message = { role: "assistant", ...(name ? { tool_calls: [call] } : { content: step.text }) };
    const tokens = step.full ? 199_000 : 1_000, finish_reason = name ? "tool_calls" : "stop";
    const usage = { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 };
    const head = { id: `chat_${id}`, created: 1, model: body.model };
    if (!body.stream) return Response.json({ ...head, choices: [{ index: 0, message, finish_reason }], usage });
    return events([
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ]);
  }
}
