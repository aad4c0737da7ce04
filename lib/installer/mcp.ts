import { parse } from "smol-toml";
import { messageOf } from "../errors.ts";
import type { Setup } from "../hosts/host.ts";
import { type Before, type Edit, editJson } from "../system/settings_file.ts";
import { object, string } from "../text/json.ts";
import { parseDocument, removeValue, setValue } from "../text/jsonc.ts";

const USUAL = { key: "mcpServers", entry: (command: string) => ({ command, args: ["mcp"] }) };

/** Our table as we write it. Hosts that keep servers in TOML give them only the variables that are named. */
const TOML_TABLE =
  /(?:^|\r?\n)\[mcp_servers\.holdfast\]\r?\ncommand = .*\r?\nargs = \["mcp"\]\r?\nenv_vars = .*(?:\r?\n)?/;

/** The edit that registers the MCP server, or with no executable takes it out. A server that the user wrote stays. */
export function editMcp(
  { file, old, known }: { file: string; old: string | undefined; known: Before | undefined },
  { mcpShape: { key, entry } = USUAL }: Setup,
  executable?: string,
): Edit {
  if (file.endsWith(".toml")) return editToml(file, old, known, executable);
  const path = [key, "holdfast"];
  return editJson(file, old, known, (json, empties) => {
    const current = object(parseDocument(json).value[key]).holdfast;
    if (current === undefined) return executable ? setValue(json, path, entry(executable), empties) : json;
    const { command, args = [] } = object(current);
    const [program, ...words] = [command, args].flat();
    if (!/\/holdfast(\.exe)?$/.test(string(program)) || String(words) !== "mcp" || program === executable) return json;
    return executable
      ? setValue(json, [...path, "command"], entry(executable).command, empties)
      : removeValue(json, path, empties);
  });
}

function editToml(file: string, old: string | undefined, known: Before | undefined, executable?: string): Edit {
  const before: Before = old === undefined ? { empties: {}, blank: null } : known ?? { empties: {} };
  const read = (text: string) => {
    try {
      return parse(text.replace(/^\ufeff/, ""));
    } catch (error) {
      const { line, column } = error as { line?: number; column?: number };
      throw new Error(`${file}: line ${line}, column ${column}: ${messageOf(error).split("\n")[0]}`);
    }
  };
  const current = object(object(read(old ?? "").mcp_servers).holdfast);
  const unchanged = { file, old, text: old, before };
  const ours = TOML_TABLE.test(old ?? "") && Object.keys(current).length === 3;
  if (current.command === executable || (current.command !== undefined && !ours)) return unchanged;

  // If the user's tables follow ours, one line break stays between them and what went before.
  const rest = (old ?? "").replace(
    TOML_TABLE,
    (table, at: number, all: string) => at + table.length < all.length && at > 0 && all[at - 1] !== "\n" ? "\n" : "",
  );
  const table = ["", "[mcp_servers.holdfast]", `command = ${JSON.stringify(executable)}`, 'args = ["mcp"]'];
  const lines = [...table, 'env_vars = ["HOLDFAST_HOME", "XDG_DATA_HOME"]', ""];
  const text = executable ? rest + lines.join(rest.includes("\r\n") ? "\r\n" : "\n") : rest;
  read(text);
  return { file, old, text: text === "" && before.blank === null ? undefined : text, before };
}
