import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Stop } from "../../store/stops.ts";
import { perform, post, useView } from "./api.ts";
import { Empty, Form, Panel, Query, sessionLink, Tag, Time, When } from "./parts.tsx";

const SOURCES = {
  firm: "Denies every time",
  learning: "From a learning; stops once",
  message: "From the latest session; stops once",
};

/** The guards in force, and what they have stopped. */
export function Guards(): VNode {
  const loaded = useView("guards", {}, 3_000);
  const add = ({ kind, words = "", why = "", global }: Record<string, string>) =>
    perform(
      post("addGuard", {
        command: kind === "command" ? words : "",
        path: kind === "path" ? words : "",
        why,
        global: Boolean(global),
      }),
      "The guard is added.",
      ({ id }) => post("removeGuard", { id }),
    );
  const remove = (id: string) =>
    perform(
      post("removeGuard", { id }),
      "The guard is removed.",
      ({ firm }) => firm ? post("addGuard", firm) : post("restoreGuard", { id }),
    );
  return (
    <div class="split reversed">
      <div>
        <h1>Guards</h1>
        <When loaded={loaded}>
          {({ enabled, guards, stops }) => (
            <>
              {!enabled && (
                <p class="banner">
                  Guards are off. <code>holdfast config set guard.enabled true</code> turns them on.
                </p>
              )}
              {guards.length === 0 && (
                <Empty title="No guards are in force">
                  Tell your agent “don't push until I say so”, or add one that denies every time.
                </Empty>
              )}
              <ul class="cards" aria-label="Guards">
                {guards.map(({ id, source, rule, quote }) => (
                  <li key={id}>
                    <p class="words">
                      <strong>{rule}</strong>
                    </p>
                    {quote && <p class="words">“{quote}”</p>}
                    <div class="meta">
                      <Tag tone={source === "firm" ? "good" : ""}>{SOURCES[source]}</Tag>
                      <span class="actions">
                        <button type="button" class="link" onClick={() => remove(id)}>Remove</button>
                      </span>
                    </div>
                  </li>
                ))}
              </ul>
              <h2>Stops</h2>
              {stops.length === 0 && <p class="muted">No call has been stopped in this project.</p>}
              <ul class="cards" aria-label="Stops">
                {stops.map((stop, i) => (
                  <li key={i}>
                    <StopCard stop={stop} linked />
                  </li>
                ))}
              </ul>
            </>
          )}
        </When>
      </div>
      <aside>
        <Panel title="Add a guard">
          <Form onSubmit={add}>
            <select name="kind" aria-label="What to guard">
              <option value="command">Command</option>
              <option value="path">Files</option>
            </select>
            <input name="words" class="mono" required aria-label="Command or glob" placeholder="git push --force" />
            <input name="why" class="wide" aria-label="Why" placeholder="Why; the agent is told this" />
            <label class="grow">
              <input type="checkbox" name="global" />For every project
            </label>
            <button type="submit" class="primary">Add</button>
          </Form>
        </Panel>
        <Trial />
      </aside>
    </div>
  );
}

/** A call that broke a guard. */
export function StopCard(
  { stop: { at, session, call, rule, quote, repeated }, linked }: { stop: Stop; linked?: boolean },
): VNode {
  return (
    <>
      <div class="meta">
        <Time at={at} />
        <Tag tone={repeated ? "warn" : "bad"}>{repeated ? "Tried again, and left to the host" : "Stopped"}</Tag>
        {linked && <a href={sessionLink(session)}>Open its session</a>}
      </div>
      <p class="words">
        <code>{call.replace(/^`(.*)`$/s, "$1")}</code> <span class="muted">{quote ? `against “${quote}”` : rule}</span>
      </p>
    </>
  );
}

function Trial(): VNode {
  const [command, setCommand] = useState("");
  const loaded = useView("try", command ? { command } : undefined);
  return (
    <Panel title="Try a command">
      <Query label="A command; it is not run" mono onChange={setCommand} />
      <When loaded={loaded}>
        {(guards) =>
          guards.length === 0
            ? (
              <p>
                <Tag tone="good">It passes</Tag>
              </p>
            )
            : guards.map(({ id, rule }) => (
              <p key={id}>
                <Tag tone="bad">Stopped</Tag> {rule}
              </p>
            ))}
      </When>
    </Panel>
  );
}
