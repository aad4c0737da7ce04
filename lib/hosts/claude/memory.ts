import { realPath, stat } from "../../system/files.ts";
import { parent } from "../../system/paths.ts";
import { atLeast } from "../../text/strings.ts";
import type { Loading, MemoryFiles } from "../host.ts";
import { versionIn } from "./route.ts";

/** The subagents that start with no instruction file. */
const BARE_AGENTS = ["Explore", "Plan"];
/** The oldest version that was seen to load AGENTS.md. */
const AGENTS_SINCE = "2.1.358";

/** The instruction files that Claude Code loads. */
export const memoryFiles: MemoryFiles = {
  atStart,
  includes: true,
  onDemand: /\/\.claude\/rules\/.+\.md$|\/CLAUDE\.md$/,
};

/** It looks in every folder from where it starts upward, and takes AGENTS.md only if none of them has a CLAUDE.md. */
function atStart({ profile, root, folder, agentType, env }: Loading): string[] {
  if (BARE_AGENTS.includes(agentType)) return [];
  const folders = [folder];
  while (parent(folders.at(-1)!) !== folders.at(-1)) folders.push(parent(folders.at(-1)!));
  const named = (...names: string[]) => folders.flatMap((one) => names.map((name) => `${one}/${name}`));
  const usersOwn = realPath(`${profile}/CLAUDE.md`);
  const own = named("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
    .filter((file) => stat(file) && (file === `${root}/CLAUDE.md` || realPath(file) !== usersOwn));
  const isOld = env?.get("CLAUDE_CODE_ENTRYPOINT") && !atLeast(versionIn(env), AGENTS_SINCE);
  const shared = own.length > 0 || isOld ? [] : named("AGENTS.md", ".claude/AGENTS.md");
  return [`${profile}/CLAUDE.md`, `${profile}/rules`, `${root}/.claude/rules`, ...own, ...shared];
}
