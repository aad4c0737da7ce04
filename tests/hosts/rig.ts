// What the host drivers share.
import { onPath, ROOT } from "../support/sandbox.ts";

export const MODULES = `${ROOT}/.cache/hosts/node_modules`;

/** A mock model API on loopback. The handler gets each POST's URL and JSON body. */
export function serve(handler) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    // 426 makes Codex fall back from WebSocket to HTTP at once.
    if (request.headers.has("upgrade")) return new Response(null, { status: 426 });
    if (request.url.endsWith("/v1/models")) return Response.json({ data: [{ id: "mock" }] });
    const body = await request.json().catch(() => undefined);
    return (body && await handler(request.url, body, request.headers)) || Response.json({}, { status: 404 });
  });
  server.unref();
  return `http://127.0.0.1:${server.addr.port}`;
}

/** A stream of server-sent events. */
export function events(list) {
  const text = list.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** Puts a host's CLI on the sandbox's PATH. Node runs it by its full path, and so stays off that PATH. */
export function provide(box, name, file) {
  return box.script(name, `exec ${file.endsWith(".js") ? `'${onPath("node")}' ` : ""}'${MODULES}/${file}' "$@"`);
}

/** A running program that speaks JSON lines. `inbox` holds all that it has said, and `listen` gets each as it comes. */
export function converse(box, program, args, listen = () => {}) {
  const child = box.spawn(program, args), writer = child.stdin.getWriter();
  const peer = {
    inbox: [],
    ended: undefined,
    send: (message) => writer.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)),
    async close() {
      await writer.close().catch(() => {});
      await done;
    },
  };
  const stderr = new Response(child.stderr).text();
  const done = (async () => {
    let rest = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines.filter((line) => line.startsWith("{"))) {
        peer.inbox.push(JSON.parse(line));
        listen(peer.inbox.at(-1));
      }
    }
    peer.ended = `exit ${(await child.status).code}: ${await stderr}`;
  })();
  return peer;
}

/** The first request of a loop after each of its compactions, the one at its start included. */
export function firstRequests(requests, loop = "main") {
  const turns = requests.filter((request) => request.kind === "turn" && request.loop === loop);
  return turns.filter((request, i) => request.compactions !== turns[i - 1]?.compactions).map(({ text }) => text);
}
