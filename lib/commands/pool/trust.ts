import type { Call, Command } from "../../cli/command.ts";
import { setTrust } from "../../pool/trust.ts";
import { openDatabase } from "../../store/database.ts";
import { count } from "../../text/strings.ts";

/** `holdfast pool trust` */
export const trust: Command = {
  usage: "KEY",
  summary: "Recall what this key has signed",
  details: "Its owner's words will reach your agent, so get the key from them and not from the pool.",
  run: (call) => change(call, true),
};

/** `holdfast pool untrust` */
export const untrust: Command = { usage: "KEY", summary: "Stop trusting a key", run: (call) => change(call, false) };

function change({ args, home, report }: Call, trusted: boolean): void {
  using db = openDatabase(home, "write");
  const key = args[0]!.trim();
  const learnings = setTrust(db, home, key, trusted);
  report(
    { key, trusted, learnings },
    `The key is ${trusted ? "now" : "no longer"} trusted. It has signed ${count(learnings, "learning")}.`,
  );
}
