import type { Row } from "./pattern.ts";

/** Weak evidence for or against a rule, with a sample that the tests run. */
export interface Hint extends Row {
  name: string;
  weight: number;
  sample: string;
}

/** The weight of hints at which a sentence with no cue counts as an instruction. */
export const ENOUGH = 3;

/**
 * Many instructions have none of the forms in cues.ts ("exceptions are only for bugs"). What they share is that they
 * speak of kinds, roles and values in the present tense, where other prompts speak of one thing that happened.
 */
export const HINTS: readonly Hint[] = [
  {
    name: "proviso",
    weight: 2,
    when: "^ but/except !i/we/now/DET/theres, though/tho, one thing, as long as",
    sample: "but quietly",
  },
  { name: "contrast", weight: 2, when: "INSTEAD, prior to", sample: "amend rather than pile up" },
  {
    name: "precedent",
    weight: 3,
    when: "like everything/we/everywhere, as usual/always, same * as before, like the others/rest/other/existing, " +
      "consistent/elsewhere/consistency",
    sample: "like the others",
  },
  {
    name: "patience wearing thin",
    weight: 3,
    when: "second/third/fourth/last time you/youve, whats with, up for debate/discussion, you PAST * again",
    sample: "the third time you've done that",
  },
  {
    name: "division of work",
    weight: 3,
    when: "yourself, your own, your call, only one who, for you to, up to you",
    sample: "decide yourself",
  },
  { name: "a kind as subject", weight: 2, when: "^ PLURAL/WORK !$", sample: "mocks hide bugs" },
  { name: "a kind as object", weight: 1, when: "for/of/with/let/to/ROUTINE/TASK PLURAL", sample: "fine for scripts" },
  { name: "every case", weight: 1, when: "ANY/only/always/never/ever/usually/stuff/things", sample: "each package" },
  { name: "the craft", weight: 1, when: "WORK/CRAFT", sample: "the release branch" },
  { name: "a value", weight: 2, when: "VALUE", sample: "that's useless" },
  { name: "a duty", weight: 1, when: "MUST, you/youre want/when/ALLOWED, when you", sample: "it has to" },
  { name: "our ground", weight: 1, when: "we/weve/our/here/REPO, this box/package/service", sample: "on this box" },
  { name: "a lasting fact", weight: 1, when: "is/are/its/isnt/arent !ING/$/it/there", sample: "the port is 3001" },
  {
    name: "insistence",
    weight: 2,
    when: "make sure, be sure, ensure, we/you should, remember to",
    sample: "make sure of it",
  },
  { name: "a wish", weight: 1, when: "want/wants/lets, id like", sample: "they want it soon" },
  {
    name: "an impression",
    weight: -2,
    when: "^ looks/seems/sounds/works/users/logs/thanks, THAT_ONE",
    sample: "looks like it",
  },
  { name: "a symptom", weight: -3, when: "SYMPTOM/errors, users/i cant", sample: "it still crashes" },
  {
    name: "an episode",
    weight: -2,
    when: "i/it/they/he/she PAST, was/were/did/didnt, i got/ran/get/see",
    sample: "I restarted it",
  },
  { name: "a task", weight: -1, when: "^ TASK DET", sample: "fix the header" },
];
