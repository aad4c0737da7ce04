import type { Row } from "./pattern.ts";

/** Evidence for or against a rule, with a sample that the tests run. */
export interface Hint extends Row {
  name: string;
  weight: number;
  sample: string;
}

/**
 * Many instructions have none of the forms in cues.ts ("the package manager here is bun"). They speak of the craft,
 * of kinds and of values in the present tense, where other prompts speak of the product and of what just happened.
 */
export const HINTS: readonly Hint[] = [
  {
    name: "division of work",
    weight: 4,
    when: "yourself/myself/owns/belongs, your own/call, only one who, for/up you to, up to you, let me pick/choose",
    sample: "decide yourself",
  },
  {
    name: "the agent's ways",
    weight: 4,
    when:
      "your PLURAL/ING/WORK/CRAFT, when/before/while/as/after/once you/youre !SCREEN, before ING/it/the, as they, " +
      "second/third/fourth/last _ you/youve, whats with, you/youve PAST * again, youre ING, you tend, " +
      "let me know/pick if/when/at",
    sample: "explain your reasoning",
  },
  {
    name: "precedent",
    weight: 3,
    when: "like everything/we/everywhere/before, as usual/always, same * as before, like the others/rest/other, " +
      "consistent/elsewhere/consistency/habit/existing",
    sample: "like the others",
  },
  {
    name: "a manner",
    weight: 3,
    when: "whatever/whichever, the way, without ING, like im/a, ^ ROUTINE/TASK/OTHER * ADVERB $",
    sample: "run them sequentially",
  },
  { name: "a value", weight: 3, when: "VALUE", sample: "that's useless" },
  {
    name: "the user's circumstances",
    weight: 3,
    when: "^ im on/a/an/using/trying/OTHER, ^ my _ is, ^ i use/find/only/work/run, i have no, " +
      "^ i/we like/love !DET/to, like it when, we want * to be, i cant/cannot use/run/read, means, by/say _ i mean",
    sample: "I'm on windows",
  },
  {
    name: "an afterthought or a proviso",
    weight: 2,
    when: "btw/fyi/normally/usually/generally/typically, by the way, ^ oh and, one thing, as/so long as, ^ provided",
    sample: "on arm btw",
  },
  {
    name: "a lasting fact",
    weight: 2,
    when: "is/are/its/isnt/arent !ING/$/it/there/still/too/now, LASTS, theres a/no, ^ the/those/these _ PLURAL, " +
      "^ were/weve !PAST, we need to support/keep/stay, is still on",
    sample: "the port is 3001",
  },
  { name: "the craft", weight: 2, when: "WORK/CRAFT", sample: "the release branch" },
  {
    name: "every time",
    weight: 2,
    when: "EACH_TIME/each/every/per/everywhere, ^ if/once/when the/a/an",
    sample: "each package",
  },
  {
    name: "contrast",
    weight: 2,
    when: "INSTEAD, prior to, over/beats/trumps OTHER/CRAFT/PLURAL $/in, ^ NAME/OTHER/PLURAL/CRAFT for PLURAL/WORK",
    sample: "amend rather than pile up",
  },
  {
    name: "insistence",
    weight: 2,
    when: "make/be sure, ensure, we/you should, remember to, you need to, ^ OTHER/CRAFT/WORK please $, " +
      "^ OTHER/CRAFT PLURAL please $",
    sample: "make sure of it",
  },
  { name: "a kind as subject", weight: 1, when: "^ PLURAL/WORK !$, ^ OTHER/CRAFT PLURAL", sample: "mocks hide bugs" },
  { name: "a kind as object", weight: 1, when: "for/of/with/to/from/on/ROUTINE/TASK PLURAL", sample: "for scripts" },
  { name: "every case", weight: 1, when: "ANY/only/always/never/ever/stuff/things", sample: "all packages" },
  { name: "a duty", weight: 1, when: "MUST, you/youre want/ALLOWED", sample: "it has to" },
  { name: "our ground", weight: 1, when: "we/weve/our/here/team/REPO", sample: "around here" },
  { name: "an order", weight: -1, when: "^ TASK/ROUTINE/see, ^ OTHER DET/off", sample: "deploy to staging" },
  {
    name: "a task",
    weight: -1,
    when: "^ TASK/OTHER/ROUTINE DET, ^ TASK/ROUTINE all/everything/NAME, need/want/like a/an",
    sample: "fix the header",
  },
  { name: "a favour", weight: -1, when: "can/could you/we, lets", sample: "can you look" },
  {
    name: "the moment",
    weight: -1,
    when: "now/still/again/currently/next/then/later/anymore",
    sample: "it is fine now",
  },
  { name: "small talk", weight: -1, when: "CHAT $, ^ let me, ^ ill, ^ i will", sample: "that's great" },
  { name: "a guess", weight: -1, when: "i think/guess/assume/meant, probably/might, not sure", sample: "I think so" },
  { name: "the product", weight: -2, when: "SCREEN", sample: "the blue button" },
  {
    name: "an impression",
    weight: -2,
    when: "^ looks/seems/sounds/works/looking, it/that/this looks/seems/sounds, THAT_ONE",
    sample: "looks like it",
  },
  {
    name: "an episode",
    weight: -2,
    when: "i/it/they/he/she/ive PAST, is/are ING, is/are PAST $, was/were/did/didnt/had, " +
      "i got/ran/get/see/just/found, when/if i",
    sample: "I restarted it",
  },
  {
    name: "how things stand",
    weight: -3,
    when: "is/are/its/were/look/looks STATE $/now/again/DET, ^ OTHER/CRAFT/WORK PAST $, ^ this/here is the",
    sample: "the PR is up",
  },
  {
    name: "a symptom",
    weight: -3,
    when: "SYMPTOM, it/they/that doesnt/dont/does, not ING, it keeps",
    sample: "it crashes",
  },
];
