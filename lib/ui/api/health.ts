// Whether holdfast works. The findings are those of `holdfast doctor` itself, so the two can't disagree.
import * as z from "zod";
import { setbackOf, spendByDay } from "../../background/model/budget.ts";
import { HOSTS } from "../../hosts/mod.ts";
import type { Diagnosis } from "../../installer/doctor/data.ts";
import { hasEntries } from "../../installer/doctor/hooks.ts";
import { MINUTE } from "../../limits.ts";
import { skippedSessions } from "../../store/session_list.ts";
import { listSessions } from "../../store/sessions.ts";
import { stat } from "../../system/files.ts";
import { readLog } from "../../system/log.ts";
import { run } from "../../system/process.ts";
import { ownCommand } from "../../system/self.ts";
import { type Endpoint, view } from "../endpoint.ts";

/** The views of health. */
export const HEALTH_VIEWS = {
  health: view({}, ({ db, home, env, config }) => {
    const sessions = listSessions(db);
    const errors = readLog(home).filter(({ level }) => level === "error").slice(-30).reverse();
    return {
      hosts: HOSTS.map((host) => ({
        title: host.title,
        hasEntries: hasEntries(host, env),
        seen: sessions.find((one) => one.host === host.name)?.updated ?? 0,
        failing: config["model.enabled"] && setbackOf(db, host.name)?.error || "",
      })),
      errors,
      skipped: skippedSessions(db, 10),
      spend: spendByDay(db, Date.now()),
      model: {
        enabled: config["model.enabled"],
        calls: config["model.dailyCalls"],
        tokens: config["model.dailyTokens"],
      },
    };
  }),
};

/** It runs apart, and opens no database here: it takes seconds, and must answer when the database is damaged too. */
const doctor: Endpoint<Record<never, never>, Diagnosis[]> = {
  input: z.object({ project: z.string().optional() }),
  async run(_, { project }) {
    const [program, ...args] = ownCommand(), cwd = project && stat(project)?.isDirectory ? project : Deno.cwd();
    const { text, stderr } = await run(program, [...args, "doctor", "--json"], { cwd, timeoutMs: 3 * MINUTE });
    if (!text) throw new Error(`the checks could not be run: ${stderr}`);
    return JSON.parse(text).checks;
  },
};

/** The checks are an action, because they run each registered command. */
export const HEALTH_ACTIONS = { doctor };
