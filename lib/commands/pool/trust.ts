import type { Call, Command } from "../../cli/command.ts";
import { keyCalled, nameKey, setTrust } from "../../pool/trust.ts";
import { openDatabase } from "../../store/database.ts";
import { count } from "../../text/strings.ts";

/** `holdfast pool trust` */
export const trust: Command = {
  usage: "KEY",
  summary: "Recall what this key has signed",
  details: "Its owner's words will reach your agent, so get the key from them and not from the pool. " +
    "`holdfast pool list KEY` shows them first.",
  options: { name: { about: "What to call the key from now on", value: "NAME" } },
  run: (call) => change(call, true),
};

/** `holdfast pool untrust` */
export const untrust: Command = { usage: "KEY", summary: "Stop trusting a key", run: (call) => change(call, false) };

function change({ args, options, home, report }: Call, trusted: boolean): void {
  using db = openDatabase(home, "write");
  const key = keyCalled(db, args[0]!);
  const learnings = db.transaction(() => {
    if (options.has("name")) nameKey(db, key, options.get("name")!.trim());
    return setTrust(db, home, key, trusted);
  });
  report(
    { key, trusted, learnings },
    `The key is ${trusted ? "now" : "no longer"} trusted. It has signed ${count(learnings, "learning")}.`,
  );
}
