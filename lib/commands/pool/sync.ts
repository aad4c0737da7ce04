import { markStarted } from "../../background/schedule.ts";
import type { Command } from "../../cli/command.ts";
import { describeSync, sync as syncPool } from "../../pool/sync.ts";
import { openDatabase } from "../../store/database.ts";

/** `holdfast pool sync` */
export const sync: Command = {
  usage: "",
  summary: "Send what is queued, and fetch what is new",
  details: "This also runs by itself at a session's start, about every 12 hours.",
  async run({ home, report }) {
    using db = openDatabase(home, "write");
    const synced = await syncPool(db, home);
    markStarted(db, ["sync"], Date.now());
    report(
      synced,
      ...synced.skipped.map(({ path, problem }) => `Skipped ${path}: ${problem}`),
      `Synced: ${describeSync(synced)}`,
    );
  },
};
