// What a hook would answer, for `holdfast recall`, `holdfast guard test` and the page. Its effects are never applied.
import type { Config } from "../config/settings.ts";
import type { Judgement } from "../guard/judge.ts";
import type { HookEvent, Host, Occurrence, ToolCall } from "../hosts/host.ts";
import { repositoryOf } from "../repository/current.ts";
import { decide, handlerOf } from "../router.ts";
import { HOSTS } from "../hosts/mod.ts";
import { hostOf, unreadOf } from "../rules/read_to_end.ts";
import { placeOf } from "../session/join.ts";
import { Session } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import type { Environment } from "../system/paths.ts";
import { type Reply, SILENCE } from "./state.ts";

/** Where an event is tried: in a session, or with no id in a new one, and in a folder if not in the session's own. */
export interface Trial {
  db: Database;
  config: Config;
  /** By default, the session's own. */
  host?: Host;
  env: Environment;
  session: string;
  cwd: string;
}

/** A candidate, and the reason that it is in or out. */
export interface Explained {
  id: string;
  text: string;
  when: string;
  chosen: boolean;
  why: string;
}

type Happening = HookEvent extends infer One ? One extends HookEvent ? Omit<One, keyof Occurrence> : never : never;

/** The block for a prompt, a compaction or else a start, and every learning that was considered for it. */
export async function previewBlock(
  trial: Trial,
  { prompt, compact = false }: { prompt?: string | undefined; compact?: boolean },
): Promise<{ block: Reply["block"]; learnings: Explained[] }> {
  const start = compact ? { kind: "compacted" as const } : { kind: "start" as const, source: "startup" };
  const { block } = await replyTo(
    trial,
    prompt === undefined ? start : { kind: "prompt", text: prompt, channel: "prompt" },
  );
  const chosen = new Set(block?.learnings.map(({ card }) => card.id));
  const learnings = (block?.candidates ?? []).map((
    { card: { id, text, when }, why, against = "no room left in the block" },
  ) =>
    chosen.has(id)
      ? { id, text, when, chosen: true, why }
      : { id, text, when, chosen: false, why: `${against}; ${why}` }
  );
  return { block, learnings };
}

/** The guards that would stop a command, a change to a file, or with neither the end of the turn. Nothing is run. */
export async function previewGuards(
  trial: Trial,
  { command, path, text }: Partial<Record<"command" | "path" | "text", string | undefined>>,
): Promise<Judgement> {
  const call: ToolCall | undefined = path
    ? { kind: "write", path, ...(text !== undefined && { text }) }
    : command === undefined
    ? undefined
    : { kind: "shell", command };
  const { judgement } = await replyTo(trial, call ? { kind: "tool", call } : { kind: "turnEnd", reply: "" });
  return judgement ?? { breaches: [], unchecked: [] };
}

async function replyTo({ session, cwd, ...trial }: Trial, happening: Happening): Promise<Reply> {
  const event = {
    name: "preview",
    label: "preview",
    session,
    agent: "",
    cwd,
    startedIn: "",
    transcript: "",
    ...happening,
  };
  const stored = new Session(trial.db, session), place = placeOf(stored, { kind: "tool", cwd });
  if (isOff(trial.db, place.path)) return SILENCE;
  // A host that gets its block with each request gets the same one.
  const host = { ...trial.host ?? hostOf(stored) ?? HOSTS[0], blockPerRequest: false };
  const repository = await repositoryOf(trial.db, place);
  const handle = await handlerOf(event);
  const state = { ...trial, host, place, repository, now: Date.now(), unread: unreadOf(stored), handle };
  return (await decide(state, event)).reply;
}
