// Deciding writes nothing. It lists what is to be written, and rules/apply.ts writes that.
import type { Absence } from "../store/absences.ts";
import type { Moment } from "../store/compactions.ts";
import type { Injection } from "../store/injections.ts";
import type { NewLearning } from "../store/learnings.ts";
import type { Copy } from "../store/repository.ts";
import type { Stop, StopKeys } from "../store/stops.ts";
import type { Table } from "../store/tables.ts";

/** A line of the agent's to us. */
export interface AgentLine {
  verb: "remember" | "replace" | "forget";
  rest: string;
}

/** One write for a session. */
export type Write =
  /** Stores a row, or with none deletes the one that has the key. */
  | { kind: "row"; table: Table<Record<string, unknown>>; key: unknown; row: Record<string, unknown> | undefined }
  | { kind: "absence"; absence: Absence }
  /** The transcript shows a compaction. */
  | { kind: "boundary"; moment: Moment; key: string }
  /** The host's summary of the last such compaction, or else of the latest on record. It is not redacted yet. */
  | { kind: "summary"; text: string }
  | { kind: "refuseSummaries" }
  /** The block that followed a compaction. `onRecord`: that compaction has a row already. */
  | { kind: "restored"; moment: Moment; onRecord: boolean; text: string }
  | { kind: "injection"; injection: Omit<Injection, "chars">; text: string }
  /** The transcript shows that this block arrived. */
  | { kind: "delivered"; text: string }
  | { kind: "stop"; stop: Stop & StopKeys }
  /** The agent is about to run holdfast. */
  | { kind: "asking"; host: string; at: number }
  | { kind: "handoffTaken"; from: string }
  | { kind: "dropCarriedBlocks" }
  /** The user has been told of the repository's rules file as it is now. */
  | { kind: "repository"; copy: Copy }
  /** The user has said a lesson in so many words. */
  | { kind: "teach"; lesson: NewLearning & { id: string; checkout: string }; at: number }
  /** The only message that taught this learning was withdrawn. */
  | { kind: "unteach"; learning: string }
  | { kind: "agentLine"; line: AgentLine; at: number }
  | { kind: "maintenance"; jobs: string[]; at: number }
  /** The user can be shown the changes to learnings that they have yet to hear of. */
  | { kind: "notices"; areGuardsOn: boolean };

/** A write, and the session that it is for. */
export type Effect = Write & { session: string };
