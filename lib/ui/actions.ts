// What the page changes, by the functions that the commands call.
import { changeSession } from "../rules/apply.ts";
import type { Draft } from "../session/session.ts";
import * as z from "zod";
import { checkData } from "../installer/doctor/data.ts";
import { checkHosts } from "../installer/doctor/hooks.ts";
import { addFirmGuard, newCheck } from "../guard/firm.ts";
import { GUARD_FORMAT, writeGuard } from "../guard/format.ts";
import { removeGuards, restoreGuard } from "../guard/manage.ts";
import { HOSTS } from "../hosts/mod.ts";
import { isRegistered } from "../installer/install.ts";
import { settle } from "../rules/learnings/conflicts.ts";
import { named, namedOwn } from "../rules/learnings/find.ts";
import { forget, restore, setPinned } from "../rules/learnings/states.ts";
import { remember, revise } from "../rules/learnings/remember.ts";
import { sessionNamed } from "../session/find.ts";
import { handOff } from "../rules/handoff.ts";
import { turn } from "../hook/pause.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import { keep, steer } from "../rules/steer.ts";
import { firmGuards } from "../store/guards.ts";
import { clearHandoff } from "../store/sessions.ts";
import { placeOfClone } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";
import { logChange } from "../system/log.ts";
import { endpoint, type InProject } from "./endpoint.ts";

const text = z.string();

function inSession<Result>({ db, project }: InProject, id: string, change: (session: Draft) => Result): Result {
  const session = sessionNamed(db, id, placeOfClone(db, project.path));
  readToEnd(db, session);
  return changeSession(db, session, change);
}

function logged(home: string, what: string, ids: string[]): void {
  logChange(home, `the page ${what} ${ids.join(", ")}`.trimEnd());
}

/** By name, under `api/`. */
export const ACTIONS = {
  rule: endpoint(
    {
      session: text,
      verdicts: z.array(
        z.object({ message: z.number(), quote: text, ruling: z.enum(["stands", "history", "dropped"]) }),
      ),
    },
    (serving, { session, verdicts }) => {
      const learnings = inSession(
        serving,
        session,
        (one) => verdicts.flatMap((verdict) => steer(one, [verdict], verdict.ruling, Date.now())),
      );
      if (verdicts.some(({ ruling }) => ruling === "dropped")) {
        logged(serving.home, "dropped words of session", [session]);
      }
      return learnings;
    },
  ),

  keep: endpoint(
    { session: text, text },
    (serving, { session, text }) => inSession(serving, session, (one) => keep(one, text, Date.now())),
  ),

  handoff: endpoint(
    { session: text, offered: z.boolean() },
    (serving, { session, offered }) =>
      inSession(
        serving,
        session,
        (one) => offered ? handOff(one, one.about.root, Date.now()) : clearHandoff(one.db, one.id),
      ),
  ),

  turn: endpoint({ off: z.boolean() }, ({ db, home, project }, { off }) => {
    turn(db, project.path, off, Date.now());
    if (off) logged(home, "turned holdfast off", []);
  }),

  add: endpoint(
    { text, global: z.boolean() },
    ({ db, project }, { text, global }) =>
      remember(db, {
        text,
        scope: global ? GLOBAL : project.scope,
        kind: "preference",
        confidence: 0.9,
        origin: "user",
        checkout: project.path,
      }, Date.now()),
  ),

  edit: endpoint(
    { id: text, text, when: text },
    ({ db, project }, { id, text, when }) =>
      db.transaction(() => revise(db, namedOwn(db, id), { text, when, checkout: project.path }, Date.now())),
  ),

  mark: endpoint(
    { ids: z.array(text), as: z.enum(["pin", "unpin", "forget", "restore"]) },
    ({ db, home }, { ids, as }) =>
      db.transaction(() => {
        if (as === "pin" || as === "unpin") setPinned(db, ids, as === "pin");
        else for (const id of ids) (as === "forget" ? forget : restore)(db, named(db, id));
        if (as === "forget") logged(home, "forgot", ids);
      }),
  ),

  settle: endpoint(
    { winner: text, other: text, both: z.boolean() },
    ({ db }, { winner, other, both }) => settle(db, named(db, winner), named(db, other), both),
  ),

  addGuard: endpoint(
    { guard: GUARD_FORMAT, why: text, global: z.boolean() },
    ({ db, project }, { guard, why, global }) => {
      const scope = global ? GLOBAL : project.scope;
      return addFirmGuard(db, { rule: newCheck(guard), why, checkout: project.path, scope }, Date.now()).guard;
    },
  ),

  /** Returns what `addGuard` needs to bring a firm one back. */
  removeGuard: endpoint({ id: text }, async ({ db, home, project }, { id }) => {
    const firm = firmGuards(db).find((guard) => guard.id === id);
    logged(home, "removed guard", (await removeGuards(db, project.path, id)).map((guard) => guard.id));
    return { firm: firm && { guard: writeGuard(firm.rule), why: firm.why, global: firm.scope === GLOBAL } };
  }),

  restoreGuard: endpoint({ id: text }, ({ db, project }, { id }) => restoreGuard(db, project.path, id)),

  /** An action, because it runs each registered command. */
  doctor: endpoint({}, async ({ home, env }) => {
    const hosts = HOSTS.filter((host) => isRegistered(host, env, home));
    return [...await checkHosts(hosts, env), ...await checkData(home, env)];
  }),
};
