import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import type { ShownHit } from "../api/search.ts";
import { change, linkTo } from "./address.ts";
import { get, type Loaded, useView, type View } from "./api.ts";
import { Tag, Time, When, Words } from "./parts.tsx";

const PAGE = 40, MOST_FROM_TRANSCRIPTS = 200;
const WHO = { user: "You", agent: "Agent", command: "Command", error: "Error" };

/** The user's messages that hold a query, and on request what the transcripts have. */
export function Hits({ query, withTranscripts }: { query: string; withTranscripts: boolean }): VNode {
  const [limit, setLimit] = useState(PAGE);
  useLayoutEffect(() => scrollTo(0, 0), []);
  return (
    <When loaded={useView("search", { query, limit })} wayOut={linkTo("sessions")}>
      {({ total, hits }) => (
        <>
          <div class="heading">
            <h1>“{query}” is in {count(total, "message")} of yours</h1>
            {!withTranscripts && (
              <button type="button" onClick={() => change({ transcripts: "yes" })}>Search transcripts too</button>
            )}
          </div>
          {withTranscripts && <InTranscripts query={query} />}
          {withTranscripts && total > 0 && <h2>Your messages</h2>}
          <HitList label="Hits" hits={hits} query={query} />
          {total > hits.length && <button type="button" onClick={() => setLimit(limit + PAGE)}>Show more</button>}
        </>
      )}
    </When>
  );
}

/** Goes through the transcripts a few at a time, and says how far it has come. */
function InTranscripts({ query }: { query: string }): VNode {
  const [loaded, setLoaded] = useState<Loaded<View<"transcripts">>>({}), sofar = loaded.data;
  const isFull = sofar && sofar.hits.length >= MOST_FROM_TRANSCRIPTS;
  useEffect(() => {
    if (sofar && (sofar.next >= sofar.sessions || isFull)) return;
    get("transcripts", { query, from: sofar?.next ?? 0 }).then(
      ({ hits, isCut, ...rest }) =>
        setLoaded({ data: { ...rest, hits: [...sofar?.hits ?? [], ...hits], isCut: isCut || Boolean(sofar?.isCut) } }),
      ({ message }) => setLoaded({ ...loaded, error: message }),
    );
  }, [sofar]);
  return (
    <When loaded={loaded}>
      {({ hits, isCut, next, sessions }) => (
        <>
          <h2>The agent's replies, commands and errors</h2>
          <p class="muted">
            {count(hits.length, "hit")} in the transcripts of {next} of {count(sessions, "session")}
            {next < sessions && !isFull ? " so far…" : "."}
            {(isCut || isFull) && " There are earlier ones; add a word to narrow the search."}
          </p>
          <HitList label="Hits in transcripts" hits={hits} query={query} />
        </>
      )}
    </When>
  );
}

function HitList({ label, hits, query }: { label: string; hits: ShownHit[]; query: string }): VNode {
  return (
    <ul class="cards" aria-label={label}>
      {hits.map(({ named, message, who, at, text, command }, i) => (
        <li key={who === "user" ? `${named.id} ${message}` : i}>
          <div class="meta">
            <Tag tone={who === "error" ? "bad" : ""}>{WHO[who]}</Tag>
            {at > 0 && <Time at={at} />}
            <a href={linkTo("sessions", { id: named.id, q: query, message: String(message) })}>
              {named.title} · {named.label}
            </a>
          </div>
          <Words
            text={(command ? `$ ${command}\n` : "") + text}
            query={query}
            mono={who !== "user" && who !== "agent"}
          />
        </li>
      ))}
    </ul>
  );
}
