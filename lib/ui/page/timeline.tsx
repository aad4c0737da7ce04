import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { linkTo } from "./address.ts";
import { act, useView, type View } from "./api.ts";
import { CompactionCard } from "./compaction.tsx";
import { type Fields, Form, Opener } from "./fields.tsx";
import { Action, Panel, Tag, Time, When, Words } from "./parts.tsx";
import { StopLine } from "./rule.tsx";

type Timeline = View<"session">;

/** The message that a search has led to, or 0, and the words to mark in it. */
interface Found {
  message: number;
  query: string;
}

const JUDGES = { form: "You said so", command: "You kept it", model: "Picked by the background model" };
const CHANNELS = {
  prompt: "",
  aside: "mid-turn",
  rejection: "rejection",
  answer: "answer",
  command: "",
  plan: "approved plan",
  kept: "added by you",
};
/** A longer message is no one instruction; its sentences can be kept by typing part of one. */
const KEEPABLE_CHARS = 600;
const IN_BLOCK: Record<string, string> = { part: "shortened in the block", none: "not in the block" };

/** One session, live. */
export function SessionTimeline({ id, found }: { id: string; found: Found }): VNode {
  return (
    <When loaded={useView("session", { id })} wayOut={linkTo("sessions")}>
      {(timeline) => <Shown timeline={timeline} found={found} />}
    </When>
  );
}

function Shown({ timeline, found }: { timeline: Timeline; found: Found }): VNode {
  const { messages, compactions, notes, events } = timeline;
  useLayoutEffect(() => {
    const marked = document.querySelector<HTMLElement>(".timeline > .found");
    if (!marked) return scrollTo(0, document.body.scrollHeight);
    marked.focus({ preventScroll: true });
    (marked.querySelector("mark") ?? marked).scrollIntoView({ block: "center" });
  }, [found.message]);
  const lacking = messages.filter(({ inBlock }) => inBlock in IN_BLOCK).length;
  return (
    <>
      <Heading timeline={timeline} />
      <ol class="timeline" aria-label="Timeline">
        {events.map(({ type, index }) => {
          const message = type === "message" ? messages[index]! : undefined, isFound = message?.id === found.message;
          return (
            <li key={`${type}${message?.id ?? index}`} class={isFound ? `${type} found` : type} tabIndex={-1}>
              {message && <MessageCard timeline={timeline} message={message} query={isFound ? found.query : ""} />}
              {type === "compaction" && (
                <CompactionCard
                  compaction={compactions[index]!}
                  n={index + 1}
                  open={index === compactions.length - 1}
                />
              )}
              {type === "compaction" && index === timeline.compared && lacking > 0 && (
                <small>
                  Its block shortened or left out {count(lacking, "message")}, marked above.
                  {timeline.keepsPrompts && " This host carries your latest prompts through a compaction by itself."}
                </small>
              )}
              {type === "stop" && (
                <div class="meta">
                  <StopLine stop={timeline.stops[index]!} withRule />
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {notes.length > 0 && (
        <Panel title="Working notes">{notes.map((note) => <p key={note} class="words muted">{note}</p>)}</Panel>
      )}
      {timeline.instructions.length > 0 && <Instructions timeline={timeline} />}
    </>
  );
}

/** It stays in view however long the session is. */
function Heading({ timeline: { id: session, title, label, started, offered, off } }: { timeline: Timeline }): VNode {
  const [adding, setAdding] = useState(false);
  const add = async ({ text = "" }: Fields) => {
    if (await act("keep", { session, text })) setAdding(false);
    return false;
  };
  return (
    <div class="pinned session">
      <div class="heading">
        <div>
          <h1>{title}</h1>
          <small>
            {label} · started <Time at={started} /> · <a href={linkTo("rules", { session })}>Its rules</a> ·{" "}
            <Action onClick={() => scrollTo(0, 0)}>To the top</Action> {off && <Tag tone="warn">holdfast is off</Tag>}
          </small>
        </div>
        <div class="row">
          <Opener label="Add an instruction" open={adding} set={setAdding} />
          {(offered || !off) && (
            <button type="button" onClick={() => act("handoff", { session, offered: !offered })}>
              {offered ? "Cancel handoff" : "Hand off"}
            </button>
          )}
        </div>
      </div>
      {adding && (
        <Form submit="Add" onSubmit={add} onClose={() => setAdding(false)}>
          <input
            name="text"
            required
            aria-label="New instruction"
            placeholder="New words, or part of something you said"
          />
        </Form>
      )}
    </div>
  );
}

function Instructions({ timeline: { id: session, instructions } }: { timeline: Timeline }): VNode {
  return (
    <Panel title="Standing instructions">
      <ul class="rows">
        {instructions.map(({ message, text, judge, learning }) => (
          <li key={`${message} ${text}`}>
            <div>
              <Words text={text} />
              <small>{JUDGES[judge]}{learning && ` · also learning ${learning}`}</small>
            </div>
            <Action onClick={() => act("drop", { session, message, quote: text })}>Drop</Action>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function MessageCard(
  { timeline: { id: session, instructions }, message, query }: {
    timeline: Timeline;
    message: Timeline["messages"][number];
    query: string;
  },
): VNode {
  const { id, at, channel, state, handed, dropped, restored, isRestorable, inBlock, asked, text } = message;
  const stands = instructions.some((one) => one.message === id), words = { session, message: id, quote: text };
  const isKeepable = !stands && !dropped && !restored && channel !== "plan" && text.length <= KEEPABLE_CHARS;
  return (
    <div class={dropped ? "dropped" : ""}>
      <div class="meta">
        <Time at={at} />
        {[CHANNELS[channel], handed && "handed over", state === "interrupted" && state].map((mark) =>
          mark && <Tag key={mark}>{mark}</Tag>
        )}
        {state === "in progress" && <Tag tone="warn">in progress</Tag>}
        {stands && <Tag tone="good">instruction</Tag>}
        {(dropped || restored) && <Tag tone="bad">{dropped ? "dropped" : "dropped in part"}</Tag>}
        {(dropped || restored) && !isRestorable && "Its learning was forgotten or changed."}
        {IN_BLOCK[inBlock] && <Tag tone="warn">{IN_BLOCK[inBlock]}</Tag>}
        <span class="actions">
          {isKeepable && <Action onClick={() => act("keepWords", words)}>Keep</Action>}
          {isRestorable && <Action onClick={() => act("restore", { session, message: id })}>Restore</Action>}
          {!dropped && <Action onClick={() => act("drop", words)}>Drop</Action>}
        </span>
      </div>
      {asked && <p class="words asked">The agent: {asked}</p>}
      <Words text={text} query={query} />
      {restored && !dropped && <Words text={`The agent still gets: ${restored}`} />}
      {query.toLowerCase().split(/\s+/).some((word) => !text.toLowerCase().includes(word)) && (
        <p class="exception">“{query}” is in the agent's work after this message, which only the search shows.</p>
      )}
    </div>
  );
}
