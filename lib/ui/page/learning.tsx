import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { perform, post, useView, type View } from "./api.ts";
import { Form, sessionLink, Tag, Time, When, Words } from "./parts.tsx";

type Learning = View<"learnings">[number];

const MARKS = {
  Pin: ["pin", "unpin", "Pinned"],
  Unpin: ["unpin", "pin", "Unpinned"],
  Forget: ["forget", "restore", "Forgot"],
  Restore: ["restore", "forget", "Restored"],
} as const;

/** Pins, unpins, forgets or restores those of some learnings that it would change. */
export function mark(learnings: Learning[], verb: keyof typeof MARKS): Promise<boolean> {
  const [as, opposite, done] = MARKS[verb];
  const ids = learnings.filter(({ pinned }) => !(as === "pin" && pinned) && !(as === "unpin" && !pinned)).map((
    { id },
  ) => id);
  return perform(
    post("mark", { ids, as }),
    `${done} ${count(ids.length, "learning")}.`,
    () => post("mark", { ids, as: opposite }),
  );
}

/** One learning, with what can be done to it. */
export function LearningRow(
  { learning, ticked, onTick }: { learning: Learning; ticked: boolean; onTick(on: boolean): void },
): VNode {
  const { id, text, when, scope, kind, state, pinned, paths, until, origin, overriddenBy } = learning;
  const [mode, setMode] = useState<"" | "Edit" | "History">("");
  const save = async (fields: Record<string, string>) => {
    const saved = await perform(
      post("edit", { id, text: fields.text!, when: fields.when! }),
      "Saved.",
      () => post("edit", { id, text, when }),
    );
    if (saved) setMode("");
    return false;
  };
  const verbs = state !== "active"
    ? ["Restore"] as const
    : scope === "pool"
    ? ["Forget"] as const
    : [pinned ? "Unpin" : "Pin", "Forget"] as const;
  return (
    <li class="learning">
      <input
        type="checkbox"
        aria-label={`Select ${id}`}
        checked={ticked}
        onChange={(event) => onTick(event.currentTarget.checked)}
      />
      <div>
        {mode === "Edit"
          ? (
            <Form onSubmit={save}>
              <textarea
                name="text"
                required
                rows={3}
                aria-label="Text"
                defaultValue={text}
                ref={(field) => field?.focus()}
              />
              <input
                name="when"
                aria-label="When it applies"
                placeholder="When it applies; empty for always"
                defaultValue={when}
              />
              <button type="submit" class="primary">Save</button>
            </Form>
          )
          : <Words text={text + (when && ` (when: ${when})`)} />}
        <div class="meta">
          <code>{id}</code>
          {pinned && <Tag tone="good">pinned</Tag>}
          {[scope, kind, origin === "agent" && "by the agent", ...paths].map((label) =>
            label && <Tag key={label}>{label}</Tag>
          )}
          {until > 0 && (
            <Tag tone="warn">{until < Date.now() ? "expired" : "until"} {new Date(until).toLocaleDateString()}</Tag>
          )}
          {overriddenBy.length > 0 && <Tag tone="warn">overridden by {overriddenBy.join(", ")}</Tag>}
          <span class="actions">
            {(scope === "pool" ? ["History"] as const : ["History", "Edit"] as const).map((one) => (
              <button
                key={one}
                type="button"
                class="link"
                aria-expanded={mode === one}
                onClick={() => setMode(mode === one ? "" : one)}
              >
                {one}
              </button>
            ))}
            {verbs.map((verb, i) => (
              <button key={i} type="button" class="link" onClick={() => mark([learning], verb)}>{verb}</button>
            ))}
          </span>
        </div>
        {mode === "History" && <History learning={learning} />}
      </div>
    </li>
  );
}

function History({ learning: { id, created, session, quote, source } }: { learning: Learning }): VNode {
  return (
    <When loaded={useView("learning", { id })}>
      {({ origin, replaces, recalled, recalls }) => (
        <dl>
          <dt>Origin</dt>
          <dd>
            {origin}
            {source && ` from ${source}`}, <Time at={created} />{" "}
            {session && <a href={sessionLink(session)}>Open the session</a>}
          </dd>
          {quote && (
            <>
              <dt>Evidence</dt>
              <dd>“{quote}”</dd>
            </>
          )}
          {replaces.length > 0 && (
            <>
              <dt>Replaces</dt>
              <dd>{replaces.map(({ id, text }) => <div key={id}>{text}</div>)}</dd>
            </>
          )}
          <dt>Recalled</dt>
          <dd>
            {recalled > 0 ? count(recalled, "time") : "Not yet"}
            {recalls.map(({ at, session, event }, i) => (
              <div key={i}>
                <a href={sessionLink(session)}>
                  <Time at={at} />
                </a>{" "}
                at {event}
              </div>
            ))}
          </dd>
        </dl>
      )}
    </When>
  );
}
