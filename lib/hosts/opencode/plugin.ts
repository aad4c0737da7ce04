import { OWN_MARK } from "../chat_command.ts";
import { PROVIDER } from "./route.ts";

/** The file that OpenCode loads. It decides nothing: it turns OpenCode's calls into payloads, and applies the replies. */
export function plugin(executable: string): string {
  return String
    .raw`// ${OWN_MARK}, which will overwrite it. Without the executable it does nothing.
import { execFile } from "node:child_process";

const EXECUTABLE = ${JSON.stringify(executable)};
const isSingleRun = process.argv[2] === "run";

export const Holdfast = async ({ client, directory }) => {
  const sessions = new Map(), created = new Set(), answered = new Set(), pending = new Set();
  let config = {};

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      sessions.set(id, { main: parent ? (await sessionOf(parent)).main : id });
    }
    return sessions.get(id);
  }

  async function hook(name, id, fields) {
    const { main, provider } = await sessionOf(id);
    const env = { ...process.env, ${PROVIDER}: JSON.stringify(provider ?? {}) };
    const reply = JSON.parse(await new Promise((resolve) => {
      const options = { env, timeout: 5000, windowsHide: true };
      const { stdin } = execFile(EXECUTABLE, ["hook", "--host", "opencode"], options, (_, out) => resolve(out || "{}"));
      const where = { session_id: main, agent_id: id === main ? "" : id, cwd: directory };
      stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: name, ...where, ...fields }));
    }));
    if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "info" } }).catch(() => {});
    return reply;
  }
  const ask = (...args) => hook(...args).catch(() => ({}));

  // A session is also idle after an interruption, an error or a summary, and then it must stay so.
  // A single run exits as soon as its session is idle.
  async function endTurn(id) {
    const can_go_on = answered.delete(id) && !isSingleRun;
    const { sendBack: text } = await ask("idle", id, { can_go_on });
    if (!text || !can_go_on) return;
    const parts = [{ type: "text", synthetic: true, text, metadata: { sentBack: true } }];
    await client.session.promptAsync({ path: { id }, body: { ...(await sessionOf(id)).turn, parts } });
  }

  return {
    "config": async (settings) => config = settings,
    // A command's template is not the user's words, and its arguments are.
    async "command.execute.before"({ command, arguments: words }, { parts }) {
      for (const part of parts) part.metadata = { ...part.metadata, command, words };
    },
    async "chat.message"({ sessionID: id }, { message, parts }) {
      if (parts[0]?.metadata?.sentBack) return;
      const session = await sessionOf(id), { providerID, modelID } = message.model;
      session.turn = { agent: message.agent, model: { providerID, modelID }, variant: message.variant ?? message.model.variant };
      // ${"`opencode run`"} puts quotes around its argument.
      if (isSingleRun) for (const part of parts) part.metadata = { ...part.metadata, quoted: true };
      session.provider = { id: providerID, model: modelID, small: config.small_model, settings: config.provider?.[providerID] };
      if (!session.started) await ask("start", id, { source: created.has(id) ? "startup" : "resume" });
      session.started = true;
      const { context: text } = await ask("prompt", id, { parts });
      const place = { id: parts.at(-1)?.id + "h", sessionID: id, messageID: message.id };
      if (text) parts.push({ ...place, type: "text", synthetic: true, text });
    },
    async "chat.params"({ sessionID, provider }) {
      const session = await sessionOf(sessionID);
      if (session.provider && provider.options?.fetch && config.plugin?.length > 1) session.provider.viaPlugin = true;
    },
    async "experimental.session.compacting"({ sessionID }, output) {
      const { context: text } = await ask("compacting", sessionID);
      if (text) output.context.push(text);
      (await sessionOf(sessionID)).summarising = true;
    },
    async "experimental.chat.messages.transform"(_, { messages }) {
      const [first] = messages, id = first?.info.sessionID, session = id && await sessionOf(id);
      if (!session || session.summarising) return void (session && (session.summarising = false));
      const compaction = messages.findLast(({ info }) => info.summary === true && info.finish)?.info.id;
      const texts = messages.flatMap(({ info, parts }) => info.role === "user" ? parts.map(({ text }) => text) : []);
      const { context: text } = await ask("request", id, { compaction, texts });
      if (text) messages[0] = { ...first, parts: [...first.parts, { type: "text", synthetic: true, text }] };
    },
    async "tool.execute.before"({ sessionID, tool }, { args }) {
      const { denial } = await ask("tool", sessionID, { tool_name: tool, tool_input: args });
      if (denial) throw new Error(denial);
    },
    async event({ event: { type, properties } }) {
      if (type === "session.created") created.add(properties.sessionID);
      const { role, sessionID, finish, error, summary } = properties?.info ?? {};
      if (role === "assistant") answered[finish && !error && !summary ? "add" : "delete"](sessionID);
      if (type !== "session.idle") return;
      const call = endTurn(properties.sessionID).catch(() => {}).then(() => pending.delete(call));
      pending.add(call);
    },
    async dispose() {
      await Promise.all(pending);
      for (const [id, { started, main }] of sessions) if (started && id === main) await ask("end", id);
    },
  };
};
`;
}
