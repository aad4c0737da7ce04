// Each message is read once, when it arrives. What the reader finds is stored as verdicts, and folded into what stands.
import { ownSentences } from "../language/prose.ts";
import { type Finding, ordersIn, readBans, readMessage } from "../language/read.ts";
import { isSwap, supersedes } from "../language/supersede.ts";
import { weightOfMessage } from "../language/weight.ts";
import { LIMITS } from "../limits.ts";
import { isConfining } from "../shell/check.ts";
import { latestMessages, refold } from "../session/messages.ts";
import { Draft } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import { erasedSince, wasErased } from "../store/erased.ts";
import { learningById, learningsQuoting } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import {
  CONTEXTS,
  type Message,
  MESSAGES,
  REPLIES,
  STANDING,
  type Standing,
  type Verdict,
  VERDICTS,
} from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { fold, foldedWith, ruleId } from "./fold.ts";
import { related, weigh } from "./learnings/remember.ts";
import { rulingOn } from "./release.ts";
import { CUT, outdatedRules } from "./standing.ts";
import { distilledFrom, type Folded, takeBack } from "./take_back.ts";

type NewVerdict = Pick<Verdict, "quote" | "ruling"> & Partial<Verdict>;

/** `ends` is for a hook: it reads the two ends of a long message, and only the latest of many. The worker reads the rest. */
type Extent = "ends" | "whole";

/** A message as the reader has it. `words` are as much of its `text` as was read. */
interface Reading {
  text: string;
  words: string;
  findings: Finding[];
  /** The sentences that may replace an earlier rule. */
  orders: string[];
}

/** How much a hook reads in all, and how much each message counts for besides its text. */
const [HOOK_CHARS, MESSAGE_CHARS] = [50_000, 200];
/** What is left of a verdict whose words are gone, or were never the user's. */
const VOID = { quote: "", because: "", ruling: { act: "erased" } } as const;
/** How much of each end of a long message a hook reads. */
const END_CHARS = 700;
/** How many of the latest rules a new message is compared with, and how many of its swaps with the learnings. */
const MOST_COMPARED = { rules: 100, swaps: 5 };

/** Reads the messages that are unread, and brings what stands up to date. New ones at the end are only added to it. */
export function hear(session: Draft, extent: Extent = "ends"): void {
  const [stored] = session.rows(STANDING);
  if (stored && session.changed(MESSAGES).length === 0) return;
  const latest = latestMessages(session), known = latest.findIndex(({ id }) => id === stored?.last) + 1;
  const goesOn = stored && known > 0;
  const earlier = Map.groupBy(goesOn ? [] : session.rows(VERDICTS), foldedWith);
  const messages = goesOn ? latest.slice(known) : session.rows(MESSAGES);
  const isUnread = ({ gone, read }: Message) => !gone && read !== "whole" && read !== extent;
  let room = extent === "whole" ? Infinity : HOOK_CHARS;
  // A message may replace what an earlier one says, so those after one that was put off are read again with it.
  const putOff = extent === "whole" ? messages.findIndex(({ gone, read }) => !gone && read === "ends") : -1;
  const readNow = new Set(
    messages.filter((message, i) => isUnread(message) || putOff >= 0 && i > putOff && !message.gone).reverse()
      .filter(({ text }) => (room -= Math.min(text.length, LIMITS.readAtOnceChars) + MESSAGE_CHARS) >= 0),
  );
  let standing = goesOn ? stored : STANDING.blank, previous: Folded | undefined;
  for (const message of messages) {
    let verdicts = earlier.get(message.id) ?? [];
    if (readNow.has(message)) {
      const reading = read(session.db, message, extent), undoing = reading.findings.find((one) => one.act === "undoes");
      if (undoing && previous) {
        const undone = takeBack(session, previous, { message, undoing, findings: reading.findings });
        standing = fold(previous.before, session.id, previous.message, [...previous.verdicts, ...undone]);
      } else if (undoing && goesOn) {
        // What stood before the previous message isn't stored.
        refold(session);
        return hear(session, extent);
      }
      verdicts = judge(session, message, reading, standing, verdicts);
    } else if (isUnread(message)) session.put(MESSAGES, { ...message, read: "ends" });
    previous = { before: standing, message, verdicts };
    standing = fold(standing, session.id, message, verdicts);
  }
  session.put(STANDING, standing);
}

/** A stored session, with what stands worked out if that is missing. */
export function heard(db: Database, id: string, extent: Extent = "whole"): Draft {
  const session = new Draft(db, id);
  hear(session, extent);
  return session;
}

/** Adds verdicts of the model's or the user's, which may be on any message, and works out again what stands. */
export function give(session: Draft, verdicts: Omit<Verdict, "id">[]): void {
  for (const verdict of verdicts) session.add(VERDICTS, verdict);
  refold(session);
  hear(session, "whole");
}

/** Takes the words of some messages that are gone out of the verdicts. Returns the learnings that they had made. */
export function eraseVerdicts(session: Draft, messages: Message[]): string[] {
  const ids = new Set(messages.map(({ id }) => id));
  // What a message lifted stands again without it. A verdict by command counts from some message, but is not that message's.
  const own = session.rows(VERDICTS).filter((one) =>
    ids.has(one.message) || (ids.has(one.since) && one.judge !== "command")
  );
  for (const verdict of own) session.put(VERDICTS, { ...verdict, ...VOID });
  // The reply to a message may retell it.
  for (const { message } of session.rows(REPLIES)) if (ids.has(message)) session.remove(REPLIES, message);
  refold(session);
  return own.flatMap(({ ruling, judge }) =>
    (ruling.act === "stands" || ruling.act === "saved" && judge === "command") && ruling.learning || []
  );
}

/** Undoes what came of some messages that the user took back, with the learnings that only they had taught. */
export function withdraw(session: Draft, messages: Message[]): void {
  if (messages.length === 0) return;
  const { db } = session;
  const said = eraseVerdicts(session, messages).flatMap((learning) => learningById(db, learning) ?? []);
  const distilled = distilledFrom(session, messages);
  for (const learning of new Map([...said, ...distilled].map((one) => [one.id, one])).values()) {
    if (!session.rows(MESSAGES).some(({ text }) => text.includes(learning.quote))) {
      session.also({ kind: "unteach", learning: learning.id });
    }
  }
}

/** Reads as much of a message as there is time for. */
function read(db: Database, message: Message, extent: Extent): Reading {
  const text = withoutErased(db, message), words = extent === "whole" ? text : endsOf(text);
  // The agent wrote a plan's title.
  if (message.channel === "plan") return { text, words, findings: [], orders: [] };
  // The end of a long message may be part of a paste, so it only gives guards, until the whole has been read. Text that
  // was kept by command is an instruction already, and is no answer to anything.
  if (words !== text || message.channel === "kept") return { text, words, findings: readBans(words), orders: [] };
  const findings = readMessage(text, message.asked);
  return { text, words, findings, orders: ordersIn(text, findings) };
}

/** Marks a message as read and adds its verdicts. Returns them with the verdicts that were `given` earlier. */
function judge(session: Draft, message: Message, reading: Reading, standing: Standing, given: Verdict[]): Verdict[] {
  const { text, words, findings } = reading, weight = weightOfMessage(text, message.asked);
  session.put(MESSAGES, { ...message, text, read: words === text ? "whole" : "ends", weight });
  const isJudged = ({ quote }: Finding) =>
    given.some((one) => one.message === message.id && one.ruling.act === "stands" && one.quote.includes(quote));
  const found = [
    ...saidAgain(session, message, standing),
    ...contradicted(session, message, reading, standing),
    ...findings.filter((finding) => finding.act !== "undoes").flatMap((finding): NewVerdict[] => {
      const { quote, ...ruling } = finding;
      if (finding.act === "releases") {
        return [rulingOn(session, message, finding) ?? []].flat().map((ruling) => ({ quote, ruling }));
      }
      if (finding.act !== "stands") return [{ quote, ruling } as NewVerdict];
      return isJudged(finding)
        ? []
        : [{ quote, ruling: { act: "stands", learning: teach(session, message, finding) } }];
    }),
  ];
  const isSame = (a: NewVerdict) => (b: NewVerdict) =>
    a.quote === b.quote && JSON.stringify(a.ruling) === JSON.stringify(b.ruling);
  const mistaken = given.filter((one) =>
    one.judge === "form" && one.ruling.act === "forbids" && !found.some(isSame(one))
  );
  for (const verdict of mistaken) session.put(VERDICTS, { ...verdict, ...VOID });
  const from = { message: message.id, since: message.id, at: message.at };
  const added = found.filter((one) => !given.some(isSame(one))).map((one) =>
    session.add(VERDICTS, { ...from, ...one })
  );
  return [...given.filter((one) => !mistaken.includes(one)), ...added];
}

/** A message's text without the sentences that were erased since it was said, as it may be read after that. */
function withoutErased(db: Database, { text, scope, at }: Message): string {
  if (!erasedSince(db, at)) return text;
  const forms = readMessage(text).filter((finding) => finding.act === "stands");
  const isErased = (words: string | undefined) => words && wasErased(db, words, scope, at);
  return [
    ...forms.filter(({ quote, lesson }) => isErased(quote) || isErased(lesson)).map(({ quote }) => quote),
    ...ownSentences(text).filter(isErased),
  ]
    .reduce((rest, words) => rest.replace(words, CUT), text);
}

/** The whole lines or sentences at the two ends of a long text. A fence that opens or closes between them still does. */
function endsOf(text: string): string {
  if (text.length <= LIMITS.readAtOnceChars) return text;
  const head = /^[^]*(?:\n|[.!?] )/.exec(text.slice(0, END_CHARS))?.[0] ?? "";
  const tail = /(?:\n|[.!?] )([^]*)/.exec(text.slice(-END_CHARS))?.[1] ?? "";
  const fences = text.slice(head.length, text.length - tail.length).match(/^\s*```/gm)?.length ?? 0;
  return `${head}\n\n${fences % 2 === 1 ? "```\n" : ""}${tail}`;
}

/** Words that are said again would join their earlier rule, and end with it if its learning has ended. */
function saidAgain(session: Draft, { text, at }: Message, { rules }: Standing): NewVerdict[] {
  const repeated = rules.filter(({ learning, state, quote }) =>
    learning && state !== "dropped" && text.includes(quote) && (learningById(session.db, learning)?.updated ?? 0) <= at
  );
  return outdatedRules(session, repeated).map(({ message, quote }) => ({
    message,
    quote,
    ruling: { act: "outdated" },
  }));
}

/** "Use pnpm, not npm" ends a rule to use npm, and keeps such a learning out of this session. */
function contradicted(
  session: Draft,
  message: Message,
  { findings, orders }: Reading,
  { rules }: Standing,
): NewVerdict[] {
  // Two rules that each confine the work to a place of their own would leave it none.
  const confining = message.channel !== "kept" &&
    findings.find((finding) => finding.act === "forbids" && isConfining(finding.check))?.quote;
  const lifted = rules.filter(({ state }) => state === "standing")
    .slice(-MOST_COMPARED.rules).flatMap((rule): NewVerdict[] => {
      const isMoved = rule.quote !== confining && rule.guards.length > 0 &&
        rule.guards.every(({ check }) => isConfining(check));
      const because = isMoved && confining || orders.find((sentence) =>
        // A plain ban ends only by leave, which says for how long.
        supersedes(sentence, rule.quote) && (rule.isInstruction || isSwap(rule.quote) && isSwap(sentence))
      );
      return because ? [{ message: rule.message, quote: rule.quote, ruling: { act: "lifted" }, because }] : [];
    });
  const lessons = findings.flatMap((finding) => finding.act === "stands" && finding.lesson ? finding.quote : []);
  const overruled = [...new Set([...orders.filter(isSwap), ...lessons])].slice(0, MOST_COMPARED.swaps).flatMap((
    quote,
  ) =>
    related(session.db, quote, [message.scope, GLOBAL], 4)
      .filter(({ text, updated }) => updated <= message.at && supersedes(quote, text))
      .map(({ id }): NewVerdict => ({ quote, ruling: { act: "overrules", learning: id } }))
  );
  return [...lifted, ...overruled];
}

/** Has words that are meant for good saved as a learning. Returns its id, or nothing if they are only for this session. */
function teach(
  session: Draft,
  message: Message,
  { quote, lesson, everywhere }: Extract<Finding, { act: "stands" }>,
): string {
  if (!lesson || lesson.length > LIMITS.learningChars) return "";
  const { db, about } = session, scope = everywhere ? GLOBAL : message.scope;
  // A fork's transcript holds copies of old messages, whose learnings may have been edited since.
  const quoting = message.source === "hook" ? [] : learningsQuoting(db, quote);
  const old = quoting.find((one) => one.created >= message.at - 60_000 && [message.scope, GLOBAL].includes(one.scope));
  if (old) return old.id;

  const taught = {
    text: lesson,
    scope,
    kind: "preference",
    confidence: 0.9,
    origin: "said",
    session: session.id,
    quote,
  } as const;
  const { isRefused, known } = weigh(db, taught, message.at);
  if (isRefused) return known?.id ?? "";
  const earlier = session.pending.flatMap((write) => write.kind === "teach" ? write.lesson : [])
    .find((other) => other.scope === scope && plainForm(other.text) === plainForm(lesson));
  let id = known?.id ?? earlier?.id ?? ruleId(session.id, { message: message.id, quote });
  // A session's id may come again after its record has expired, and its learnings outlast it.
  while (!known && learningById(db, id)) id = ruleId(id, { message: message.id, quote });
  session.also({ kind: "teach", lesson: { ...taught, id, checkout: about.checkout }, at: message.at });
  session.patch(CONTEXTS, { shown: [...session.row(CONTEXTS, "").shown, id] }, "");
  return id;
}
