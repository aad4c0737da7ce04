import { keepSince, loadConfig, type Settings } from "../config/load.ts";
import { resolveClones } from "./clones.ts";
import { curate } from "./curator/curate.ts";
import { messageOf } from "../errors.ts";
import type { Host } from "../hosts/host.ts";
import { finishErasing } from "../erase/learning.ts";
import { followFiles } from "../exchange/changes.ts";
import { LIMITS, MINUTE } from "../limits.ts";
import { OverBudget } from "./model/ask.ts";
import { isBackingOff } from "./model/budget.ts";
import { describeSync, sync } from "../pool/sync.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import { backUp } from "../store/backup.ts";
import { databaseFile, openDatabase } from "../store/database.ts";
import { placeAt } from "../store/places.ts";
import { projectAt } from "../store/projects.ts";
import { pruneCopies } from "../store/repository.ts";
import { sessionsPartlyRead } from "../store/sessions.ts";
import { expireSessions } from "../store/upkeep.ts";
import { stat } from "../system/files.ts";
import { sleep, takeLock } from "../system/lock.ts";
import { log } from "../system/log.ts";
import type { Environment } from "../system/paths.ts";
import { hash } from "../text/hash.ts";
import { count } from "../text/strings.ts";
import { type JobContext, learnWhatIsDue, lockWorker, reviewersOf, type WorkerLock } from "./jobs.ts";
import { studyInBackground } from "./study/batches.ts";

/** What a job is given besides its context. `about` is a folder or a session, for a job that is named `JOB:ABOUT`. */
interface Turn {
  settings: Settings;
  about: string;
  lock: WorkerLock;
}

/** Each job returns a line for the log, or nothing if there was nothing to do. */
const JOBS = new Map<string, (context: JobContext, turn: Turn) => string | Promise<string>>([
  ["clones", ({ db, env }) => resolveClones(db, env).then(() => "")],
  ["follow", async ({ db }, { about: folder }) => {
    if (!stat(folder)) return "";
    const place = placeAt(db, folder);
    await followFiles(db, projectAt(db, place).scope, place.root);
    return "the imported files were read again";
  }],
  ["learn", (context, { about }) => learnWhatIsDue(context, about)],
  ["study", (context, { about, lock }) => studyInBackground(context, about, lock)],
  ["backup", async ({ db, home }, { settings }) => {
    // Daily, and before the copy is made, so that a record outlives its time only in the older backups.
    expireSessions(db, keepSince(settings, Date.now()));
    pruneCopies(db);
    await backUp(db, home, settings.mayDelete ? LIMITS.backups : Infinity);
    return "the database was copied";
  }],
  ["curate", async (context, { settings }) => {
    const { db, config, host } = context;
    const now = Date.now();
    const withModel = config["model.enabled"] && !isBackingOff(db, host.name, now);
    const reviewers = withModel ? reviewersOf(context) : [];
    const { steps, unreviewed } = await curate(db, keepSince(settings, now), reviewers, false, now);
    return count(steps.length, "change") + (unreviewed ? `; no review by the model: ${unreviewed}` : "");
  }],
  ["sync", async ({ db, home }) => describeSync(await sync(db, home))],
]);

/** Hosts write their transcripts a moment after they call the hook. */
const TRANSCRIPT_LAG_MS = 250;

/** The body of the detached process that a hook starts. */
export async function work(jobs: string[], host: Host, env: Environment, home: string): Promise<void> {
  const limitMs = LIMITS.workerMinutes * MINUTE;
  readRestOfMessages(home);
  if (jobs.every((job) => job === "read")) return;
  // One waiting worker for the same jobs is enough: when its turn comes it sees all that is due. But a distiller serves
  // only the sessions of its own environment.
  const isLearning = jobs.some((job) => job.startsWith("learn"));
  const serves = isLearning ? Object.entries(env.all()).sort() : [];
  const queue = takeLock(home, `waiting-${hash(JSON.stringify([jobs, host.name, serves]))}`, 0);
  if (!queue) return;
  if (isLearning) sleep(TRANSCRIPT_LAG_MS);
  using lock = lockWorker(home, limitMs);
  queue[Symbol.dispose]();
  setTimeout(() => {
    log(home, "error", "background", `stopped after ${LIMITS.workerMinutes} minutes`);
    Deno.exit(1);
  }, limitMs);
  if (!stat(databaseFile(home))) return; // Purged meanwhile.

  using db = openDatabase(home, "write");
  await finishErasing(db, home);
  // Clones come first, so that the other jobs put what they learn in the right project.
  for (const asked of new Set(["clones", ...jobs])) {
    const job = asked.split(":")[0]!, about = asked.slice(job.length + 1);
    try {
      if (job !== "clones" && asked !== jobs[0]) lock.giveWay();
      const settings = await loadConfig(home);
      const done = await JOBS.get(job)?.({ db, config: settings.config, host, env, home }, { settings, about, lock });
      if (done) log(home, "info", job, done);
    } catch (error) {
      log(home, error instanceof OverBudget ? "info" : "error", job, messageOf(error));
    }
  }
}

/** A rule in a long message must hold at once, so this doesn't wait for another worker's model call. */
function readRestOfMessages(home: string): void {
  if (!stat(databaseFile(home))) return;
  using db = openDatabase(home, "write");
  for (const id of sessionsPartlyRead(db)) {
    try {
      readToEnd(db, id);
    } catch (error) {
      log(home, "error", "read", messageOf(error));
    }
  }
}
