// What a message forbids and allows, where it says so plainly. Other wordings are left to the distiller's model.
import { ownSentences } from "./prose.ts";
import { clip } from "../text/strings.ts";
import { ACTIONS } from "./actions.ts";
import { TOOLS, WORDLIKE } from "../shell/programs.ts";
import { type Check, type CommandCheck, commandCheck } from "../shell/check.ts";
import { Scanner } from "./scanner.ts";
import { actionCheck, deed, patternsIn, place, rivalsOf, type Target, thing } from "./targets.ts";

type Reading = { act: "forbid"; rule: Check; quote: string } | { act: "allow"; rule: Target; lasting: boolean } | { act: "waive"; rule: CommandCheck; lasting: boolean } | { act: "undo" };
/** A form of clause: reads one at the scanner's place, or returns nothing. */
type Form = (scanner: Scanner) => Said[] | undefined | false;
type Said = Check | Exclude<Reading, { act: "forbid" }>;

const SENTENCE_CHARS = 600;
/** Of a long message, so many likely sentences at each end are read. The rest is left to the distiller. */
const END_SENTENCES = 30;
const QUOTE_CHARS = 300;

/** Where a clause may start. A subject before the verb rules it out: "the button shouldn't push". */
const CLAUSE = /`[^`]*`|^|[,;:(—–]|\.\.\.| -+ |\b(?:and|but|so|then|please|just|pls)\b|(?= without )/gi;
const LEAD_IN =
  "(?:(?:ok(?:ay)?|yes|yeah|yep|sure|great|good|alright|oh|also|now|please|pls|just|and|but|so|then|always|actually|" +
  "btw|again|for now|from now on|going forward|in (?:this|our) (?:repo|project|session)|for the rest of (?:this|the) \\w+|" +
  "whatever you do|remember(?: to| that)?|(?:make|be) sure(?: to| you| that you)|don't forget to|" +
  "(?:you|we) (?:must|should|need to|have to)(?! ?n[o'e])|i (?:want|need|'d like) you to)\\b,? ?)*";
const DONT =
  "(?:(?:you|we)(?: are|'re)? )?(?:don't|do not|never|must(?:n't| not| never)|should(?:n't| not| never)|may not|" +
  "not (?:allowed |permitted |supposed )?to)(?:,? ever,?| you| just)*(?: (?:try|attempt) to| auto(?:matically|-)?)?|" +
  "under no circumstances?(?: should you| are you to)?|i (?:don't|do not|never) want you(?: to)?|" +
  "i(?:'d| would)? (?:rather|prefer) (?:that )?(?:you|we) (?:didn't|don't|not)|(?:let's|try) not(?: to)?";
const REFRAIN =
  "nothing (?:(?:should|must|may|can|is to) be|gets)|avoid|refrain from|hold off(?: on)?|wait (?:with|on)|" +
  // "Stop docker" is an order, and "stop using docker" a rule.
  "(?:stop|quit)(?= (?:\\w+ )?[\\w-]+ing\\b)";
/** An order to do some work, with no clause in it that "without" could belong to instead. */
const TASK =
  /^(?:\w+, |(?:please|now|just|then) )*(?:fix|do|get|add|update|change|refactor|implement|finish|solve|resolve|apply|write|rewrite|rename|move|remove|clean|upgrade|commit|continue|try|make (?:the|this|these) changes?)\b(?!.*(?:\b(?:not|never|no|you|that|which|where|why|when|if|so|to|can|should|before)\b|n't))/i;
const ASK_ME =
  "(?:ask|check with|confirm with|wait for)(?: me| us| (?:for )?(?:my )?(?:ok|approval|permission|confirmation|" +
  "review|go-ahead))?(?: first)?|get (?:my )?(?:ok|approval|permission)|let me (?:review|look|check)(?: \\w+){0,2}?";
const BEFORE = "(?:before|prior to)(?: (?:you|we)(?: ever)?| every| each| any)?";
const PASSES =
  "(?:(?:must|should|has to|have to|needs? to|has|have) )?(?:all )?(?:pass~|succeed~|(?:is|are|be) (?:green|clean|passing))";
const BANNED = "(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not (?:allowed|permitted)|off[- ]limits)";
const FROZEN = `${BANNED}|(?:is|are) (?:read[- ]only|frozen)|(?:must|should|is|are)(?:n't| not| never) (?:to )?be ` +
  "(?:edited|changed|modified|touched)|(?:must |should )?(?:stay|remain)s? (?:untouched|unchanged|as (?:it )?is)";
/** What may follow a rule without narrowing it. Anything else, as in "don't push to the stack", makes it not plain. */
const END =
  "$|[.,;:!()—–]|-+ |until|till?|unless|without|before|yet|(?:right |just )?now|today|tonight|again|any ?more|" +
  "anything|at all|ever|either|here|please|pls|though|because|since|as|so|but|and|or|while|during|directly|yourself|anywhere|" +
  "automatically|manually|by hand|on your own|on my behalf|under any|no matter|whatever|even|from (?:now|here)|going forward|" +
  "(?:in|for|on) (?:the rest|now|me|any(?:thing)?|the moment|the time|(?:this|our|the) (?:repo\\w*|project|session|task|one|" +
  "codebase|machine|branch|pr|change|conversation))|this (?:session|time|week)|(?:when|after) (?:you|each|every)|" +
  "i|i'll|i'm|we|it's|they're|that's|just|only|thanks|first|too|except|other than|instead|locally";
const ONCE = /\b(?:once|this (?:one|time)|that one|for (?:now|this))\b/i;
const FOR_GOOD = /\b(?:from now on|always|any ?more|going forward|whenever|no longer|again|(?:switch|go)\w* back)\b/i;
/** The sentence is about later, or about what the writer will do. */
const NOT_NOW =
  /\b(?:i(?:'ll| will| can| did| already)|let me|later|tomorrow|(?:when|once|after|if|until) (?:i|we)\b)/i;

/** The forms that can forbid, each with words that it can't do without. Compiling a form costs a hook more than using it. */
const FORBIDDING: [Form, { test(text: string): boolean }][] = [
  [swap, { test: (text) => CONTRAST.test(text) && namesProgram(text) }],
  [first, /\b(?:before|prior to)\b|\bonly\b[^]{0,200}\b(?:after|once|if|when)\b/i],
  [
    ban,
    /\b(?:don['’]?t|(?:must|should)n['’]?t|didn['’]t|not|never|no|nothing|avoid|stop|quit|refrain|hold off|wait|before|prior to)\b/i,
  ],
  [
    hands,
    /\b(?:hands off|(?:stay|keep) (?:out of|away from)|alone|untouched|unchanged|intact|as[- ](?:it |they )?(?:is|are)|read[- ]only|leave .{1,200} be)\b/i,
  ],
  [sparing, /\bwithout \w+ing\b/i],
  [pending, /\bun(?:committed|staged|pushed)\b/i],
  [kept, /\b(?:i['’]ll|i will|let me|to me)\b/i],
  [
    stated,
    /\b(?:forbidden|banned|prohibited|allowed|permitted|off[- ]limits|read[- ]only|frozen|be (?:edited|changed|modified|touched)|untouched|unchanged|as (?:it )?is)\b/i,
  ],
];
const CONTRAST = /\b(?:not|never|no|instead of|rather than|over|in place of|only|exclusively)\b/i;
const ALLOWING: Form[] = [stated, waiver, lift, request];

/** What the writer's own sentences in a text forbid and allow, in order. */
export function readingsOf(text: string): Reading[] {
  return read(text, ALLOWING);
}

/** Only what they forbid, which is much quicker to find. */
export function forbiddenBy(text: string): Extract<Reading, { act: "forbid" }>[] {
  return text.length > SENTENCE_CHARS || formsFor(text).length > 0
    ? read(text, []).filter((reading) => reading.act === "forbid")
    : [];
}

function namesProgram(text: string): boolean {
  return /[`"“]|(?<!\w)['‘]| --?\w|\.\/|\.sh\b/.test(text) ||
    text.toLowerCase().split(/[^\w-]+/).some((word) => TOOLS.has(word) || WORDLIKE.has(word));
}

function formsFor(text: string): Form[] {
  return FORBIDDING.filter(([, cue]) => cue.test(text)).map(([form]) => form);
}

function read(text: string, allowing: Form[]): Reading[] {
  const all = ownSentences(text).filter((sentence) => sentence.length <= SENTENCE_CHARS),
    forbidding = all.map(formsFor);
  const cued = [...all.keys()].filter((i) => forbidding[i]!.length > 0);
  for (const i of cued.slice(END_SENTENCES, -END_SENTENCES)) forbidding[i] = [];
  return all.flatMap((sentence, i) => {
    const forms = [...forbidding[i]!, ...i < END_SENTENCES || i >= all.length - END_SENTENCES ? allowing : []];
    if (forms.length === 0) return [];
    const quote = clip(sentence.replace(/^[-*+•] /, ""), QUOTE_CHARS);
    return clausesOf(spelledOut(tidied(sentence), all[i - 1] ?? ""), forms).map((said): Reading =>
      "act" in said ? said : { act: "forbid", rule: said, quote }
    );
  });
}

/** What a bare "yes" allows, given the question that it answers: "Shall I commit and push?" */
export function readingsOfAssent(reply: string, question: string): Reading[] {
  if (
    !/^(?:y|yes|yeah|yep|ok(?:ay)?|sure|go ahead|do it|please do)\b(?:[ ,.!]+(?:please|do it|go ahead|thanks))*\W*$/i
      .test(reply)
  ) {
    return [];
  }
  const offer = /\b(?:shall I|should I|can I|may I|me to|ready to|ok to) ([^?]{1,200})\?[^?]*$/i.exec(question)?.[1];
  return offer ? readingsOf(offer).filter(({ act }) => act === "allow") : [];
}

/** One spelling for quotes and apostrophes, and no marks of Markdown. */
function tidied(sentence: string): string {
  return sentence.replace(/\s+/g, " ").replace(/[‘’]/g, "'").replace(
    /["“]([^"“”`]*)["”]|(?<!\w)'([^'`]+)'(?!\w)/g,
    "`$1$2`",
  )
    .replace(/^(?:[^\w`./*~-]|[-*] |\d+[.)] )+/, "").replace(
      /(?<![/*])\*\*(?![/*.]\w|\/)|(?<!\w)__(?=\w+ )|(?<= \w+)__(?!\w)/g,
      "",
    )
    .replace(/\b(don|mustn|shouldn)t\b/gi, "$1't");
}

/** "dist/ is generated, so don't edit it": the pronoun is the file or the code before it, if there is only one. */
function spelledOut(sentence: string, previous: string): string {
  return sentence.replace(
    /(?<=\b(?:edit|touch|modify|change|leave|run) )(?:it|them|(?:that|those) files?)\b/i,
    (word, at) => {
      const named = (text: string) =>
        text.match(/`[^`]+`|(?<![\w/.:])[\w.-]*(?:\/[\w/.*-]*[\w/*]|\/|\w\.[a-z]{2,}\b)/g);
      const earlier = named(sentence.slice(0, at)) ?? (at < 30 ? named(previous) : null);
      return earlier?.length === 1 ? earlier[0] : word;
    },
  );
}

function clausesOf(sentence: string, forms: Form[]): Said[] {
  if (
    /^(?:(?:actually|ok|oh),? )?(?:scratch that|never ?mind(?: that)?|(?:forget|ignore) (?:that|what i (?:just )?said)(?: rule)?)\W*$/i
      .test(sentence)
  ) {
    return [{ act: "undo" }];
  }
  const isQuestion = /\?[\s!)]*$|^(?:why|what(?! i )|how|should (?:i|we)|did|does|is it|do (?:you|we|i))\b/i.test(
    sentence,
  );
  if (isQuestion && !/\b(?:can|could|would|will) (?:you|we)(?! not)\b/i.test(sentence.slice(0, 40))) return [];
  // A rule with a condition can't be checked, and one in a description of what to build isn't for the agent.
  const isHedged = isQuestion ||
    /^(?:if(?! you)|when(?! you)|imagine|suppose)\b|\b(?:that|which|should|to) (?:says?|prints?|reads?|shows?|tells?)\b/i
      .test(sentence);
  const found: Said[] = [];
  let reached = 0;
  for (const { 0: mark, index } of sentence.matchAll(CLAUSE)) {
    const start = mark.startsWith("`") ? index === 0 ? 0 : -1 : index + mark.length;
    if (start < reached) continue;
    const scanner = new Scanner(sentence, start);
    scanner.take(LEAD_IN);
    for (const form of isHedged ? forms.filter((form) => form === request) : forms) {
      const said = scanner.attempt(() => form(scanner));
      if (!said) continue;
      found.push(...said);
      reached = scanner.at;
      break;
    }
  }
  return found;
}

/** "use pnpm, not npm"; "instead of npm, use pnpm"; "only use pnpm". */
function swap(scanner: Scanner): Said[] | undefined | false {
  const USE = "(?:we |(?:this|the|our) (?:repo\\w*|project|codebase|team) |let's )?(?:always |only )?" +
    "(?:use~|run|prefer|stick (?:to|with)|switch(?:ed)? to)";
  const tools = () => scanner.list(() => thing(scanner, false) ?? scanner.attempt(() => program(scanner)));
  let unwanted = scanner.attempt(() => scanner.take("instead of(?: using)?|rather than") && tools());
  const verb = scanner.take(`,? ?${USE}`)?.[0],
    wanted = scanner.attempt(() => thing(scanner, false) ?? program(scanner));
  if (!wanted) return undefined;
  if (!unwanted && verb && (/only/i.test(verb) || scanner.take("only|exclusively")) || scanner.take("only")) {
    if (scanner.sees(END)) unwanted = rivalsOf(wanted[0]!);
  }
  unwanted = scanner.attempt(() =>
    scanner.take(
      "(?: ?(?:here|(?:for|in|to) [\\w -]{1,40}?))?[,;]? ?[(—–-]* ?(?:(?:and |but )?(?:not|never|no)|instead of|rather than|over|in place of)" +
        "(?: us(?:e|ing))?",
    ) && tools()
  ) ?? unwanted;
  // "Use tabs, not spaces" has the same form, so a program must be among them.
  const known = (names: ReadonlySet<string>) => ({ commands }: CommandCheck) =>
    names.has(commands[0]![0]!) || commands[0]![0] === "*";
  const all = [...wanted, ...unwanted ?? []];
  if (
    !unwanted?.length ||
    !(all.some(known(TOOLS)) || all.every(known(WORDLIKE)) || unwanted.some(({ name }) => name.includes(" ")))
  ) {
    return undefined;
  }
  const except = wanted.flatMap(({ commands }) => commands);
  return (scanner.sees(END) || scanner.sees("for|in|to|when")) && [
    ...wanted.map((rule) => ({ act: "allow" as const, rule, lasting: true })),
    // `pytest -x` instead of `pytest` is an exception to it, but `git push` instead of `git push -f` is none.
    ...unwanted.map((rule) => ({
      ...rule,
      except: except.filter((words) => !rule.name.startsWith(`${words.join(" ")} `)),
    })),
  ];
}

/** One word or piece of code, which may be a program that we don't know. */
function program(scanner: Scanner): CommandCheck[] | undefined {
  const match = scanner.take("`([^`]+)`|(?!not|the|an?\\b)([a-z][\\w-]*)");
  return patternsIn(match?.[1] ?? match?.[2] ?? "")?.map(commandCheck);
}

/** "run `make lint` before you commit"; "before pushing, run the tests"; "only commit after the tests pass". */
function first(scanner: Scanner): Said[] | undefined {
  return scanner.attempt(() => {
    const checks = checksOf(scanner);
    return checks && pairs(checks, scanner.take(`(?:first|again)?,? ?${BEFORE}`) && commands(scanner, false, false));
  }) ?? scanner.attempt(() => {
    const deeds = scanner.take(BEFORE) && commands(scanner, false, false);
    return deeds && scanner.take(`[,:]? ?${LEAD_IN}`) && pairs(checksOf(scanner), deeds);
  }) ?? scanner.attempt(() => {
    const only = scanner.take("only"), deeds = commands(scanner);
    if (!deeds || !scanner.take(only ? "after|once|if|when" : "only (?:after|once|if|when)")) return undefined;
    return scanner.sees("i|we") ? deeds : pairs(checksOf(scanner), deeds);
  });
}

function checksOf(scanner: Scanner): CommandCheck[] | undefined {
  scanner.take("(?:make sure|ensure|check|verify)(?: that)?|(?:you(?:'ve| have)? |having )?(?:first )?");
  const checks = commands(scanner, true);
  scanner.take(`${PASSES}|and (?:make sure|ensure) (?:it|they) pass~`);
  return checks;
}

function pairs(checks: CommandCheck[] | undefined, deeds: CommandCheck[] | undefined): Check[] | undefined {
  return checks && deeds?.flatMap((before) => checks.map((first): Check => ({ kind: "first", first, before })));
}

function commands(scanner: Scanner, nounsFirst = false, commas = true): CommandCheck[] | undefined {
  const named = () => thing(scanner, false);
  const all = scanner.list<Target>(() => nounsFirst ? named() ?? deed(scanner) : deed(scanner) ?? named(), commas);
  return all?.every((rule) => rule.kind === "command") ? all : undefined;
}

/** "don't push"; "no commits until I've looked"; "ask before you deploy"; "don't commit without running the tests". */
function ban(scanner: Scanner): Said[] | undefined | false {
  // "It commits but never pushes" tells what something does.
  const order = scanner.attempt(() =>
    scanner.take(DONT) && !scanner.sees("(?!pass|bypass|mess|aws|ls)[a-z-]+(?:s|ed)")
  );
  // "Don't just commit, push too" asks for both.
  if (order && /just$/i.test(scanner.text.slice(0, scanner.at)) && /\b(?:too|also|as well)\b/i.test(scanner.text)) {
    return undefined;
  }
  const nouns = !order && scanner.take("no(?: more)?|i (?:don't|do not) want(?: any)?|there should be no");
  if (!order && !nouns && !scanner.take(`${REFRAIN}|(?:${ASK_ME}) ${BEFORE}`)) return undefined;
  // "No tests" and "no build" mostly report that there are none.
  if (nouns && scanner.sees("(?:unit )?tests?|builds?|lint\\w*|servers?|migrations?|formatters?")) return undefined;
  let kind: Target["kind"] | undefined;
  const rules = scanner.list<Target>(() => {
    const { at } = scanner, found = deed(scanner) ?? thing(scanner, false);
    // "Don't use npm, use pnpm": what follows a comma is in the list only if the list goes on.
    const isNewClause = scanner.text[at - 1] === "," && !scanner.sees(",|or|nor|and") &&
      (!scanner.sees("$|[.!]") || /^ ?(?:use|run|do) |\b(?:it|this)$/i.test(scanner.text.slice(at, scanner.at)) ||
        !/,.*,$/.test(scanner.text.slice(0, at)));
    const isOffer = /\b(?:and|,)$/.test(scanner.text.slice(0, at)) &&
      (scanner.sees("instead") || /^ ?use /i.test(scanner.text.slice(at)));
    // "Don't push and run the tests" asks for the tests, and "don't touch dist/ and commit" for the commit.
    kind ??= found?.[0]?.kind;
    const isOrder = /\band$/i.test(scanner.text.slice(0, at)) &&
      (/^ ?run /i.test(scanner.text.slice(at)) || found?.[0]?.kind !== kind);
    return isNewClause || isOffer || isOrder ? undefined : found;
  });
  if (!rules) return undefined;
  const deeds = rules.filter((rule) => rule.kind === "command");
  const checks = scanner.attempt(() => scanner.take("without|until|till|unless|before") && checksOf(scanner));
  if (checks && deeds.length > 0) return pairs(checks, deeds);
  const failing = scanner.attempt(() => {
    const checks = scanner.take("if|when|while") && commands(scanner, true);
    return scanner.take("fail~|(?:is|are) (?:failing|red|broken)") && checks;
  });
  return failing ? pairs(failing, deeds) : scanner.sees(END) && excepted(scanner, rules);
}

/** Adds what follows "except", or the tool that is offered instead. */
function excepted(scanner: Scanner, rules: Target[]): Target[] {
  const ahead = new Scanner(scanner.text, scanner.at);
  const offered = ahead.take("[,;]? ?[(—–-]* ?(?:except(?: for)?|other than|apart from|(?:always |just |only )?use)");
  const paths = offered && ahead.attempt(() => ahead.list(() => place(ahead)));
  const tools = offered && !paths && ahead.list(() => thing(ahead, false));
  return rules.map((rule) => {
    if (rule.kind === "path") return paths ? { ...rule, except: paths.map(({ glob }) => `**/${glob}`) } : rule;
    const others = (tools || []).filter(({ name }) => !rule.name.startsWith(name)).flatMap(({ commands }) => commands);
    return others.length > 0 ? { ...rule, except: [...rule.except ?? [], ...others] } : rule;
  });
}

/** "leave migrations/ alone"; "stay out of vendor/". */
function hands(scanner: Scanner): Said[] | undefined | false {
  const away = scanner.take("(?:keep your )?hands off(?: of)?|(?:stay|keep) (?:out of|away from)");
  const paths = (away || scanner.take("leave|keep|treat")) && scanner.list(() => place(scanner));
  const alone = away ||
    scanner.take(
      "alone|untouched|unchanged|intact|be|(?:exactly )?as[- ](?:it |they )?(?:is|are)|(?:as )?read[- ]only",
    );
  return paths && alone && scanner.sees(END) && excepted(scanner, paths);
}

/** "fix it without committing"; "refactor this without touching api.ts". Other commands there mostly describe the product. */
function sparing(scanner: Scanner): Said[] | undefined | false {
  const task = scanner.text.slice(0, scanner.at);
  const rules = scanner.take("without(?= \\w+ing\\b)") && TASK.test(task) && scanner.list(() => deed(scanner));
  return rules && rules.every((rule) => rule.kind === "path" || rule.commands[0]![0] === "git") && scanner.sees(END) &&
    excepted(scanner, rules);
}

/** "leave the changes uncommitted". */
function pending(scanner: Scanner): Said[] | undefined | false {
  const undone = scanner.take(
    "(?:leave|keep) (?:it|them|everything|(?:all )?(?:the|your) (?:changes?|work)) un(?=\\w)(\\w+)",
  )?.[1];
  return undone !== undefined && scanner.sees(END) &&
    deed(new Scanner(undone))?.filter(({ kind }) => kind === "command");
}

/** "I'll push it myself"; "leave the commits to me". */
function kept(scanner: Scanner): Said[] | undefined | false {
  const opening = scanner.take("(?:i'll|i will|let me)( handle| do| take care of)?|(leave)");
  const deeds = opening && scanner.list(() => {
    scanner.take("the|all");
    return commands(scanner);
  });
  return deeds &&
    (scanner.take(opening[2] ? "to me" : "myself|manually") || Boolean(opening[1]) && scanner.sees(END)) && deeds;
}

/** "vendor/ is off limits"; "force-pushing is forbidden"; "npm is fine now". */
function stated(scanner: Scanner): Said[] | undefined | false {
  const subjects = scanner.list<Target>(() => deed(scanner) ?? place(scanner) ?? thing(scanner, false));
  if (!subjects) return undefined;
  if (scanner.take(subjects[0]!.kind === "path" ? FROZEN : BANNED)) return scanner.sees(END) && subjects;
  // "The build is fine" is news, unless it says that something has changed.
  const freed = scanner.take(
    "(?:is|are) (?:now )?(?:allowed|permitted|fair game|no longer (?:off[- ]limits|\\w+)|(?:fine|ok(?:ay)?)(?= now| again| to| from| this))",
  );
  return freed && allowed(subjects, !ONCE.test(scanner.text));
}

/** "skip the linter this time"; "no need to run the tests any more". */
function waiver(scanner: Scanner): Said[] | undefined {
  const opening = scanner.take(
    "(?:you can )?skip|no need (?:to|for)|you (?:don't|do not|no longer) (?:need|have) to|don't bother(?: with)?",
  );
  const lasting = !ONCE.test(scanner.text) && (FOR_GOOD.test(scanner.text) || /before/i.test(scanner.text));
  return opening && commands(scanner, true)?.map((rule) => ({ act: "waive", rule, lasting }));
}

/** "you can push now"; "forget the rule about npm". */
function lift(scanner: Scanner): Said[] | undefined | false {
  if (/\b(?:rule|ban|restriction|what i said|freeze)\b/i.test(scanner.text)) {
    const lifts = scanner.take("forget|ignore|drop|scrap|scratch|lift|disregard|cancel|never ?mind|i'm lifting") ||
      scanner.sees("the [^,;]{1,60} (?:is (?:lifted|over|gone|off)|no longer applies|doesn't apply)");
    if (lifts) {
      const named = mentions(new Scanner(scanner.text.replace(/\bno-/g, "no "), scanner.at));
      const lasting = !ONCE.test(scanner.text);
      const waived = named.filter((rule) => rule.kind === "command").map((rule): Said => ({
        act: "waive",
        rule,
        lasting,
      }));
      return [...allowed(named, lasting), ...waived];
    }
  }
  const opening = scanner.take(
    "(?:you|we)(?: can| may|(?:'re| are) (?:now )?(?:free|allowed|clear|good|ok) to)(?: now)?(?: go ahead and)?|feel free to|" +
      "(?:it's |it is )?(?:now )?(?:ok(?:ay)?|fine|safe) to",
  );
  const from = scanner.at, rules = opening && scanner.list(() => deed(scanner));
  const isThisOne = /\b(?:it|this|that|these)\b/i.test(scanner.text.slice(from, scanner.at));
  return rules && (scanner.sees(END) || scanner.sees("when\\w*|if|freely")) &&
    !/\b(?:when|once|after|if) (?:i|we)\b/i.test(scanner.text) &&
    allowed(rules, !ONCE.test(scanner.text) && !isThisOne);
}

/** "ok, push it"; "can you add an index in migrations/?" */
function request(scanner: Scanner): Said[] | undefined | false {
  if (
    NOT_NOW.test(scanner.text.slice(0, scanner.at + 50)) ||
    /\b(?:not|never|don't)\b[^,;:.]*$/i.test(scanner.text.slice(0, scanner.at).replace(/.*\bbut\b/, ""))
  ) {
    return undefined;
  }
  scanner.take("(?:(?:can|could|would|will) (?:you|we)|let'?s|go(?: ahead)?(?: and)?|time to|please|now|just| )*");
  const lasting = FOR_GOOD.test(scanner.text.replace(/\bagain\b/i, "")) && !ONCE.test(scanner.text);
  if (scanner.take("ship it")) return allowed([actionCheck(ACTIONS.find(({ name }) => name === "git push")!)], false);
  const asked = scanner.attempt(() => {
    if (scanner.sees("[a-z-]+(?:ing|ed|es|its)")) return undefined;
    const rules = scanner.take("(?:switch|go) back to") ? thing(scanner, false) : deed(scanner);
    const isOrder = scanner.sees(END) ||
      scanner.sees(
        "\\?|the|an?|all|my|your|with|what|for|to(?! the (?:stack|array|queue|list))|in|on|when|if|once|after",
      );
    return isOrder && rules;
  });
  if (asked) {
    const ahead = new Scanner(scanner.text, scanner.at);
    const skipped = ahead.take("without") && commands(ahead, true) || [];
    return [...allowed(asked, lasting), ...skipped.map((rule): Said => ({ act: "waive", rule, lasting: false }))];
  }
  const edits = scanner.take(
    "add|create|write|fix|update|edit|change|modify|bump|remove|delete|rename|regenerate|install",
  );
  // Git's verbs are everyday nouns too: "fix the push notifications", "write a commit message".
  const isMeant = (rule: Target) =>
    rule.kind === "path" ||
    TOOLS.has(rule.name.split(" ")[0]!) && (!rule.name.startsWith("git ") || scanner.text.includes(rule.name));
  return edits && allowed(mentions(scanner).filter(isMeant), false);
}

/** Every command and file that the rest of a clause names. */
function mentions(scanner: Scanner): Target[] {
  const found: Target[] = [];
  while (!scanner.sees("$|[,;(]|but|and|without|not|like|based|from|using the|so")) {
    const named = deed(scanner) ?? place(scanner) ?? thing(scanner, false);
    if (named) found.push(...named);
    else if (!scanner.take("`[^`]*`|[^\\s,;]+")) break;
  }
  return found;
}

/** Asking for a pull request asks for the push too, but only that once. */
function allowed(rules: Target[], lasting: boolean): Said[] {
  return rules.flatMap((rule) => {
    const needs = rule.kind === "command" && ACTIONS.find(({ name }) => name === rule.name)?.needs || [];
    const implied = ACTIONS.filter(({ name }) => needs.includes(name)).map(actionCheck);
    return [{ act: "allow", rule, lasting }, ...implied.map((rule): Said => ({ act: "allow", rule, lasting: false }))];
  });
}
