import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { act, useView, type View } from "./api.ts";
import { type Fields, Form } from "./fields.tsx";
import { Action, sessionLink, Tag, Time, When, Words } from "./parts.tsx";

type Learning = View<"learnings">["learnings"][number];

/** One learning, with what can be done to it. `isListed` is false for one that is only still there for its open form. */
export function LearningRow(
  { learning, isListed, ticked, onTick, editing, onEdit }: {
    learning: Learning;
    isListed: boolean;
    ticked: boolean;
    onTick(on: boolean): void;
    editing: boolean;
    onEdit(on: boolean): void;
  },
): VNode {
  const { id, text, when, scope, kind, state, pinned, paths, until, origin, source, overriddenBy } = learning;
  const [history, setHistory] = useState(false), isOwn = scope !== "pool", isActive = state === "active";
  const mark = (as: "pin" | "unpin" | "forget" | "restore") => () => act("mark", { ids: [id], as });
  return (
    <li class="learning">
      <input
        type="checkbox"
        aria-label={`Select ${id}`}
        checked={ticked}
        onChange={(event) => onTick(event.currentTarget.checked)}
      />
      <div>
        {editing
          ? <Editor learning={learning} isListed={isListed} onClose={() => onEdit(false)} />
          : <Words text={text + (when && ` (when: ${when})`)} />}
        <div class="meta">
          <code>{id}</code>
          {learning.isEnforced && !learning.isElsewhere && <Tag tone="good">enforced</Tag>}
          {pinned && <Tag tone="good">pinned</Tag>}
          <Tag tone={scope === "global" ? "warn" : ""}>{scope}</Tag>
          {[kind, origin === "agent" && "by the agent", source, ...paths].map((label, i) =>
            label && <Tag key={i}>{label}</Tag>
          )}
          {learning.isElsewhere && <Tag tone="warn">only in another worktree</Tag>}
          {until > 0 && (
            <Tag tone="warn">{until < Date.now() ? "expired" : "until"} {new Date(until).toLocaleDateString()}</Tag>
          )}
          {overriddenBy.length > 0 && <Tag tone="warn">overridden by {overriddenBy.join(", ")}</Tag>}
          <span class="actions">
            <Action expanded={history} onClick={() => setHistory(!history)}>History</Action>
            {isOwn && <Action expanded={editing} onClick={() => onEdit(!editing)}>Edit</Action>}
            {isOwn && isActive && <Action onClick={mark(pinned ? "unpin" : "pin")}>{pinned ? "Unpin" : "Pin"}</Action>}
            <Action onClick={mark(isActive ? "forget" : "restore")}>{isActive ? "Forget" : "Restore"}</Action>
          </span>
        </div>
        {history && <History learning={learning} />}
      </div>
    </li>
  );
}

/** Saves only the fields that the user has changed, so that a change from elsewhere to the other one is not lost. */
function Editor({ learning, isListed, onClose }: { learning: Learning; isListed: boolean; onClose(): void }): VNode {
  const [{ id, text, when }] = useState(learning);
  const save = async (fields: Fields) => {
    const changes = {
      ...(fields.text !== text && { text: fields.text }),
      ...(fields.when !== when && { when: fields.when }),
    };
    if (await act("edit", { id, seen: learning.text, ...changes })) onClose();
    return false;
  };
  return (
    <>
      <Form submit="Save" onSubmit={save} onClose={onClose}>
        <textarea name="text" required rows={3} aria-label="Text" defaultValue={text} />
        <input
          name="when"
          aria-label="When it applies"
          placeholder="When it applies, such as “releasing”"
          defaultValue={when}
        />
      </Form>
      {!isListed && (
        <p class="exception">
          This learning is no longer in the list. Your text stays until you close it.
        </p>
      )}
      {learning.text !== text && <p class="exception">Meanwhile it has been changed to “{learning.text}”.</p>}
    </>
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
