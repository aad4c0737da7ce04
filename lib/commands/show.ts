import type { Command } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { recorder } from "../exchange/record.ts";
import { named, SOURCES } from "../rules/learnings/find.ts";
import { openDatabase } from "../store/database.ts";
import { predecessorsOf } from "../store/learnings.ts";
import { filesBacking } from "../store/pool.ts";
import { count } from "../text/strings.ts";

/** `holdfast show` */
export const show: Command = {
  usage: "ID",
  summary: "Show a learning and where it came from",
  follows: true,
  details: "Here and everywhere, the start of an id will do if it is unique.",
  run({ args, home, report }) {
    using db = openDatabase(home, "read");
    const learning = named(db, args[0]!);
    const record = recorder(db)(learning);
    const replaces = predecessorsOf(db, learning.id).map(({ id }) => id);
    const signers = filesBacking(db, learning.id).map(({ signer }) => signer);
    const facts = Object.entries({
      "Id": record.id,
      "When": record.when,
      "Files": record.paths.join(", "),
      "Until": learning.until ? moment(learning.until) : "",
      "Keywords": record.keywords,
      "Kind": record.kind,
      "Scope": [record.scope, record.project].filter(Boolean).join(" "),
      "State": record.state + (record.pinned ? ", pinned" : "") + (record.trusted === false ? ", unverified" : ""),
      "Origin": `${SOURCES[record.origin]}, ${moment(learning.created)}`,
      "Session": record.session,
      "Evidence": record.quote && `"${record.quote}"`,
      "Signed by": signers.join("\n"),
      "Confidence": `${record.confidence.toFixed(2)}, confirmed ${count(record.confirmed, "time")}`,
      "Recalled": count(record.recalled, "time"),
      "Replaces": replaces.join(", "),
      "Replaced by": record.successor,
      "Overridden by": record.overriddenBy.join(", "),
    });
    report({ ...record, replaces, signers }, record.text, "", ...table(facts.filter(([, value]) => value)));
  },
};
