// The page's server: loopback only, behind a token, and for as long as the command runs.
import { messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { NoSession } from "../session/find.ts";
import type { Environment } from "../system/paths.ts";
import { ACTIONS, VIEWS } from "./api/mod.ts";
import type { Endpoint, Server } from "./endpoint.ts";
import { Undoing } from "./undo.ts";

const HOSTNAME = "127.0.0.1";

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
};

const TYPES: Record<string, string> = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  svg: "image/svg+xml",
};

/** Long enough for a browser to start. If none does, the address must not stay good for whoever saw it. */
const ONE_TIME_MINUTES = 2;

const USED = "This address works once, and has been used. Open the address that `holdfast ui` printed.\n" +
  "If it wasn't you who used it, someone else on this machine may have the page: " +
  "press Ctrl-C there, and run `holdfast ui --no-open`.";
const LAPSED = `This address was good for ${ONE_TIME_MINUTES} minutes. Open the address that \`holdfast ui\` printed.`;

/** The state of a one-time address. */
interface Ticket {
  used: boolean;
  lapses: number;
}

/** A page that is being served. */
export interface ServedPage {
  /** Works for as long as the server runs. It is a secret, so it must never be among a process's arguments. */
  address: string;
  /** Makes an address that leads to `address` once, and only if it is opened soon. */
  oneTimeAddress(): string;
  finished: Promise<void>;
}

/** Starts serving the page. Port 0 is any free one. */
export async function servePage(home: string, env: Environment, port: number): Promise<ServedPage> {
  // scripts/bundle.ts makes this file of lib/ui/page.
  const files: Map<string, string> = new Map(
    Object.entries((await import(new URL("page.js", import.meta.url).href)).default),
  );
  const token = newToken();
  const tickets = new Map<string, Ticket>();
  const shared: Server = { home, env, undoing: new Undoing(), inTurn: queue() };

  const answer = async (request: Request): Promise<Response> => {
    const { pathname, searchParams } = new URL(request.url);
    const host = request.headers.get("host");
    const local = [HOSTNAME, "localhost"].some((name) => host === `${name}:${server.addr.port}`);
    const ours = local && [null, `http://${host}`].includes(request.headers.get("origin"));
    const ticket = tickets.get(pathname);
    if (ours && ticket && request.method === "GET") return redeem(ticket, `/${token}/`, Date.now());
    const [, given, name] = /^\/([^/]*)\/(.*)$/.exec(pathname) ?? [];
    if (!ours || given !== token) return respond(403, "Open the address that `holdfast ui` printed.", "text/plain");
    const file = name || "index.html";
    if (request.method === "GET" && files.has(file)) return respond(200, files.get(file)!, TYPES[file.split(".")[1]!]);
    const table = { GET: VIEWS, POST: ACTIONS }[request.method] ?? {};
    const endpoint = new Map<string, Endpoint>(Object.entries(table)).get(file.replace(/^api\//, ""));
    if (!endpoint) return respond(404, JSON.stringify({ error: `there is no ${request.method} ${file}` }));
    try {
      if (Number(request.headers.get("content-length")) > LIMITS.payloadBytes) {
        throw new Error("the request is too large");
      }
      const input = endpoint.input.safeParse(
        request.method === "GET" ? JSON.parse(searchParams.get("input") ?? "{}") : await request.json(),
      );
      if (!input.success) {
        throw new Error(input.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
      }
      return respond(200, JSON.stringify(await endpoint.run(shared, input.data as object)));
    } catch (error) {
      return respond(error instanceof NoSession ? 410 : 400, JSON.stringify({ error: messageOf(error) }));
    }
  };
  const server = listen(port, answer);
  const origin = `http://${HOSTNAME}:${server.addr.port}`;
  return {
    address: `${origin}/${token}/`,
    oneTimeAddress() {
      const path = `/once/${newToken()}`;
      tickets.set(path, { used: false, lapses: Date.now() + ONE_TIME_MINUTES * 60_000 });
      return origin + path;
    },
    finished: server.finished,
  };
}

/** Requests take turns, because opening the database's file again would cost another request its lock on that file. */
function queue(): Server["inTurn"] {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const mine = last.then(work);
    last = mine.catch(() => {});
    return mine;
  };
}

function newToken(): string {
  return crypto.randomUUID().replaceAll("-", "");
}

/** The token goes in a redirect and not in a cookie, which the browser would send to every port of 127.0.0.1. */
function redeem(ticket: Ticket, location: string, now: number): Response {
  if (ticket.used) return respond(403, USED, "text/plain");
  if (now > ticket.lapses) return respond(403, LAPSED, "text/plain");
  ticket.used = true;
  return new Response(null, { status: 303, headers: { ...HEADERS, location } });
}

function listen(port: number, answer: (request: Request) => Promise<Response>): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: HOSTNAME, port, onListen() {}, onError: () => respond(400, "{}") }, answer);
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) {
      throw new Error(`cannot listen on port ${port}: ${messageOf(error)}`);
    }
    throw new Error(`port ${port} is in use; give another with --port, or none for any free one`);
  }
}

function respond(status: number, body: string, type = "application/json"): Response {
  return new Response(body, { status, headers: { ...HEADERS, "content-type": `${type}; charset=utf-8` } });
}
