// What the page reads. Nothing here can write.
import type { Guard } from "../guard/in_force.ts";
import { previewBlock, previewGuards } from "../hook/preview.ts";
import { Draft } from "../session/session.ts";
import * as z from "zod";
import { loadConfig } from "../config/load.ts";
import { guardsAt } from "../guard/manage.ts";
import { describe } from "../shell/check.ts";
import { HOSTS } from "../hosts/mod.ts";
import { isRegistered } from "../installer/install.ts";
import { unsettledPairs } from "../rules/learnings/conflicts.ts";
import { named, SOURCES } from "../rules/learnings/find.ts";
import { LIMITS } from "../limits.ts";
import { setbackOf, spendByDay } from "../background/model/budget.ts";
import { sessionIfAny, sessionNamed } from "../session/find.ts";
import { caughtUp } from "../rules/read_to_end.ts";
import { searchSessions } from "../recall/sessions.ts";
import { timelineOf } from "../exchange/timeline.ts";
import { recallsOf } from "../store/injections.ts";
import { browseLearnings, KINDS, predecessorsOf, STATES } from "../store/learnings.ts";
import { allOverrides } from "../store/overrides.ts";
import { isOff } from "../store/pauses.ts";
import { placeOfClone } from "../store/places.ts";
import { allClones } from "../store/projects.ts";
import { skippedSessions, summariesOf } from "../store/session_list.ts";
import { GLOBAL, isOwn, scopesOf } from "../store/scopes.ts";
import { listSessions } from "../store/sessions.ts";
import { recentStops } from "../store/stops.ts";
import { readLog } from "../system/log.ts";
import { endpoint, type InProject } from "./endpoint.ts";

/** How long a search goes on into earlier sessions. */
const SEARCH_MS = 150;

const limit = z.number().int().min(1).max(5_000);

function latest({ db, project }: InProject): string {
  return sessionIfAny(db, undefined, placeOfClone(db, project.path));
}

function shown({ id, source, quote, check }: Guard): Pick<Guard, "id" | "source" | "quote"> & { rule: string } {
  return { id, source, quote, rule: describe(check) };
}

/** By name, under `api/`. */
export const VIEWS = {
  overview: endpoint({}, ({ db, project }) => ({
    project: project.path,
    projects: [...new Set([project, ...allClones(db)].map(({ path }) => path))].filter(Boolean).sort(),
    off: isOff(db, project.path),
  })),

  sessions: endpoint({ limit }, ({ db, project }, { limit }) => summariesOf(db, project.path, limit)),

  session: endpoint(
    { id: z.string() },
    ({ db, project }, { id }) =>
      timelineOf(caughtUp(new Draft(db, sessionNamed(db, id, placeOfClone(db, project.path)))), Date.now()),
  ),

  search: endpoint({ query: z.string(), session: z.string() }, ({ db, project }, { query, session }) => {
    const ids = session
      ? [sessionNamed(db, session, placeOfClone(db, project.path))]
      : listSessions(db, project.path).map(({ id }) => id);
    return searchSessions(db, ids, query, 40, performance.now() + SEARCH_MS);
  }),

  learnings: endpoint(
    {
      query: z.string().max(LIMITS.queryChars),
      scope: z.enum(["", "project", "global", "pool"]),
      state: z.enum(STATES),
      kind: z.enum(["", ...KINDS]),
      limit,
    },
    ({ db, project }, { scope, ...filter }) => {
      const all = scopesOf(project, true);
      const scopes =
        { "": all, "project": [project.scope], "global": [GLOBAL], "pool": all.filter((one) => !isOwn(one)) }[scope];
      const overrides = allOverrides(db, all);
      return browseLearnings(db, { ...filter, scopes }).map((learning) => ({
        ...learning,
        scope: learning.scope === GLOBAL ? "global" : isOwn(learning.scope) ? "project" : "pool",
        overriddenBy: overrides.get(learning.id) ?? [],
      }));
    },
  ),

  learning: endpoint({ id: z.string() }, ({ db }, { id }) => {
    const { origin, recalled } = named(db, id);
    const recalls = recallsOf(db, id);
    return {
      origin: SOURCES[origin],
      replaces: predecessorsOf(db, id).map(({ id, text }) => ({ id, text })),
      recalled: recalled + recalls.length,
      recalls: recalls.slice(0, 8),
    };
  }),

  conflicts: endpoint({}, ({ db, project }) => unsettledPairs(db, project.scope)),

  recall: endpoint({ prompt: z.string() }, async ({ db, home, env, project }, { prompt }) => {
    const { config } = await loadConfig(home);
    const { learnings } = await previewBlock({ db, config, env, session: "", cwd: project.path }, { prompt });
    return learnings.slice(0, 12);
  }),

  guards: endpoint({}, async (serving) => {
    const { db, home, project } = serving;
    return {
      enabled: (await loadConfig(home)).config["guard.enabled"],
      guards: (await guardsAt(db, project.path, latest(serving))).map(shown),
      stops: recentStops(db, 50, { scope: project.scope }).reverse(),
    };
  }),

  try: endpoint(
    { command: z.string().optional(), path: z.string().optional(), text: z.string().optional() },
    async (serving, call) => {
      const { db, home, env, project: { path } } = serving, { config } = await loadConfig(home);
      const { breaches } = await previewGuards({ db, config, env, session: latest(serving), cwd: path }, call);
      return breaches.map(({ guard }) => shown(guard));
    },
  ),

  health: endpoint({}, async ({ db, home, env }) => {
    const { config, problems } = await loadConfig(home);
    const sessions = listSessions(db);
    return {
      hosts: HOSTS.map((host) => ({
        title: host.title,
        installed: isRegistered(host, env, home),
        seen: sessions.find((one) => one.host === host.name)?.updated ?? 0,
        failing: setbackOf(db, host.name)?.error ?? "",
      })),
      errors: readLog(home).filter(({ level }) => level === "error").slice(-30).reverse(),
      problems,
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
