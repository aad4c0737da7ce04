import type { Table } from "../store/sessions.ts";
import type { Check } from "../shell/check.ts";

/** The guards that the distiller has drawn from a session's messages. Each lasts while a message holds its quote. */
export const PROPOSED: Table<{ id: number; quote: string; rule: Check }> = {
  name: "proposed_guards",
  key: "id",
  blank: { id: 0, quote: "", rule: { kind: "path", glob: "" } },
};
