// What the hook would answer in a session, or in a new one on some host.
import * as z from "zod";
import { JUST_STARTED, previewBlock, previewGuards, type Trial } from "../../hook/preview.ts";
import { hostNamed, HOSTS } from "../../hosts/mod.ts";
import { runningIn } from "../../session/running.ts";
import { listSessions } from "../../store/sessions.ts";
import { type Serving, view } from "../endpoint.ts";
import { nameSession } from "./names.ts";
import { sessionHere } from "./sessions.ts";

const text = z.string();

/** A session's id, or else the name of the host that a new one starts in. */
const TARGET = { session: text, host: text };

const MOST_TARGETS = 20, MOST_CANDIDATES = 12;

/** The previews, and where they can be tried. */
export const PREVIEWS = {
  /** The running sessions, and then a new one on each host, the one that was last used first. */
  targets: view({}, ({ db, project }) => {
    const used = listSessions(db, undefined, 1)[0]?.host;
    return [
      ...runningIn(db, project.path).slice(0, MOST_TARGETS).map((id) => nameSession(db, id))
        .sort((a, b) => b.started - a.started)
        .map(({ id, label, title }) => ({ session: id, host: "", label: `${label}: ${title}` })),
      ...HOSTS.toSorted((a, b) => +(b.name === used) - +(a.name === used))
        .map(({ name, title }) => ({ session: "", host: name as string, label: `A new session in ${title}` })),
    ];
  }),

  recall: view({ ...TARGET, prompt: text }, async (serving, { prompt, ...target }) => {
    const { block, learnings, isOff } = await previewBlock(trialOf(serving, target), { prompt });
    const [chosen, others] = [true, false].map((wanted) => learnings.filter(({ chosen }) => chosen === wanted));
    return { isOff, block: block?.text ?? "", learnings: [...chosen!, ...others!.slice(0, MOST_CANDIDATES)] };
  }),

  try: view(
    { ...TARGET, command: text.optional(), path: text.optional(), text: text.optional() },
    async (serving, { session, host, ...call }) => {
      const { breaches, unchecked, ...answer } = await previewGuards(trialOf(serving, { session, host }), call);
      return {
        ...answer,
        areGuardsOn: serving.config["guard.enabled"],
        /** An edit that was stopped goes through when it is made again. */
        isRetry: !answer.denial && breaches.length > 0,
        unchecked: unchecked[0]?.reason ?? "",
      };
    },
  ),
};

function trialOf(serving: Serving, { session, host }: { session: string; host: string }): Trial {
  const { db, config, env, place } = serving;
  if (session) return { db, config, env, session: sessionHere(serving, session), cwd: "" };
  return { db, config, env, session: JUST_STARTED, host: hostNamed(host), cwd: place.root };
}
