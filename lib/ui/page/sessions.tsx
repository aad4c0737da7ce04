import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { address, change, type Values } from "./address.ts";
import { useSteady, useView } from "./api.ts";
import { Query } from "./fields.tsx";
import { Action, Empty, sessionLink, Tag, Time, When } from "./parts.tsx";
import { Hits } from "./search.tsx";
import { SessionTimeline } from "./timeline.tsx";

const PAGE = 30;

/** The list of sessions, beside one's timeline or the hits of a search. */
export function Sessions({ values: { id = "", q = "", message = "", transcripts = "" } }: { values: Values }): VNode {
  const [limit, setLimit] = useState(PAGE), loaded = useView("sessions", { limit });
  const sessions = useSteady(loaded.data ?? []), isSearching = q !== "" && !message;
  const latest = (loaded.data?.find(({ messages }) => messages > 0) ?? loaded.data?.[0])?.id;
  // The latest session goes into the address, so that the view stays with it when another becomes the latest.
  useEffect(() => void (!id && latest && address().view === "sessions" && change({ id: latest })), [id, latest]);
  const search = (q: string) => {
    const { values } = address();
    change({ q, message: "", transcripts: "" }, !values.q || Boolean(values.message));
  };
  return (
    <When loaded={loaded}>
      {() =>
        sessions.length === 0 && !id
          ? (
            <Empty title="No sessions in this project yet">
              Run <code>holdfast --install</code> once, then start your agent here.
            </Empty>
          )
          : (
            <div class="split">
              <aside aria-label="Sessions">
                <Query label="Search all sessions" value={q} onChange={search} />
                <ul class="sessions">
                  {sessions.map((one) => (
                    <li key={one.id}>
                      <a href={sessionLink(one.id)} aria-current={one.id === id && !isSearching}>
                        <span class="title">{one.title}</span>
                        <small>
                          {one.isRunning && <Tag tone="good">running</Tag>} {one.label}
                          <br />
                          <Time at={one.updated} /> · {count(one.messages, "message")}
                          {one.compactions > 0 && ` · ${count(one.compactions, "compaction")}`}
                        </small>
                      </a>
                    </li>
                  ))}
                  {sessions.length === limit && (
                    <li>
                      <Action onClick={() => setLimit(limit + PAGE)}>Show more</Action>
                    </li>
                  )}
                </ul>
              </aside>
              <div>
                {isSearching
                  ? <Hits key={q} query={q} withTranscripts={transcripts !== ""} />
                  : id && <SessionTimeline key={id} id={id} found={{ message: Number(message), query: q }} />}
              </div>
            </div>
          )}
    </When>
  );
}
