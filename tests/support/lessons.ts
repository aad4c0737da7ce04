// @ts-nocheck: the benchmarks use this too, and tests have no types.
/** One lesson in a model's answer to the distiller. */
export function lesson(text, evidence, rest = {}) {
  return {
    action: "new",
    id: "",
    text,
    when: "",
    keywords: [],
    kind: "correction",
    scope: "project",
    evidence,
    ...rest,
  };
}

/** A model's whole answer to the distiller. */
export function distilled(learnings = [], rest = {}) {
  return { learnings, rules: [], ...rest };
}

/** A rule for the session in a model's answer, with its guards. */
export function rule(quote, ...guards) {
  return { quote, lasts: false, guards };
}

/** A guard on pushing, as a model would write it. */
export const NO_PUSH = { command: ["git push"], stop: "git push origin topic", pass: "git stash push" };
