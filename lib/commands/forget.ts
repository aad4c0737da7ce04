import type { Command } from "../cli/command.ts";
import { UsageError } from "../errors.ts";
import { erase, finishErasing } from "../erase/learning.ts";
import { eraseProject } from "../erase/project.ts";
import {
  dropWordsOf,
  linesOnTwins,
  repositoryHere,
  repositoryRuleNamed,
  restoreWordsOf,
  sessionRules,
} from "../guard/manage.ts";
import { RULES_FILE } from "../repository/file.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import { changeSession } from "../rules/apply.ts";
import { shortId } from "../rules/handoff.ts";
import { droppedWith } from "../rules/fold.ts";
import { endRules } from "../rules/steer.ts";
import { describe } from "../shell/check.ts";
import { deleteFirmGuard, firmGuards } from "../store/guards.ts";
import type { Rule } from "../store/tables.ts";
import { brief, here, named, recordHere } from "../rules/learnings/find.ts";
import { forget as retire, restore as bringBack } from "../rules/learnings/states.ts";
import { projectNamed } from "../rules/learnings/projects.ts";
import { sharingAdvice } from "../pool/share.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { type Learning, learningsByPrefix, listLearnings } from "../store/learnings.ts";
import { recordProject } from "../store/projects.ts";
import { type RepositoryRule, switchOff, switchOn } from "../store/repository.ts";
import { clip, count, oneLine } from "../text/strings.ts";
import { recorder } from "../exchange/record.ts";

type Outcome = { data: { id: string } & Record<string, unknown>; lines: string[] };

/** `holdfast forget` */
export const forget: Command = {
  usage: "[ID...]",
  summary: "End rules, by the ids that `rules` and `list` show",
  details: "A learning is not learned again, and `holdfast restore` brings it back, unless it was --hard.",
  options: {
    hard: { about: "Erase the text from its project, in every file of holdfast's" },
    project: { about: "All of this project's, or give a folder, which may be gone, in place of the ids" },
  },
  async run({ args, options, env, home, report }) {
    const isHard = options.has("hard");
    if (options.has("project") && args.length > 1) throw new UsageError(`unexpected "${args[1]}"`);
    if (!options.has("project") && args.length === 0) throw new UsageError("ID is missing");
    using db = openDatabase(home, "write");
    await finishErasing(db, home);
    const advice = (ids: string[]) => ids.flatMap((id) => sharingAdvice(db, home, env, id));
    if (options.has("project")) {
      const { data, lines, ids } = await forgetProject(db, home, args[0] ?? ".", isHard);
      return report(data, ...lines, ...advice(ids));
    }
    // Every id is looked up before anything is changed.
    const repository = await repositoryHere(db, Deno.cwd()), { rules } = repository.copy;
    const twins = linesOnTwins(db, Deno.cwd(), repository, args, "forget");
    const steps = args.map((id) => endingOf(db, home, id, isHard, rules)), outcomes: Outcome[] = [];
    for (const step of steps) outcomes.push(await step());
    report(
      outcomes.map(({ data }) => data),
      ...outcomes.flatMap(({ lines }) => lines),
      ...twins,
      ...advice(outcomes.map(({ data }) => data.id)),
    );
  },
};

/** The step that ends the learning, the firm guard, the session's rule or the one of the `shared` that an id names. */
function endingOf(
  db: Database,
  home: string,
  id: string,
  isHard: boolean,
  shared: RepositoryRule[],
): () => Outcome | Promise<Outcome> {
  if (!id || learningsByPrefix(db, id).length > 0) {
    const learning = named(db, id);
    if (isHard) return () => erased(db, home, learning);
    return () => {
      const outcome = retired(db, learning);
      dropWordsOf(db, Deno.cwd(), [learning.id]);
      return outcome;
    };
  }
  if (id.includes(".")) throw new Error(`"${id}" names one guard of a rule; \`holdfast guard remove\` takes it`);
  const firm = firmGuards(db).filter((guard) => guard.id.startsWith(id)), said = sessionRules(db, Deno.cwd(), id);
  const inFile = shared.filter((rule) => rule.id.startsWith(id));
  const ids = [...firm, ...said.map(({ rule }) => rule), ...inFile].map((one) => one.id);
  if (ids.length === 0) {
    throw new Error(`no learning has the id "${id}", nor any other rule; \`holdfast rules\` shows the ids`);
  }
  if (ids.length > 1) throw new Error(`"${id}" starts several ids: ${ids.join(", ")}`);
  if (inFile[0] && isHard) throw new Error(`${ids[0]} is in ${RULES_FILE}; to erase it, delete it there`);
  if (inFile[0]) return () => switchedOff(db, inFile[0]!);
  const [guard] = firm;
  if (!guard && isHard) {
    throw new Error(`${ids[0]} is part of a message; \`holdfast session drop --hard TEXT\` erases that`);
  }
  if (!guard) return () => dropped(db, said[0]!);
  return () => {
    deleteFirmGuard(db, guard.id);
    return { data: { id: guard.id, state: "removed" }, lines: [`Removed guard ${guard.id}: ${describe(guard.rule)}`] };
  };
}

function switchedOff(db: Database, rule: RepositoryRule): Outcome {
  switchOff(db, recordHere(db).scope, rule.id);
  return {
    data: { id: rule.id, state: "off" },
    lines: [
      `Switched off, for you alone, ${brief(rule)}`,
      `It stays in ${RULES_FILE}, and \`holdfast check\` still goes by it. \`holdfast restore ${rule.id}\` brings it back.`,
    ],
  };
}

function dropped(db: Database, { session, rule }: { session: string; rule: Rule }): Outcome {
  readToEnd(db, session);
  changeSession(db, session, (one) => endRules(one, [rule], Date.now()));
  const { bans = [rule.quote] } = droppedWith(rule)[0]!;
  return {
    data: { id: rule.id, state: "dropped", session },
    lines: [
      `Dropped from session ${shortId(session)}: ${clip(oneLine(bans.join("; ")), 300)}`,
      "`holdfast session keep` with its words brings it back.",
    ],
  };
}

function retired(db: Database, learning: Learning): Outcome {
  const { id } = learning;
  retire(db, learning);
  return {
    data: { id, state: "forgotten" },
    lines: [`Forgot ${brief(learning)}`, `\`holdfast restore ${id}\` brings it back.`],
  };
}

async function erased(db: Database, home: string, learning: Learning): Promise<Outcome> {
  const { id } = learning, { copies, containing, pooled, deleted } = await erase(db, home, learning);
  const [copyIds, holderIds] = [copies, containing].map((some) => some.map(({ id }) => id)) as [string[], string[]];
  return {
    data: { id, state: "erased", copies: copyIds, containing: holderIds, pooled, deleted },
    lines: [
      `Erased ${id}${copyIds.length > 0 ? `, and ${copyIds.join(", ")} with the same words` : ""}.`,
      ...(holderIds.length > 0
        ? [`Its words are also part of ${holderIds.join(", ")}, which you may want to erase too.`]
        : []),
      ...deleted.map((file) => `Deleted ${file}, which may have held it.`),
      ...(pooled ? ["The pool's git history still has it, and the next sync fetches that history again."] : []),
    ],
  };
}

async function forgetProject(
  db: Database,
  home: string,
  name: string,
  isHard: boolean,
): Promise<{ data: object; lines: string[]; ids: string[] }> {
  const project = projectNamed(db, name, recordProject), { path } = project;
  const learnings = listLearnings(db, { scopes: [project.scope] }).filter(({ state }) =>
    isHard || state !== "forgotten"
  );
  const ids = learnings.map(({ id }) => id), what = `${count(ids.length, "learning")} of ${path || project.remote}`;
  if (!isHard) {
    db.inBatches(learnings, (learning) => retire(db, learning));
    const lines = [
      `Forgot ${what}.`,
      "They are still stored, and so are its sessions and firm guards; --hard erases them all.",
    ];
    return { ids, data: { project: path, state: "forgotten", ids }, lines };
  }
  const { sessions, deleted } = await eraseProject(db, home, project);
  return {
    ids,
    data: { project: path, state: "erased", ids, sessions, deleted },
    lines: [
      `Erased ${what}, with its guards and ${count(sessions, "session")}.`,
      ...deleted.map((file) => `Deleted ${file}.`),
    ],
  };
}

/** `holdfast restore` */
export const restore: Command = {
  usage: "ID",
  summary: "Bring a learning, or a rule of the repository's, back",
  details: "This undoes forgetting, superseding and any step of the curator, which then leaves the learning alone.",
  async run({ args, home, report }) {
    using db = openDatabase(home, "write");
    const shared = repositoryRuleNamed(db, await repositoryHere(db, Deno.cwd()), args[0]!);
    if (shared) {
      switchOn(db, here(db).scope, shared.id);
      return report([{ id: shared.id, text: shared.text, state: "active" }], `Restored ${brief(shared)}`);
    }
    const { before, back } = db.transaction(() => {
      const before = named(db, args[0]!);
      return { before, back: bringBack(db, before) };
    });
    restoreWordsOf(db, Deno.cwd(), [before]);
    report(back.map(recorder(db)), ...back.map((learning) => `Restored ${brief(learning)}`));
  },
};
