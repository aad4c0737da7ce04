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
  return { learnings, instructions: [], lifted: [], guards: [], ...rest };
}
