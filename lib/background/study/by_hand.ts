// What `holdfast learn` does about the learnings that the model has yet to read.
import type { Host } from "../../hosts/host.ts";
import { brief } from "../../rules/learnings/find.ts";
import { enforcement } from "../../shell/check.ts";
import type { Database } from "../../store/database.ts";
import { checksOfLearning } from "../../store/guards.ts";
import { type Learning, learningById } from "../../store/learnings.ts";
import type { Project } from "../../store/projects.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { count } from "../../text/strings.ts";
import { type JobContext, reviewersFor } from "../jobs.ts";
import { estimateTokens } from "../model/ask.ts";
import { batchesOf } from "./batches.ts";
import { REPLY, RULES } from "./prompt.ts";
import { type Studied, study } from "./study.ts";

/** A project's unread learnings: how many can be sent, what that would cost, and lines that say where they go. */
interface Unread {
  count: number;
  calls: number;
  tokens: number;
  lines: string[];
  /** Makes one call after another, and throws at the first that fails. */
  study(): AsyncGenerator<Studied>;
}

/** About what each learning adds to a call besides its text: its framing, a share of the others, and its answer. */
const CHARS_EACH = 280;

/** The unread learnings that a project's sessions get. Sends and stores nothing. */
export function unreadLearnings(context: Omit<JobContext, "host">, project: Project, hosts: Host[]): Unread {
  const { db } = context, scopes = [project.scope, GLOBAL];
  const all = batchesOf(db, scopes), waiting = count(all.flat().length, "learning");
  const reviewer = all.length > 0 &&
    reviewersFor(context, project, hosts).find((one) => one.scopes.includes(project.scope));
  if (!reviewer) {
    const why = `The model can't read ${waiting}: no host's CLI here goes where this project's sessions go.`;
    return { count: 0, calls: 0, tokens: 0, lines: all.length > 0 ? [why] : [], async *study() {} };
  }
  const charsOf = (batch: Learning[]) => batch.reduce((sum, { text }) => sum + text.length + CHARS_EACH, RULES.length);
  return {
    count: all.flat().length,
    calls: all.length,
    tokens: all.reduce((sum, batch) => sum + estimateTokens(reviewer.host, charsOf(batch), REPLY), 0),
    lines: [`The text of ${waiting} goes to ${reviewer.to}, through ${reviewer.host.title}.`],
    async *study() {
      // A worker may have read some meanwhile.
      for (let left = all.length; left > 0; left--) {
        const [batch] = batchesOf(db, scopes, 1);
        if (batch) yield await study(context, reviewer.model, batch);
      }
    },
  };
}

/** What came of some batches, for `--json` and in lines. */
export function summaryOf(db: Database, batches: Studied[]): { record: Studied; lines: string[] } {
  const record: Studied = {
    read: batches.reduce((sum, { read }) => sum + read, 0),
    guarded: batches.flatMap(({ guarded }) => guarded),
    unguarded: batches.flatMap(({ unguarded }) => unguarded),
    pairs: batches.flatMap(({ pairs }) => pairs),
  };
  const named = (id: string) => brief(learningById(db, id) ?? { id, text: "" });
  const lines = [
    ...[...record.guarded, ...record.unguarded].map((id) => `${named(id)} [${enforcement(checksOfLearning(db, id))}]`),
    ...record.pairs.map(([one, other]) => `${named(one)}\n  contradicts ${named(other)}`),
    ...record.read > 0 ? [`The model read ${count(record.read, "learning")} in ${count(batches.length, "call")}.`] : [],
  ];
  return { record, lines };
}
