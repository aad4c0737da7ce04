import { LIMITS } from "../../limits.ts";
import { readHead, stat } from "../../system/files.ts";
import type { MemoryFiles } from "../host.ts";

const DEFAULT_BYTES = 32_768;

/** The instruction files that Codex loads. An override hides AGENTS.md even if it is empty. */
export const memoryFiles: MemoryFiles = {
  atStart: ({ profile, root }) =>
    [profile, root].map((folder) => `${folder}/AGENTS${stat(`${folder}/AGENTS.override.md`) ? ".override" : ""}.md`),
  maxBytes({ profile, root }) {
    const [users = DEFAULT_BYTES, projects = Infinity] = [profile, `${root}/.codex`].map(limitIn);
    // Whether Codex trusts the project's settings can't be seen from here, so the lower limit counts.
    return Math.min(users, projects);
  },
};

function limitIn(folder: string): number | undefined {
  const topLevel = readHead(`${folder}/config.toml`, LIMITS.settingsBytes).split(/^\s*\[/m)[0]!;
  const digits = /^\s*project_doc_max_bytes\s*=\s*([\d_]+)/m.exec(topLevel)?.[1];
  return digits === undefined ? undefined : Number(digits.replaceAll("_", ""));
}
