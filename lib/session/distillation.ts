import type { Table } from "../store/sessions.ts";

/** Where the distiller stands with a session. Each message says for itself whether it was read. */
export interface Distillation {
  /** How far the transcript has been read for commands. */
  cursor: number;
  /** Turns since it was last asked for. */
  turns: number;
  /** There is something new that might teach. */
  promising: boolean;
  /** It has been asked for. */
  due: boolean;
}

/** One row for each session. */
export const DISTILLATION: Table<Distillation> = {
  name: "distillations",
  blank: { cursor: 0, turns: 0, promising: false, due: false },
};
