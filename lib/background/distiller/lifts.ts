// What the model takes away from the rules in force. It never does so without the user's words.
import type { Consent } from "../../language/consent.ts";
import { isUnmistakable, mayGiveLeave } from "../../language/cue.ts";
import { standingOf } from "../../rules/standing.ts";
import type { Session } from "../../session/session.ts";
import { type Check, commandCheck, markOf } from "../../shell/check.ts";
import { isWithin } from "../../shell/match.ts";
import { wordsOf } from "../../shell/steps.ts";
import { MESSAGES, type Rule, type Verdict } from "../../store/tables.ts";
import { redact } from "../../text/redact.ts";
import { literally } from "../../text/strings.ts";
import type { Digest } from "./digest.ts";
import { ownWords } from "./evidence.ts";
import type { Distilled } from "./prompt.ts";
import type { Shown } from "./shown.ts";

type Lift = Distilled["lifts"][number];

/** A guard that the reader made of a message, and that the model says its words don't ask for. */
export interface Misread {
  rule: Rule;
  mark: string;
}

/** The verdicts for each lift that quotes the user's own sentence, said after the rule. */
export function liftVerdicts(session: Session, lifts: Lift[], digest: Digest, shown: Shown[]): Omit<Verdict, "id">[] {
  const { rules } = standingOf(session);
  const placeOf = (id: number) => session.rows(MESSAGES).find((message) => message.id === id)?.place ?? Infinity;
  return lifts.slice(0, shown.length * 4).flatMap((lift) => {
    const one = shown.find(({ id, guards }) => id === lift.id || guards.has(lift.id)),
      said = ownWords(digest, lift.quote);
    const isNamed = digest.lines.some(({ text }) => text.toLowerCase().includes(lift.name.toLowerCase()));
    if (!one || !said || !isNamed || !mayGiveLeave(said.quote)) return [];
    const { message, quote } = said,
      rule = one.rule && rules.find(({ id, state }) => id === one.known && state === "standing");
    const guards = [...one.guards].filter(([id]) => lift.id === one.id || lift.id === id).map(([, guard]) => guard);
    const isLater = one.rule
      ? rule && placeOf(message.id) > placeOf(rule.message) && !(rule.judge === "command" && rule.at > message.at)
      : guards.every(({ at }) => at < message.at);
    if (!isLater) return [];
    const given = { judge: "model", since: message.id, because: "", at: message.at } as const;
    const own = { ...given, message: message.id, quote };
    const permits = guards.flatMap(({ check }) => consentTo(lift, check) ?? []).map((ruling) => ({ ...own, ruling }));
    if (lift.id !== one.id || lift.once || lift.command || lift.path || lift.name) return permits;
    const ending: Omit<Verdict, "id"> = rule
      ? { ...given, message: rule.message, quote: rule.quote, ruling: { act: "lifted" }, because: quote }
      : { ...own, ruling: { act: "overrules", learning: one.known } };
    return [...permits, ending];
  });
}

/** The guards that the model may call misread: those that the reader made of a message being read, if said only once. */
export function misreadIn(ids: string[], digest: Digest, shown: Shown[]): Misread[] {
  return shown.flatMap(({ rule, guards }) => {
    const isRead = digest.lines.some(({ message }) => message?.id === rule?.message);
    if (!rule || !isRead || rule.earlier.length > 0 || rule.judge !== "form" || isUnmistakable(rule.quote)) return [];
    return [...guards].filter(([id]) => ids.includes(id)).map(([, { check }]) => ({ rule, mark: markOf(check) }));
  });
}

/** The leave that a lift gives against one guard: for all of it, or for a named part. Undefined if it has no such part. */
function consentTo(lift: Lift, check: Check): Consent | undefined {
  const about = { lasting: !lift.once, mark: markOf(check) }, part = lift.command + lift.path + lift.name;
  // Which files a commit is for can't be checked, so leave for a part holds only for the turn that asks.
  if (check.kind === "first") return { act: "waives", check: check.first, ...about, lasting: about.lasting && !part };
  if (!part) return { act: "waives", check, ...about };
  const allowed = part.length < 200 && redact(part) === part && partOf(lift, check);
  return allowed ? { act: "allows", check: allowed, ...about } : undefined;
}

function partOf({ command, path, name }: Lift, check: Consent["check"]): Consent["check"] | undefined {
  const isPackage = /^[\w@][\w@./-]*$/.test(name);
  if (check.kind === "path") {
    if (isPackage && check.adds) {
      return { kind: "path", glob: check.glob, adds: `(?:^|[^\\w-])${literally(name)}(?:$|[^\\w-])`, name };
    }
    return path && !/\n|\.\./.test(path) ? { kind: "path", glob: path, spoken: true } : undefined;
  }
  if (isPackage) {
    const spellings = [name, `${name}=*`, `${name}>*`, `${name}[*`, `*/${name}`, `*/${name}/v*`].join("|");
    const commands = check.commands.map((words) => [...words.at(-1) === "*" ? words.slice(0, -1) : words, spellings]);
    return { kind: "command", name, commands, exact: true };
  }
  const words = command ? wordsOf(command) : undefined, allowed = words && commandCheck(words);
  const { branches: _, ...anywhere } = check;
  return allowed && isWithin(allowed, anywhere) ? allowed : undefined;
}
