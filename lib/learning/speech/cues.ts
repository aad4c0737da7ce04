import type { Row } from "./pattern.ts";

/** What a clause does. A report introduces somebody else's words; an order is carried out once. */
export type Act = "standing" | "lift" | "order" | "question" | "report" | "passing" | "remark";

/** A way of putting things, written in the patterns of pattern.ts, with a sample that the tests run. */
export interface Cue extends Row {
  name: string;
  act: Act;
  /** How much a standing cue weighs beside the hints. Without a weight, no hint can outvote it. */
  weight?: number;
  /** Patterns that rule the cue out. */
  unless?: string;
  sample: string;
}

/** The English cues. The first that applies to a clause decides, so exceptions come before the rules they guard. */
export const CUES: readonly Cue[] = [
  {
    name: "retraction",
    act: "lift",
    when: "^ RETRACT, is/are/i/ive RETRACT, ^ forget/ignore/disregard all * instructions/rules, " +
      "^ forget/drop/lift/ignore * rule/restriction/ban/freeze, " +
      "no longer need/have/TABOO, dont need/have to * anymore, ^ no need * anymore, not/isnt/arent TABOO anymore, " +
      "dont need/have to * any more/longer, freeze/ban/rule/restriction is over/lifted/off/gone",
    sample: "forget what I said about the lockfile",
  },
  {
    name: "permission, as of now",
    act: "lift",
    when: "^ you can/may * now/again, ^ now you can/may, ^ feel free * now/again, ^ youre/its now ALLOWED, " +
      "BE ALLOWED to * now/again, ^ ALLOWED to * now/again, ^ we can MEDDLE * now/again, BE allowed now/again",
    unless: "ONWARD/EACH_TIME, see",
    sample: "ok you can push now",
  },
  {
    name: "somebody else's words",
    act: "report",
    when: "SOURCE says/say/said/reads/wrote/left/complains/suggests/from, SOURCE should say/read, " +
      "^ from the * SOURCE $, ^ this/heres * from/the * SOURCE $, ^ review/reviewer/pr comment/comments/feedback, " +
      "^ got/getting * error/warning $, ^ write/draft/add/create a/an * saying/says/telling",
    unless: "^ HOLD/DONT/always/we/you, it from/left",
    sample: "the docs say you must call init first",
  },
  {
    name: "complaint about a habit",
    act: "standing",
    when: "you keep/kept/always/never/constantly !$, why are/do you * ING, why did you MEDDLE, didnt i tell/say, " +
      "how many times, ^ stop/quit ING, ^ shouldnt/arent we/you be/supposed/using, ^ dont we use/usually/normally",
    sample: "why do you keep reformatting my files",
  },
  {
    name: "proposal worded as a question",
    act: "standing",
    weight: 5,
    when:
      "^ wouldnt/cant/couldnt it/we/you, ^ any reason, ^ why not, ^ do we really, ^ what/how * think/feel about ING, " +
      "^ is it too much, " +
      "^ could/can the/our PLURAL",
    sample: "wouldn't it be simpler to return errors?",
  },
  {
    name: "question",
    act: "question",
    when: "^ ASKS, ^ could it",
    unless: "^ whats with, ^ why dont/not, ^ how about, ^ is there any chance you, ^ is there a way you, " +
      "^ do you think you could, ^ what if/i/we, ^ is/would it possible/ok/be, ^ do you mind, " +
      "^ should be/always/never/only, ^ which means, ^ has to",
    sample: "should we leave the parser alone?",
  },
  {
    name: "for this once",
    act: "passing",
    when: "ONCE, ^ never mind, ^ dont worry $, ^ dont worry about it/that $, " +
      "^ keep going/at/trying/working/moving $/with/on/through, ^ hold on, ^ use/keep/skip/ignore/prefer THAT_ONE, " +
      "^ use/skip/ignore it/that/this $, i prefer/like THAT_ONE, ^ leave a/an, ^ let me know what/how, " +
      "^ dont forget the, ^ DONT FEEL !in/on/any, ^ never seen/heard/got/had/PAST",
    unless: "ONWARD/EACH_TIME",
    sample: "don't bother with a test for this one",
  },
  {
    name: "prohibition",
    act: "standing",
    when: "^ dont/never !$, ^ do not, ^ DONT MEDDLE/to/ING/any, ^ enough with/of, ^ under no, " +
      "^ nothing/nobody/none * UNASKED/until/unless, ^ REQUEST not, ^ REQUEST FILLER not, better/best/try not",
    unless: "^ not working/loading/showing/seeing/getting/happening",
    sample: "please don't touch the lockfile",
  },
  {
    name: "verbless ban",
    act: "standing",
    weight: 6,
    when: "" +
      "^ no/zero !$/DET/SUBJECT/BE/FILLER/REQUEST/ASKS/TASK/DONT/LACK/one/not/same/im/ive/go, " +
      "please no !$, ^ no * please/allowed/ever",
    unless: "still no OTHER, ^ no way",
    sample: "no new dependencies",
  },
  {
    name: "reach in time",
    act: "standing",
    when: "ONWARD, ^ always !$/PLURAL/PAST, ^ for now !$, ^ today we/were/only, ^ HOLD/CONSULT/ROUTINE * for now, " +
      "^ whenever/wherever/when/where possible, is/are always/never in/on/under/PAST",
    unless: "^ it/users/they * by default",
    sample: "answer in German from here on",
  },
  {
    name: "routine",
    act: "standing",
    weight: 7,
    when: "^ ROUTINE/TASK/same/one * EACH_TIME, ^ ROUTINE * before/after/when/once you/ING, ^ ROUTINE * each/every, " +
      "^ ROUTINE/add/read * before/after ANY/WORK/you, ^ one _ per, ^ one _ at a, " +
      "^ same * ANY/rest/remaining/others, ^ WORK/plan first, the plan first, ^ after/before/between each/every/any, " +
      "^ ROUTINE/TASK * unless, ^ before ING, ^ separate/one/new * for/per each/every, " +
      "^ TASK * before/after any/every/each, ^ branch off/from",
    unless: "^ TASK/write a/an * that/which/so",
    sample: "run the linter before each commit",
  },
  {
    name: "condition on the agent's work",
    act: "standing",
    weight: 6,
    when: "^ WHEN you/youre/youve/ING, ^ EACH_TIME we/theres/something, ^ if/when something/anything/unsure/stuck, " +
      "^ if/when in doubt, ^ if/when/whenever * stop/ask/tell/pause/let/flag and/me/first/$, ^ for ANY, before you",
    unless: "^ if/when you click/open/look/scroll/go/want/can, ^ after/while/when ING * i/it, ^ for all i",
    sample: "whenever you add a route, update the docs",
  },
  {
    name: "consent first",
    act: "standing",
    when: "^ CONSULT, UNASKED, i want/like/need to review/approve/see/check * before/first/each/every/ANY, " +
      "^ let me know before/whenever, ^ tell/show me * before/whenever/when",
    sample: "ask me about schema changes",
  },
  {
    name: "a state to hold",
    act: "standing",
    weight: 6,
    when: "^ HOLD !$/is/was, ^ careful, " +
      "^ mind/REQUEST keeping/using/leaving/avoiding/sticking/skipping/asking/holding, " +
      "^ only MEDDLE/ROUTINE/HOLD/TASK/work, ^ OTHER DET * until/unless/EACH_TIME, ^ ROUTINE/TASK * until/till, " +
      "^ call it/them/these/those/this, to/and/you/we keep/avoid/stick !ING/getting, " +
      "^ make sure * ANY/STAY/dont/doesnt/you/we, ^ ensure * ANY/STAY, leave * alone/as, " +
      "^ go slower/slowly/light/lighter/carefully/step, ^ slow down, " +
      "^ let the/PLURAL/OTHER * handle/deal/do/decide/fail",
    unless: "^ respond/reply to, until/till now, ^ keep getting/seeing, ^ remember when/how/what/the, " +
      "^ remember that _ with/from/where",
    sample: "leave the migrations alone",
  },
  {
    name: "one thing over another",
    act: "standing",
    weight: 4,
    when: "^ ROUTINE/go/do/we/you/try * INSTEAD, ^ rather than, ^ instead of, ^ switch/move to !DET, " +
      "^ ROUTINE/TASK * not/never DET, ^ ROUTINE * not/only !$, use/using * INSTEAD/not, nothing else",
    sample: "edit the templates instead",
  },
  {
    name: "how we do things",
    act: "standing",
    weight: 4,
    when: "" +
      "^ we !$/PAST/got/had/did/saw/ran/went/were/was/have/need/can/could/should/want/are/get/see/just/still/will/might, " +
      "we use/usually/normally/generally/typically/always/never/only/prefer/tend/dont/cant/shouldnt/must/avoid, " +
      "we do not, ^ were on/using/not/only/keeping/sticking/staying/targeting/moving/a, we are on/using/not/only, " +
      "we/weve switched/moved/migrated/dropped/stopped/agreed/decided/standardized/standardised, we have to, " +
      "we have a * rule/helper/wrapper/script, CUSTOM, ^ in/for/on REPO, " +
      "REPO uses/is/has/follows/targets/runs/doesnt, ^ our * BE/uses/use/runs/follows/requires, " +
      "^ we should ROUTINE !DET, ^ we just do/use/own, wants/want/expects/requires everything/all/every/us, " +
      "its fine/ok/okay to",
    sample: "we usually put fixtures next to the test",
  },
  {
    name: "taste",
    act: "standing",
    weight: 7,
    when: "i/id/would/we/wed LIKE, i/id really/much/generally/just/strongly/also/already/do/personally LIKE, " +
      "^ prefer, i/id like/love/want ING/PLURAL/ANY/BRIEF/WORK/when/no/things, i/id like/want * STAY/EACH_TIME, " +
      "not * fan, i like to/my/our, be nice/great/good/better/helpful/best if/to, ^ ideally, important that/to, " +
      "im tired/sick/wary, im not comfortable/keen, " +
      "i always/usually/never use/want/review/commit/squash/run/write, i dont think we/you should/need/want, " +
      "i dont see the need/point, ^ we want * STAY/ANY/WORK/PLURAL, i care about, annoys/bugs/bothers/drives me, " +
      "id avoid/keep/use/go/stick/leave, BE overkill/unnecessary/preferred/preferable, " +
      "^ would love/like/appreciate, id love/like for you, to prefer, prefers/preference/requirement, " +
      "feel better/safer/happier if, i want to understand/learn/follow * each/every/as",
    sample: "I'd rather you didn't mock the database",
  },
  {
    name: "the user's own job",
    act: "standing",
    weight: 5,
    when: "ill/i/me/will * myself/manually, ill/will handle/do/take/commit/push/merge/deploy/review, " +
      "^ let me do/handle/commit/push/merge/run, is/are mine, my job/call, " +
      "^ i do/handle/own/manage the/all/my/PLURAL/ING, ^ i commit/push/merge/deploy/review",
    unless: "i PAST/did/ran/had, ill take a",
    sample: "I'll handle the commits",
  },
  {
    name: "the agent's duty",
    act: "standing",
    weight: 6,
    when: "you MUST/dont, you do not, youre/are not/only allowed/supposed/to, youre supposed/meant, your job/role, " +
      "you can drop/omit/stop/just, youre ALLOWED to * only/but",
    unless: "you should see/have, if you",
    sample: "you shouldn't be editing snapshots by hand",
  },
  {
    name: "forbidden ground",
    act: "standing",
    when: "TABOO, ^ read-only/readonly, BE GUARDED, BE all/just/only/a/the GUARDED, points/pointing at/to GUARDED, " +
      "already running, " +
      "isnt/arent/not available/installed/supported on/here, can wait, doesnt/dont matter",
    sample: "the vendor folder is off limits",
  },
  {
    name: "rule about a kind of thing",
    act: "standing",
    weight: 6,
    when: "^ ANY/WORK * MUST/needs/need/gets/get/requires, ^ PLURAL MUST/get/need/use/take/follow/start, " +
      "must/mustnt !have, MUST STAY, shouldnt/cant/cannot change/touch/break/contain/depend/import, " +
      "shouldnt be PAST, WORK MUST, RESIDE, ^ PLURAL/WORK are/is PAST/always/never/written/kept/run/done, " +
      "^ WORK/PLURAL in/as/via/with/under/only, should be PAST * in/via/with/by/as/through, " +
      "^ everything/anything * BE/PLURAL * in/through/via/under, needs/need/requires/require * to run/build/work, " +
      "only works/runs from/with/inside/via, ^ can/could * PLURAL/WORK be/go/stay/live/use, to stay/remain, " +
      "^ PLURAL/WORK arent/isnt",
    unless: "^ users/customers/thanks/works/fails/happens/crashes, must be a/something/why, i/cant go, " +
      "should always/never have",
    sample: "new components should go in src/ui",
  },
  {
    name: "order about a kind of thing",
    act: "standing",
    weight: 4,
    when: "^ ROUTINE PLURAL/ANY/things/stuff * in/as/with/to/at/by/from/under/next/first/before/after, " +
      "^ ROUTINE * through/via/inside/using/everywhere, ^ ROUTINE/make * BRIEF WORK, ^ sign/pin * PLURAL, " +
      "^ OTHER/ROUTINE/TASK your WORK, ^ OTHER PLURAL/WORK with/as/by/like, ^ write/commit/document in/as/with, " +
      "^ ROUTINE often/early/frequently/regularly/separately",
    sample: "write comments in English",
  },
  {
    name: "verbless preference",
    act: "standing",
    weight: 5,
    when: "^ BRIEF, ^ more _ please/$, only please/$",
    sample: "small diffs please",
  },
  {
    name: "permission",
    act: "lift",
    when: "^ you can/may !see, ^ feel free, ^ go ahead/for, ^ youre/its ALLOWED to, ^ ALLOWED to, you are ALLOWED to",
    sample: "feel free to add a dependency",
  },
  {
    name: "one-off order",
    act: "order",
    when: "^ TASK/ROUTINE, ^ OTHER DET, ^ next !time",
    sample: "fix the failing test",
  },
];
