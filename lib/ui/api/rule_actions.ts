// What can be done with a rule, by the functions that the commands call.
import * as z from "zod";
import { addFirmGuard, newCheck } from "../../guard/firm.ts";
import { keepForGood } from "../../guard/for_good.ts";
import { GUARD_FORMAT } from "../../guard/format.ts";
import { type RuleInForce, twinFinder } from "../../guard/listing.ts";
import { dropWordsOf, recentSessions, removeGuard } from "../../guard/manage.ts";
import { RULES_FILE } from "../../repository/file.ts";
import { addRules } from "../../repository/write.ts";
import { changeSession } from "../../rules/apply.ts";
import { heard } from "../../rules/hear.ts";
import { forget } from "../../rules/learnings/states.ts";
import { readToEnd } from "../../rules/read_to_end.ts";
import { standingOf } from "../../rules/standing.ts";
import { command, endRules } from "../../rules/steer.ts";
import { latestMessages } from "../../session/messages.ts";
import { runningIn } from "../../session/running.ts";
import type { Session } from "../../session/session.ts";
import { describe } from "../../shell/check.ts";
import { deleteFirmGuard } from "../../store/guards.ts";
import { learningById, learningsByText } from "../../store/learnings.ts";
import { switchOff, switchOn } from "../../store/repository.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { stopsIn } from "../../store/stops.ts";
import type { Rule } from "../../store/tables.ts";
import { logChange } from "../../system/log.ts";
import { action, type Serving } from "../endpoint.ts";
import { lineOnReplaced } from "./learnings.ts";
import { inForceIn, learningsThatCount, MOST, toShare } from "./rules.ts";
import { cited } from "./names.ts";
import { inSession, sessionHere } from "./sessions.ts";

const text = z.string();

/** A rule, and the session that it is listed under, if any. */
const RULE = { id: text, session: text };

const GONE = "that rule is no longer in force";
const STOPS_SEARCHED = 1_000;

/** The actions on rules. */
export const RULE_ACTIONS = {
  addGuard: action({ guard: GUARD_FORMAT, why: text, global: z.boolean() }, (serving, { guard, why, global }) => () => {
    const { db, config, project, off } = serving, scope = global ? GLOBAL : project.scope;
    const { added, guard: { rule } } = addFirmGuard(
      db,
      { rule: newCheck(guard), why, checkout: project.path, scope },
      Date.now(),
    );
    const idle = off ? "holdfast is" : config["guard.enabled"] ? "" : "guards are";
    if (!added) return "That guard exists already.";
    return `Added the firm guard ${cited(describe(rule))}, which no message lifts.${
      idle && ` It stops nothing here while ${idle} off.`
    }`;
  }),

  keepForGood: action(RULE, (serving, { id, session }) =>
    inSession(serving, session, (draft) => {
      const { isNew, learning, replaced } = keepForGood(
        draft,
        standingRule(draft, id),
        serving.project.scope,
        Date.now(),
      );
      return isNew
        ? `Kept ${cited(learning.text)} for good, as a learning of this project.${lineOnReplaced(replaced)}`
        : "It is kept already.";
    })),

  /** It has no Undo: the file is the user's to review. */
  share: action({ ...RULE, text }, async (serving, named) => {
    const { rule, root } = await toShare(serving, named), [added] = addRules(root, [rule]);
    return () =>
      added!.isNew ? `Written to ${root}/${RULES_FILE}. Read that file and commit it.` : "It is shared already.";
  }),

  allow: action({ stop: z.number() }, (serving, { stop: n }) => {
    const { db, home, project } = serving, at = Date.now();
    const stop = stopsIn(db, project.scope, STOPS_SEARCHED).find((one) => one.n === n);
    if (!stop || !runningIn(db, project.path).includes(stop.session)) throw new Error("that call's session has ended");
    if (stop.parts.length === 0) throw new Error("a firm guard allows nothing; remove the guard instead");
    return inSession(serving, stop.session, (draft) => {
      const words = { message: latestMessages(draft).at(-1)!.id, quote: "" };
      command(draft, [[words, { act: "releases", parts: stop.parts, nextTurnToo: true }]], at);
      logChange(home, `the page allowed a call against guard ${stop.guard}`);
      return {
        said: `Allowed ${cited(stop.call.replaceAll("`", ""))} in this turn and the next. Tell the agent to try again.`,
        spent: (db) =>
          stopsIn(db, project.scope, STOPS_SEARCHED).some((one) =>
            one.at >= at && one.session === stop.session && one.outcome === "allowed"
          ) && "the call has been made",
      };
    });
  }),

  removeRule: action(RULE, async (serving, { id, session }) => {
    const { db, home, project } = serving, { rule, root } = await inForce(serving, id, session);
    return () => {
      if (rule.kind === "firm") deleteFirmGuard(db, id);
      else if (rule.kind === "repository") switchOff(db, project.scope, id);
      else if (rule.kind === "session") {
        changeSession(db, session, (draft) => endRules(draft, [standingRule(draft, id)], Date.now()));
      } else {
        forget(db, learningById(db, id)!);
        dropWordsOf(db, root, [id]);
      }
      logChange(home, `the page removed rule ${id}`);
      const words = cited(rule.text || describe(rule.guards[0]!.check));
      const said = rule.kind === "repository"
        ? `Switched off ${words} for you. It stays in ${RULES_FILE}.`
        : `Removed ${words}${rule.lasts === "global" ? " from every project" : ""}.`;
      return { said, afterwards: () => lineOnTwin(serving, rule, session) };
    };
  }),

  removeGuard: action(RULE, async (serving, { id, session }) => {
    const { db, home } = serving, { rule, root } = await inForce(serving, id.split(".")[0]!, session);
    const guard = rule.guards.find((one) => one.id === id);
    if (!guard) throw new Error("that guard is no longer in force");
    return () => {
      removeGuard(db, root, guard, session ? [session] : recentSessions(db, root));
      logChange(home, `the page removed guard ${id}`);
      return {
        said: `Removed the guard ${cited(describe(guard.check))}. The rule's words stay.`,
        afterwards: () => lineOnTwin(serving, { ...rule, guards: [guard] }, session),
      };
    };
  }),

  switchOn: action({ id: text }, ({ db, project }, { id }) => () => {
    switchOn(db, project.scope, id);
    return "Switched on again.";
  }),
};

function standingRule(session: Session, id: string): Rule {
  const rule = standingOf(session).rules.find((one) => one.id === id && one.state === "standing");
  if (!rule) throw new Error(GONE);
  return rule;
}

/** The rule with an id as it is listed now, and the top of its working tree. */
async function inForce(serving: Serving, id: string, session: string): Promise<{ rule: RuleInForce; root: string }> {
  const { db } = serving;
  if (session) readToEnd(db, sessionHere(serving, session));
  const draft = heard(db, session), among = learningsThatCount(serving, [draft], [learningById(db, id) ?? []].flat());
  const { rules, repository } = (await inForceIn(serving, [draft], among))[0]!;
  const rule = rules.find((one) => one.id === id);
  if (!rule) throw new Error(GONE);
  return { rule, root: repository.copy.root };
}

/** A sentence for the user if another rule still does what a removed one did: in its session, or with none in any. */
async function lineOnTwin(serving: Serving, removed: RuleInForce, session: string): Promise<string> {
  const { db, project } = serving, checks = removed.guards.map(({ check }) => describe(check));
  const sessions = (session ? [session] : ["", ...runningIn(db, project.path).slice(0, MOST.sessions)])
    .map((id) => heard(db, id));
  const among = learningsThatCount(serving, sessions, learningsByText(db, removed.text));
  const left = (await inForceIn(serving, sessions, among)).flatMap(({ rules }) => rules)
    .filter(({ id }) => id !== removed.id);
  const twin = twinFinder(left)(removed) ??
    left.find(({ guards }) => guards.some(({ check }) => checks.includes(describe(check))));
  return twin ? ` The same still holds as rule ${twin.id}, ${twin.from}.` : "";
}
