// Small pieces that every view uses.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { clip, literally } from "../../text/strings.ts";
import { linkTo } from "./address.ts";
import type { Loaded } from "./api.ts";

const LONG_CHARS = 700;

/** A view's content once it has come, and its error. `wayOut` is an address to offer when there is nothing to show. */
export function When<Data>(
  { loaded: { data, error }, wayOut, children }: {
    loaded: Loaded<Data>;
    wayOut?: string;
    children: (data: Data) => ComponentChildren;
  },
): VNode {
  return (
    <>
      {error && (
        <p class="banner bad" role="alert">
          {error} {wayOut && data === undefined && <a href={wayOut}>Start again</a>}
        </p>
      )}
      {data !== undefined && children(data)}
    </>
  );
}

/** What stands in place of a list with nothing in it. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** A titled part of a view. */
export function Panel({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A short label. */
export function Tag(
  { tone = "", children }: { tone?: "" | "good" | "warn" | "bad"; children: ComponentChildren },
): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

/** A time, with its date unless that is today. */
export function Time({ at }: { at: number }): VNode {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" } as const;
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" })}
    </time>
  );
}

/** A small button among a row's details. */
export function Action(
  { onClick, expanded, children }: { onClick(): unknown; expanded?: boolean; children: ComponentChildren },
): VNode {
  return <button type="button" class="link" aria-expanded={expanded} onClick={onClick}>{children}</button>;
}

/** Stored text, folded if it is long. With a query it is whole, and the query's words are marked. */
export function Words({ text, query = "", mono }: { text: string; query?: string; mono?: boolean }): VNode {
  const [open, setOpen] = useState(false), isLong = !query && text.length > LONG_CHARS;
  const words = query.split(/\s+/).filter(Boolean).sort((a, b) => b.length - a.length).map(literally);
  const shown = isLong && !open ? clip(text, LONG_CHARS) : text;
  const pieces = words.length > 0 ? shown.split(new RegExp(`(${words.join("|")})`, "i")) : [shown];
  return (
    <p class={mono ? "words mono" : "words"}>
      {pieces.map((piece, i) => i % 2 === 1 ? <mark key={i}>{piece}</mark> : piece)}
      {isLong && <Action onClick={() => setOpen(!open)}>{open ? "Show less" : "Show all"}</Action>}
    </p>
  );
}

/** The address of a session's timeline. */
export function sessionLink(id: string): string {
  return linkTo("sessions", { id });
}
