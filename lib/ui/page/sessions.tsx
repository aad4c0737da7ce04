import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { useView } from "./api.ts";
import { Empty, Query, sessionLink, Tag, Time, When } from "./parts.tsx";
import { SessionTimeline } from "./timeline.tsx";

const PAGE = 30;
const WHO = { user: "You", agent: "Agent", command: "Command", error: "Error" };

/** The list of sessions, beside one's timeline or the hits of a search. */
export function Sessions({ id }: { id: string }): VNode {
  const [limit, setLimit] = useState(PAGE);
  const [query, setQuery] = useState("");
  const [searches, setSearches] = useState(0);
  const loaded = useView("sessions", { limit }, 3_000);
  const clear = () => (setQuery(""), setSearches(searches + 1));
  return (
    <When loaded={loaded}>
      {(sessions) => {
        const current = id || (sessions.find(({ messages }) => messages > 0) ?? sessions[0])?.id;
        if (!current) {
          return (
            <Empty title="No sessions in this project yet">
              Run <code>holdfast --install</code> once, then start your agent here. What you type appears as you go.
            </Empty>
          );
        }
        return (
          <div class="split">
            <aside aria-label="Sessions">
              <Query key={searches} label={id ? "Search this session" : "Search all sessions"} onChange={setQuery} />
              <ul class="sessions">
                {sessions.map(({ id, title, host, updated, messages, compactions }) => (
                  <li key={id}>
                    <a href={sessionLink(id)} aria-current={id === current} onClick={clear}>
                      <span class="title">{title || "No messages"}</span>
                      <small>
                        {host} · <Time at={updated} /> · {count(messages, "message")}
                        {compactions > 0 && ` · ${count(compactions, "compaction")}`}
                      </small>
                    </a>
                  </li>
                ))}
                {sessions.length === limit && (
                  <li>
                    <button type="button" class="link" onClick={() => setLimit(limit + PAGE)}>Show more</button>
                  </li>
                )}
              </ul>
            </aside>
            <div>
              {query
                ? <Hits query={query} session={id} onOpen={clear} />
                : <SessionTimeline key={current} id={current} />}
            </div>
          </div>
        );
      }}
    </When>
  );
}

function Hits({ query, session, onOpen }: { query: string; session: string; onOpen(): void }): VNode {
  return (
    <When loaded={useView("search", { query, session })}>
      {({ hits, more }) => (
        <>
          <h1>{count(hits.length, "hit")} for “{query}”</h1>
          {hits.length === 0 && (
            <Empty title="Nothing was found">
              A hit has all the words, in a message, a reply, a command or its error.
            </Empty>
          )}
          <ul class="cards">
            {hits.toReversed().map(({ session, who, at, text, command }, i) => (
              <li key={i}>
                <div class="meta">
                  <Tag tone={who === "error" ? "bad" : ""}>{WHO[who]}</Tag>
                  {at > 0 && <Time at={at} />}
                  <a href={sessionLink(session)} onClick={onOpen}>Open its session</a>
                </div>
                <p class={who === "user" || who === "agent" ? "words" : "words mono"}>
                  {command && `$ ${command}\n`}
                  {text}
                </p>
              </li>
            ))}
          </ul>
          {more && (
            <p class="muted">
              There may be earlier hits. <code>holdfast session search</code> looks through every session.
            </p>
          )}
        </>
      )}
    </When>
  );
}
