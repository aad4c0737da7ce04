// What a hook would answer, for `holdfast recall`, `holdfast guard test` and the page. Its effects are never applied.
import type { Config } from "../config/settings.ts";
import type { Judgement } from "../guard/judge.ts";
import type { HookEvent, Host, Occurrence, ToolCall } from "../hosts/host.ts";
import { repositoryOf } from "../repository/current.ts";
import { decide, handlerOf } from "../router.ts";
import { HOSTS } from "../hosts/mod.ts";
import { hostOf, unreadOf } from "../rules/read_to_end.ts";
import { placeOf } from "../session/join.ts";
import { Draft } from "../session/session.ts";
import { lastingAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { hostIdOf, recordsOf } from "../store/sessions.ts";
import type { Environment } from "../system/paths.ts";
import { whereOff } from "./enter.ts";
import { type Reply, SILENCE } from "./state.ts";

/** As a trial's session: one that has just started, and so has had its first block and any handoff. */
export const JUST_STARTED = "just started";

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

const START: Happening = { kind: "start", source: "startup" };

/** The block for a prompt, a compaction or else a start, and every learning that was considered for it. */
export async function previewBlock(
  trial: Trial,
  { prompt, compact = false }: { prompt?: string | undefined; compact?: boolean },
): Promise<{ block: Reply["block"]; learnings: Explained[]; isOff: boolean }> {
  const start: Happening = compact ? { kind: "compacted" } : START;
  const { block, isOff } = await replyTo(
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
  return { block, learnings, isOff };
}

/**
 * The guards that would stop a command, a change to a file, or with neither the end of the turn. Nothing is run.
 * `mayBeAsked`: in some of the host's modes, which only a real call tells of, the user would be asked instead. `once`: the
 * same edit goes through if it is made again.
 */
export async function previewGuards(
  trial: Trial,
  { command, path, text }: Partial<Record<"command" | "path" | "text", string | undefined>>,
): Promise<Judgement & { denial: string; mayBeAsked: boolean; once: boolean; isOff: boolean }> {
  const call: ToolCall | undefined = path
    ? { kind: "write", path, ...(text !== undefined && { text }) }
    : command === undefined
    ? undefined
    : { kind: "shell", command };
  const reply = await replyTo(trial, call ? { kind: "tool", call } : { kind: "turnEnd", reply: "" });
  const { judgement = { breaches: [], unchecked: [] }, denial = "", once = false, isOff } = reply;
  const mayBeAsked = call && judgement.breaches.length > 0 && hostOf(new Draft(trial.db, trial.session))?.mayAsk &&
    (await replyTo(trial, { kind: "tool", call, canAsk: true })).question;
  return { ...judgement, denial, mayBeAsked: Boolean(mayBeAsked), once, isOff };
}

async function replyTo({ session, cwd, ...trial }: Trial, happening: Happening): Promise<Reply & { isOff: boolean }> {
  const { db } = trial, draft = new Draft(db, session), place = placeOf(draft, { kind: "tool", cwd });
  const occurrence = { name: "preview", label: "preview", session, agent: "", cwd, startedIn: "", transcript: "" };
  if (whereOff(db, occurrence, place, recordsOf(db, hostIdOf(session)), lastingAbsence(db, session))) {
    return { ...SILENCE, isOff: true };
  }
  const own = trial.host ?? hostOf(draft) ?? HOSTS[0], { host: name, profile } = draft.about;
  const host: Host = {
    ...own,
    // A host that gets its block with each request gets the same one, so only a session's prompt or call can differ.
    blockPerRequest: own.blockPerRequest && session !== "" && ["prompt", "tool"].includes(happening.kind),
    // The session's host may have had another environment than this process.
    ...(name === own.name && { profile: () => profile }),
  };
  const state = { ...trial, host, place, draft, repository: await repositoryOf(db, place), unread: unreadOf(draft) };
  const answer = async (event: HookEvent, now: number) =>
    (await decide({ ...state, now, handle: await handlerOf(event) }, event)).reply;
  if (session === JUST_STARTED) await answer({ ...occurrence, ...START }, Date.now() - 1);
  return { ...await answer({ ...occurrence, ...happening }, Date.now()), isOff: false };
}
