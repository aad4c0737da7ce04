// What the agent and its subagents ran and edited, read from the ends of their transcripts. Nothing is stored.
import type { Deed, HookEvent, Host, Step, ToolCall } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { stat } from "../system/files.ts";
import { type Json, object, string, tryParse } from "../text/json.ts";
import { readBackwards, transcriptSize } from "./transcript.ts";

/** A shell command or the edit of one file, which has ended. An edit that failed changed nothing, and is left out. */
export interface Done {
  /** When it ended. */
  at: number;
  /** One of these two is empty. A relative `file` or `cwd` is from the session's folder. */
  command: string;
  file: string;
  cwd?: string;
  isPowerShell?: boolean;
  failed: boolean;
  /** It came after the user's last prompt. */
  isThisTurn: boolean;
}

/** A moment in one transcript: the end of a call, the start of a turn, or with neither only a time. */
interface Moment {
  at: number;
  deed?: Deed;
  failed?: boolean;
  isPrompt?: boolean;
}

const POLL_MS = 15;
/** How many of a transcript's last rows can show that it has caught up. */
const LAST_ROWS = 200;
/** Some file systems keep a file's time to this precision. */
const FILE_TIME_MS = 2_000;

/**
 * What a session has done, the latest first, given its main transcript. With the `event` that asks, it first waits for
 * the host to write all that came before. That may be the whole file. It throws if it can't be read by `deadline`.
 */
export function* workOf(host: Host, transcript: string, deadline: number, event?: HookEvent): Generator<Done> {
  if (event) awaitRows(host, transcript, deadline, event);
  if (transcriptSize(host, transcript) === undefined) return;
  const streams = [transcript, ...host.work.subagents?.(transcript) ?? []].map((path) =>
    momentsOf(host, path, deadline)
  );
  const heads = streams.map((stream) => stream.next().value);
  let isThisTurn = true;
  try {
    while (true) {
      const i = heads.reduce((best, head, i) => (head?.at ?? -1) > (heads[best]?.at ?? -1) ? i : best, 0);
      if (!heads[i]) return;
      const { at, deed: { command = "", files = [], ...where } = {}, failed = false, isPrompt } = heads[i];
      // A subagent's prompts are its parent's words.
      if (isPrompt && i === 0) isThisTurn = false;
      if (command) yield { at, command, file: "", ...where, failed, isThisTurn };
      for (const file of files) if (file && !failed) yield { at, command: "", file, ...where, failed, isThisTurn };
      heads[i] = streams[i]!.next().value;
    }
  } finally {
    for (const stream of streams) stream.return();
  }
}

/** The call that did something. Of an edit, only the file is known. */
export function callMade({ command, file, isPowerShell = false }: Done): ToolCall {
  return file ? { kind: "write", path: file } : { kind: "shell", command, isPowerShell };
}

/** Waits until the transcript of whoever made a hook call holds all that ended before it. */
function awaitRows(host: Host, transcript: string, deadline: number, event: HookEvent): void {
  const { hasCaughtUp, subagents } = host.work;
  if (!hasCaughtUp) return;
  // A subagent's file may be yet to come, and on old hosts its calls don't say that they are a subagent's.
  const isWritten = (path: string) =>
    hasCaughtUp(stat(path) ? rowsOf(host, path, Infinity).take(LAST_ROWS) : [].values(), event);
  const isRecent = (path: string) => lastChange(path) > Date.now() - LIMITS.hookMs;
  // A quarter of the time is left for reading.
  const patience = (performance.now() + 3 * deadline) / 4;
  for (let isLate = false;; isLate = true) {
    const isReady = isWritten(transcript) || subagents?.(transcript).filter(isRecent).some(isWritten);
    if (isReady && !isLate) return;
    if (!isReady && performance.now() > patience) {
      // A command can be made again once the rows are there, but a turn must not be sent back on a guess.
      if (event.kind === "tool") return;
      throw new Error("the host has not yet written its latest calls down");
    }
    // One more pause after the sign lets the host finish the session's other files.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    if (isReady) return;
  }
}

/** A time that no row of a transcript is later than. */
function lastChange(path: string): number {
  return (stat(path)?.mtime?.getTime() ?? Infinity) + FILE_TIME_MS;
}

/** The moments of one transcript, the latest first. The first is only a time, so that an old file is never opened. */
function* momentsOf(host: Host, path: string, deadline: number): Generator<Moment, void> {
  yield { at: lastChange(path) };
  /** A result waits here until the row of its call is read, and so do the moments before it. */
  let waiting: (Moment & { id?: string })[] = [];
  const memo = {};
  const take = (step: Step, at: number) => {
    if (step.type === "prompt") return void waiting.push({ at, isPrompt: true, deed: {} });
    const open = waiting.find(({ id, deed }) => id === step.id && !deed);
    if (step.type === "call") return void (open && (open.deed = step.deed));
    // The end of a background command can be reported twice.
    waiting = [...waiting.filter((other) => other !== open), { id: step.id, failed: step.failed, at: step.at || at }];
  };
  for (const row of rowsOf(host, path, deadline)) {
    for (const step of host.work.steps(row, memo)) take(step, Date.parse(string(row.timestamp)) || 0);
    while (waiting[0]?.deed) yield waiting.shift()!;
  }
  yield* waiting;
}

function* rowsOf(host: Host, path: string, deadline: number): Generator<Json> {
  for (const text of readBackwards(host, path)) {
    if (performance.now() > deadline) throw new Error("the session's transcript could not be read in time");
    yield object(tryParse(text));
  }
}
