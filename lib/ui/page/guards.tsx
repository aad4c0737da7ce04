import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { WrittenGuard } from "../../guard/format.ts";
import { OUTCOMES, type Stop } from "../../store/stops.ts";
import { perform, post, useView } from "./api.ts";
import { AddControls, Empty, Form, Panel, Query, sessionLink, Tag, Time, When } from "./parts.tsx";

const SOURCES = {
  firm: "Denies every time",
  learning: "From a learning",
  message: "From the latest session",
  repository: "From the repository",
  builtin: "Built in",
};

/** A kind of guard that the form offers. `more` is the label of its second field, if it has one. */
interface Kind {
  label: string;
  example: string;
  more?: string;
  write(words: string, more: string): WrittenGuard;
}

const KINDS: Kind[] = [
  { label: "A command", example: "git push --force", write: (command) => ({ command }) },
  {
    label: "A command with some text",
    example: "git commit",
    more: "Regular expression",
    write: (command, text) => ({ command, with: text }),
  },
  {
    label: "A command without some text",
    example: "git commit",
    more: "Regular expression",
    write: (command, without) => ({ command, without }),
  },
  {
    label: "A command before another has passed",
    example: "git commit",
    more: "The command that comes first",
    write: (command, first) => ({ command, first }),
  },
  { label: "Finishing before a command has passed", example: "pnpm test", write: (first) => ({ first, finish: true }) },
  { label: "Changing files", example: "migrations/**", write: (path) => ({ path }) },
  {
    label: "Changing files, with exceptions",
    example: "**",
    more: "Excepted globs, with spaces between",
    write: (path, except) => ({ path, except: except.split(/\s+/) }),
  },
  { label: "Creating files", example: "*.md", write: (path) => ({ path, new: true }) },
  { label: "Adding a line", example: "*.ts", more: "Regular expression", write: (path, adds) => ({ path, adds }) },
];

/** The guards in force, and what they have stopped. */
export function Guards(): VNode {
  const loaded = useView("guards", {}, 3_000);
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
        <Adding />
        <Trial />
      </aside>
    </div>
  );
}

function Adding(): VNode {
  const [chosen, choose] = useState(0), kind = KINDS[chosen]!;
  const add = async ({ words = "", more = "", why = "", global }: Record<string, string>) => {
    const request = post("addGuard", { guard: kind.write(words, more), why, global: Boolean(global) });
    const isAdded = await perform(request, "The guard is added.", ({ id }) => post("removeGuard", { id }));
    // The form is cleared.
    if (isAdded) choose(0);
    return isAdded;
  };
  return (
    <Panel title="Add a guard">
      <Form onSubmit={add}>
        <select aria-label="What to stop" class="wide" onChange={(event) => choose(event.currentTarget.selectedIndex)}>
          {KINDS.map(({ label }) => <option key={label}>{label}</option>)}
        </select>
        <input name="words" class="mono wide" required aria-label="Command or glob" placeholder={kind.example} />
        {kind.more && <input name="more" class="mono wide" required aria-label={kind.more} placeholder={kind.more} />}
        <input name="why" class="wide" aria-label="Why" placeholder="Why; the agent is told this" />
        <AddControls />
      </Form>
    </Panel>
  );
}

/** A call that broke a guard. */
export function StopCard(
  { stop: { at, session, call, rule, quote, outcome }, linked }: { stop: Stop; linked?: boolean },
): VNode {
  return (
    <>
      <div class="meta">
        <Time at={at} />
        <Tag tone={outcome === "stopped" ? "bad" : "warn"}>
          {OUTCOMES[outcome].replace(/./, (first) => first.toUpperCase())}
        </Tag>
        {linked && <a href={sessionLink(session)}>Open its session</a>}
      </div>
      <p class="words">
        <code>{call.replace(/^`(.*)`$/s, "$1")}</code> <span class="muted">{quote ? `against “${quote}”` : rule}</span>
      </p>
    </>
  );
}

function Trial(): VNode {
  const [command, setCommand] = useState(""), [path, setPath] = useState(""), [text, setText] = useState("");
  return (
    <>
      <Panel title="Try a command">
        <Query label="A command; it is not run" mono onChange={setCommand} />
        <Result call={command ? { command } : undefined} />
      </Panel>
      <Panel title="Try a change">
        <Query label="A file; it is not written" mono onChange={setPath} />
        <Query label="Its new text" mono onChange={setText} />
        <Result call={path ? { path, text } : undefined} />
      </Panel>
    </>
  );
}

function Result({ call }: { call: { command: string } | { path: string; text: string } | undefined }): VNode {
  const loaded = useView("try", call);
  return (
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
  );
}
