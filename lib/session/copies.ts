// A host may write old messages again, with new ids and times: after a compaction, or when it reloads a saved chat.
// Only their words show whether they were erased, or typed while holdfast was off.
import { pausesOf } from "../store/pauses.ts";
import { messagesWithDigests } from "../store/session_list.ts";
import { Session } from "../store/sessions.ts";
import { hideUnheard } from "./hidden.ts";
import { inheritAsFork } from "./inherit.ts";
import { MESSAGES, storedForm } from "./messages.ts";
import type { Dated } from "./unread.ts";
import { isAcknowledgement } from "../language/weight.ts";

/** Makes a session that has reloaded another's chat its fork, and leaves out the copies that must not be stored. */
export function withoutBarredCopies(session: Session, entries: Dated[]): Dated[] {
  const copies = entries.filter((entry) => entry.type === "said").filter(({ copy }) => copy);
  if (copies.length === 0) return entries;
  const digests = new Map(copies.map((copy) => [copy, storedForm(copy.text).digest]));
  const unknown = () => {
    const known = new Set(session.rows(MESSAGES).map(({ digest }) => digest));
    return copies.filter((copy) => !known.has(digests.get(copy)!));
  };
  const strangers = unknown();
  if (strangers.length === 0) return entries;
  const { db, about } = session;
  const originals = messagesWithDigests(db, about, strangers.map((copy) => digests.get(copy)!));

  // Any session may have a "go on", so the parent must have half of the messages that say more.
  const telling = new Set(strangers.filter(({ text }) => !isAcknowledgement(text)).map((copy) => digests.get(copy)));
  const shared = (own: typeof originals) => own.filter(({ digest }) => telling.has(digest)).length;
  const [most = []] = [...Map.groupBy(originals, (one) => one.session).values()].sort((a, b) => shared(b) - shared(a));
  if (strangers.some(({ copy }) => copy === "reloaded") && shared(most) > 0 && shared(most) * 2 >= telling.size) {
    inheritAsFork(session, new Session(db, most[0]!.session), most.map(({ key }) => key));
  }

  const wasEverOff = pausesOf(db, about.checkout).length > 0;
  const barred = new Set<Dated>(
    unknown().filter((copy) => {
      const own = originals.filter(({ digest }) => digest === digests.get(copy));
      return own.length > 0 ? own.some(({ gone }) => gone) : wasEverOff;
    }),
  );
  if (barred.size > 0) hideUnheard(session, [...barred]);
  return entries.filter((entry) => !barred.has(entry));
}
