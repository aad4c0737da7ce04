import type { Session } from "../../session/session.ts";
import { PROGRESS, type Route, ROUTES } from "../../store/tables.ts";
import { parse as parseToml } from "smol-toml";
import { messageOf } from "../../errors.ts";
import type { Host } from "../../hosts/host.ts";
import { type Connection, NoRoute, orNoRoute } from "../../hosts/model_command.ts";
import { readLines, transcriptSize } from "../../session/transcript.ts";
import type { Environment } from "../../system/paths.ts";
import { jsonOf, readSettings } from "../../system/settings_file.ts";
import { hash } from "../../text/hash.ts";
import { type Json, object, tryParse } from "../../text/json.ts";
import { parseDocument } from "../../text/jsonc.ts";
import { routeOf } from "./route.ts";

/** A provider and account that a call can reach from here. Sessions that went to the same have the same `id`. */
export interface Destination extends Omit<Connection, "choice"> {
  id: string;
}

/** This reason holds only for this process. A worker that the session's own hook starts may still reach its provider. */
export const ELSEWHERE = "it ran with another endpoint, key or login than is set here";

/** What the user has asked for by a command. `to`: the destination that they named for sessions that no hook saw. */
export interface ByHand {
  to: string;
}

/** A session that no hook saw, and whose transcript doesn't show that it went where a call would go. */
export class Unshown extends NoRoute {
  constructor(message: string, readonly today: string) {
    super(message);
  }
}

/**
 * Where a session went, if a call from this environment would go there too. Throws `NoRoute` otherwise. One that no
 * hook saw is sent only by hand: where its transcript shows that it went, or where the user says.
 */
export function destinationOf(host: Host, env: Environment, session: Session, byHand?: ByHand): Destination {
  const { route } = session.row(ROUTES), { transcript } = session.row(PROGRESS), { root } = session.about;
  if (route) return connect(host, env, route, transcript);
  if (!byHand) throw new NoRoute("no hook noted its provider; `holdfast learn` goes by its transcript");
  const own = orNoRoute(() => connect(host, env, routeOf(host, env, root, () => undefined), transcript));
  if (!(own instanceof NoRoute) && (!own.doubt || own.name === byHand.to)) return own;
  const today = destinationIn(host, env, root);
  if (today.name === byHand.to) return today;
  throw new Unshown(own instanceof NoRoute ? own.message : own.doubt, today.name);
}

/** Where a session that began in a folder now would go. Throws `NoRoute` if that can't be known. */
export function destinationIn(host: Host, env: Environment, folder: string): Destination {
  return connect(host, env, routeOf(host, env, folder, () => []), "");
}

/** Where a route leads, if a call from this environment would go there too. Throws `NoRoute` otherwise. */
function connect(host: Host, env: Environment, route: Route, transcript: string): Destination {
  if ("unknown" in route) throw new NoRoute(route.unknown);
  const { launch, seal } = route;
  if (!host.model || hash(JSON.stringify(host.model.identity(env, launch))) !== seal) {
    throw new NoRoute(ELSEWHERE);
  }
  const { choice, ...connection } = host.model.connect({
    env,
    launch,
    settings,
    hasTranscript: transcript !== "",
    rows: (...marks) => rowsOf(host, transcript, marks),
  });
  return { id: hash(`${host.name} ${seal} ${choice}`), ...connection };
}

function settings(file: string): Json {
  try {
    const text = readSettings(file);
    return file.endsWith(".toml") ? parseToml(text?.replace(/^\ufeff/, "") ?? "") : parseDocument(jsonOf(text)).value;
  } catch (error) {
    // The first line only: the rest quotes the file, and so perhaps a key.
    throw new NoRoute(`${file} can't be read: ${messageOf(error).split("\n")[0]}`);
  }
}

function rowsOf(host: Host, transcript: string, marks: string[]): Json[] {
  if (!transcriptSize(host, transcript)) return [];
  const lines = Iterator.from(readLines(host, transcript, 0)).filter(({ text }) =>
    marks.some((mark) => text.includes(mark))
  );
  return Array.from(lines, ({ text }) => object(tryParse(text)));
}
