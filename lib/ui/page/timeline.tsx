import type { Words as Quote } from "../../store/tables.ts";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ShownCompaction, ShownMessage, Timeline } from "../../exchange/timeline.ts";
import { clip, count } from "../../text/strings.ts";
import { perform, post, useView } from "./api.ts";
import { StopCard } from "./guards.tsx";
import { Form, Panel, Tag, Time, When, Words } from "./parts.tsx";

type Ruling = Quote & { ruling: "stands" | "history" | "dropped" };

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

/** One session, live. */
export function SessionTimeline({ id }: { id: string }): VNode {
  return <When loaded={useView("session", { id }, 1_500)}>{(timeline) => <Shown timeline={timeline} />}</When>;
}

function Shown({ timeline }: { timeline: Timeline }): VNode {
  const { id: session, host, started, offered, messages, instructions, guards, notes, events } = timeline;
  const rule = (verdicts: Ruling[]) => post("rule", { session, verdicts });
  const offer = (offered: boolean) => post("handoff", { session, offered });
  const keep = ({ text = "" }: Record<string, string>) =>
    perform(
      post("keep", { session, text }),
      "Kept. The agent hears at your next prompt.",
      (words) => rule([{ ...words, ruling: "history" }]),
    );
  /** Gives a verdict. Undoing it makes the words history again, and brings back the instructions in them. */
  const decide = (message: number, quote: string, ruling: Ruling["ruling"], done: string) => {
    const within = instructions.filter((one) => one.message === message && quote.includes(one.text));
    const before: Ruling[] = [
      { message, quote, ruling: ruling === "history" ? "dropped" : "history" },
      ...within.map(({ text }): Ruling => ({ message, quote: text, ruling: "stands" })),
    ];
    perform(rule([{ message, quote, ruling }]), `${done} The agent hears at your next prompt.`, () => rule(before));
  };
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            {clip(
              (messages.find(({ handed }) => !handed) ?? messages[0])?.text.split(/\n|(?<=[.?!]) /)[0] ??
                "No messages yet",
              80,
            )}
          </h1>
          <small>
            {host} · started <Time at={started} /> · <code>{session}</code>
          </small>
        </div>
        <button
          type="button"
          class={offered ? "" : "primary"}
          onClick={() =>
            perform(
              offer(!offered),
              offered ? "The handoff is cancelled." : "The next session here starts from this one, on any host.",
              () => offer(offered),
            )}
        >
          {offered ? "Cancel handoff" : "Hand off"}
        </button>
      </div>
      <Panel title="Standing instructions">
        <ul class="rows">
          {instructions.map(({ message, text, judge, learning }) => (
            <li key={`${message} ${text}`}>
              <div>
                <Words text={text} />
                <small>{JUDGES[judge]}{learning && ` · also learning ${learning}`}</small>
              </div>
              <button type="button" onClick={() => decide(message, text, "dropped", "Dropped.")}>Drop</button>
            </li>
          ))}
        </ul>
        {instructions.length === 0 && (
          <p class="muted">None yet. Your messages still come back after a compaction, as history.</p>
        )}
        <Form onSubmit={keep}>
          <input
            name="text"
            required
            aria-label="New instruction"
            placeholder="Add one, or type part of something you said"
          />
          <button type="submit">Keep</button>
        </Form>
        {guards.length > 0 && (
          <div class="meta">Guarded: {guards.map(({ id, rule }) => <Tag key={id} tone="good">{rule}</Tag>)}</div>
        )}
      </Panel>
      <ol class="timeline" aria-label="Timeline">
        {events.map(({ type, index }) => (
          <li key={`${type}${index}`} class={type}>
            {type === "message" && (
              <MessageCard
                message={messages[index]!}
                stands={instructions.some(({ message }) => message === messages[index]!.id)}
                decide={decide}
              />
            )}
            {type === "compaction" && (
              <CompactionCard
                compaction={timeline.compactions[index]!}
                n={index + 1}
                open={index === timeline.compactions.length - 1}
              />
            )}
            {type === "stop" && <StopCard stop={timeline.stops[index]!} />}
          </li>
        ))}
      </ol>
      {notes.length > 0 && (
        <Panel title="Working notes">{notes.map((note) => <p key={note} class="words muted">{note}</p>)}</Panel>
      )}
    </>
  );
}

function MessageCard(
  props: {
    message: ShownMessage;
    stands: boolean;
    decide(message: number, quote: string, ruling: Ruling["ruling"], done: string): void;
  },
): VNode {
  const { message: { id, at, channel, state, handed, dropped, restored, asked, text }, stands, decide } = props;
  return (
    <div class={dropped ? "dropped" : ""}>
      <div class="meta">
        <Time at={at} />
        {[CHANNELS[channel], handed && "handed over", state === "interrupted" && state].map((mark) =>
          mark && <Tag key={mark}>{mark}</Tag>
        )}
        {state === "in progress" && <Tag tone="warn">in progress</Tag>}
        {stands && <Tag tone="good">instruction</Tag>}
        {(dropped || restored) && <Tag tone="bad">{dropped ? "not restored" : "restored in part"}</Tag>}
        <span class="actions">
          {!stands && channel !== "plan" && text.length <= KEEPABLE_CHARS && (
            <button
              type="button"
              class="link"
              onClick={() => decide(id, text, "stands", "Kept.")}
            >
              Keep
            </button>
          )}
          <button
            type="button"
            class="link"
            onClick={() => dropped ? decide(id, text, "history", "Restored.") : decide(id, text, "dropped", "Dropped.")}
          >
            {dropped ? "Restore" : "Drop"}
          </button>
        </span>
      </div>
      {asked && <p class="words asked">The agent: {asked}</p>}
      <Words text={text} />
    </div>
  );
}

function CompactionCard(
  { compaction: { at, summary, block, instructions }, n, open }: {
    compaction: ShownCompaction;
    n: number;
    open: boolean;
  },
): VNode {
  const absent = instructions.filter(({ inSummary }) => !inSummary);
  return (
    <details open={open}>
      <summary>
        <strong>Compaction {n}</strong>{" "}
        <small>
          <Time at={at} />
        </small>{" "}
        {absent.length > 0 && <Tag tone="warn">{count(absent.length, "rule")} not found in the summary</Tag>}
      </summary>
      {instructions.map(({ text, inSummary }) => (
        <p key={text} class="words compared">
          <Tag tone={inSummary ? "good" : "warn"}>{inSummary ? "In the summary" : "Not found in the summary"}</Tag>{" "}
          {text}
        </p>
      ))}
      <div class="beside">
        <section aria-label="The host's summary">
          <h3>The host's summary</h3>
          {summary ? <pre tabIndex={0}>{summary}</pre> : <p class="muted">None is on record.</p>}
        </section>
        <section aria-label="What holdfast restored">
          <h3>What holdfast restored</h3>
          {block ? <Block text={block} /> : <p class="muted">No block is on record for this one.</p>}
        </section>
      </div>
    </details>
  );
}

/** A block, with its opening lines folded: they are the same every time. */
function Block({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const from = whole ? 0 : text.indexOf("\n<holdfast-") + 1;
  return (
    <pre tabIndex={0}>
      {from > 0 && <button type="button" class="link" onClick={() => setWhole(true)}>Show its opening lines</button>}
      {text.slice(from)}
    </pre>
  );
}
