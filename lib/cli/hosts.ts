import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import type { Call, Option } from "./command.ts";

/** The `--host` option. */
export function hostOption(about: string): Option {
  return { about, choices: HOSTS.map(({ name }) => name) };
}

/** The host that `--host` names, else the fallback. */
export function chosenHosts({ options }: Call, fallback: Host[] = HOSTS): Host[] {
  return options.has("host") ? HOSTS.filter(({ name }) => name === options.get("host")) : fallback;
}
