import type { Command } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { recorder } from "../exchange/record.ts";
import { writeGuard } from "../guard/format.ts";
import { repositoryHere, repositoryRuleNamed, sessionRules } from "../guard/manage.ts";
import { RULES_FILE } from "../repository/file.ts";
import { named, SOURCES } from "../rules/learnings/find.ts";
import { describe } from "../shell/check.ts";
import { openDatabase } from "../store/database.ts";
import { guardsLeftTo } from "../store/guards.ts";
import { learningsByPrefix, modelKeywordsOf, predecessorsOf } from "../store/learnings.ts";
import { filesBacking } from "../store/pool.ts";
import type { QuotedCheck } from "../store/tables.ts";
import { count, oneLine } from "../text/strings.ts";

/** `holdfast show` */
export const show: Command = {
  usage: "ID",
  summary: "Show a learning or a rule, with its guards and where it came from",
  follows: true,
  details: "Here and everywhere, the start of an id will do if it is unique.",
  async run({ args, home, report }) {
    using db = openDatabase(home, "read");
    const repository = await repositoryHere(db, Deno.cwd()), shared = repositoryRuleNamed(db, repository, args[0]!);
    if (shared) {
      const { id, text } = shared, holding = repository.rules.find((one) => one.id === id);
      const guards = (holding?.checks ?? []).map((check) => ({ check, quote: text })),
        state = holding ? "active" : "off";
      const facts = [["Id", id], ["Origin", RULES_FILE], ["State", state], ...guardRows(guards)];
      return report({ id, text, source: RULES_FILE, state, guards: guards.map(guardFacts) }, text, "", ...table(facts));
    }
    const [said, ...more] = learningsByPrefix(db, args[0]!).length > 0 ? [] : sessionRules(db, Deno.cwd(), args[0]!);
    if (said && more.every(({ rule }) => rule.id === said.rule.id)) {
      const { session, rule: { id, quote, at, guards } } = said, own = guards.filter(({ removed }) => !removed);
      const facts = [["Id", id], ["Origin", `said by you, ${moment(at)}`], ["Session", session], ...guardRows(own)];
      return report({ id, text: quote, session, guards: own.map(guardFacts) }, quote, "", ...table(facts));
    }
    const learning = named(db, args[0]!), guards = guardsLeftTo(db, learning.id);
    const modelKeywords = modelKeywordsOf(db, learning.id) ?? "";
    const record = recorder(db)(learning);
    const replaces = predecessorsOf(db, learning.id).map(({ id }) => id);
    const signers = filesBacking(db, learning.id).map(({ signer }) => signer);
    const facts = Object.entries({
      "Id": record.id,
      "When": record.when,
      "Files": record.paths.join(", "),
      "Until": learning.until ? moment(learning.until) : "",
      "Keywords": [record.keywords, modelKeywords].filter(Boolean).join(", "),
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
    report(
      { ...record, modelKeywords, guards: guards.map(guardFacts), replaces, signers },
      ...[record.text, "", ...table([...facts.filter(([, value]) => value), ...guardRows(guards)])],
    );
  },
};

function guardFacts({ check, quote, examples }: QuotedCheck): object {
  return { summary: describe(check), quote, rule: writeGuard(check), examples };
}

function guardRows(guards: QuotedCheck[]): string[][] {
  return guards.map(({ check, examples }) => [
    "Guard",
    describe(check) + (examples ? `\n  stops:  ${oneLine(examples.stop)}\n  passes: ${oneLine(examples.pass)}` : ""),
  ]);
}
