import { UsageError } from "../errors.ts";
import { claude } from "./claude/mod.ts";
import { codex } from "./codex/mod.ts";
import { copilot } from "./copilot/mod.ts";
import { gemini } from "./gemini/mod.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode/mod.ts";

/** Every supported host. The first is the default. */
export const HOSTS: [Host, ...Host[]] = [claude, codex, gemini, opencode, copilot];

/** The host that `--host` names. */
export function hostNamed(name: string): Host {
  const host = HOSTS.find((host) => host.name === name);
  if (!host) throw new UsageError(`unknown host "${name}"; the hosts are ${HOSTS.map(({ name }) => name).join(", ")}`);
  return host;
}
