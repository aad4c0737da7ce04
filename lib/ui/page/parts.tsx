// Small pieces that every view uses.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clip } from "../../text/strings.ts";
import type { Loaded } from "./api.ts";

const LONG_CHARS = 700;

/** A view's content once it has come, or its error. */
export function When<Data>(
  { loaded, children }: { loaded: Loaded<Data>; children: (data: Data) => ComponentChildren },
): VNode | null {
  if (loaded.error) return <p class="banner bad" role="alert">{loaded.error}</p>;
  return loaded.data === undefined ? null : <>{children(loaded.data)}</>;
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

/** Stored text, folded if it is long. */
export function Words({ text }: { text: string }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <p class="words">
      {open ? text : clip(text, LONG_CHARS)}
      {text.length > LONG_CHARS && (
        <button type="button" class="link" onClick={() => setOpen(!open)}>{open ? "Show less" : "Show all"}</button>
      )}
    </p>
  );
}

/** A field whose text is passed on once the typing pauses. */
export function Query(
  { label, mono, onChange }: { label: string; mono?: boolean; onChange(text: string): void },
): VNode {
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => onChange(text.trim()), 200);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <input
      type="search"
      class={mono ? "mono" : ""}
      aria-label={label}
      placeholder={label}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
}

/** A form that passes its fields on, and is cleared if that worked. */
export function Form(
  { onSubmit, children }: { onSubmit(fields: Record<string, string>): Promise<boolean>; children: ComponentChildren },
): VNode {
  return (
    <form
      class="row"
      onSubmit={async (event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>)) form.reset();
      }}
    >
      {children}
    </form>
  );
}

/** The end of a form that adds something to this project or, with its field `global` ticked, to all. */
export function AddControls(): VNode {
  return (
    <>
      <label class="grow">
        <input type="checkbox" name="global" />For every project
      </label>
      <button type="submit" class="primary">Add</button>
    </>
  );
}

/** The address of a session's timeline. */
export function sessionLink(id: string): string {
  return `#sessions/${encodeURIComponent(id)}`;
}
