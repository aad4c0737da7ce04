import { parse as parseToml } from "smol-toml";
import { messageOf } from "../errors.ts";
import type { Host } from "../hosts/host.ts";
import { type Connection, NoRoute } from "../hosts/model_command.ts";
import { LIMITS } from "../limits.ts";
import { stat } from "../system/files.ts";
import type { Environment } from "../system/paths.ts";
import { jsonOf, readSettings } from "../system/settings_file.ts";
import { hash } from "../text/hash.ts";
import { type Json, object, tryParse } from "../text/json.ts";
import { parseDocument } from "../text/jsonc.ts";
import type { Route } from "./route.ts";

/** A provider and account that a call can reach from here. Sessions that went to the same have the same `id`. */
export interface Destination {
  id: string;
  host: Host;
  call: Connection["call"];
}

/** Where a session went, if a call from this environment would go there too. Throws `NoRoute` otherwise. */
export function connect(host: Host, env: Environment, route: Route, transcript: string): Destination {
  if ("unknown" in route) throw new NoRoute(route.unknown);
  const { launch, seal } = route;
  if (!host.model || hash(JSON.stringify(host.model.identity(env, launch))) !== seal) {
    throw new NoRoute("it ran with another endpoint, key or login than is set here");
  }
  const { choice, call } = host.model.connect({ env, launch, settings, rows: (...marks) => rowsOf(transcript, marks) });
  return { id: hash(`${host.name} ${seal} ${choice}`), host, call };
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

function rowsOf(transcript: string, marks: string[]): Json[] {
  if (!stat(transcript)?.isFile) return [];
  using file = Deno.openSync(transcript);
  const rows: Json[] = [];
  const buffer = new Uint8Array(2 ** 20);
  const decoder = new TextDecoder();
  let rest = "";
  for (let size; (size = file.readSync(buffer));) {
    const lines = (rest + decoder.decode(buffer.subarray(0, size), { stream: true })).split("\n");
    rest = lines.pop()!.slice(0, LIMITS.transcriptRowBytes);
    for (const line of lines) if (marks.some((mark) => line.includes(mark))) rows.push(object(tryParse(line)));
  }
  return rows;
}
