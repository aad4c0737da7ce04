// Forms and fields. What is typed in one belongs to the field, so no refresh and no failure can touch it.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** A form's fields by name. A box that is not ticked is missing. */
export type Fields = Record<string, string>;

const PAUSE_MS = 200;

/** A field whose text is passed on once the typing pauses. It follows `value` when that changes for another reason. */
export function Query(
  { label, value, mono, onChange }: { label: string; value: string; mono?: boolean; onChange(text: string): void },
): VNode {
  const [text, setText] = useState(value), passed = useRef(value);
  useLayoutEffect(() => void (value !== passed.current && setText(passed.current = value)), [value]);
  useEffect(() => {
    const timer = setTimeout(() => text.trim() !== passed.current && onChange(passed.current = text.trim()), PAUSE_MS);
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

/**
 * A form with a button named `submit`, which is cleared if `onSubmit` worked. One with `onClose` has been opened by the
 * user: it takes the focus, Escape and Cancel close it, and the focus then goes back.
 */
export function Form(
  { submit, onSubmit, onClose, children }: {
    submit?: string;
    onSubmit?(fields: Fields): Promise<boolean>;
    onClose?(): void;
    children: ComponentChildren;
  },
): VNode {
  const element = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (!onClose) return;
    const form = element.current!, opener = document.activeElement as HTMLElement;
    const field = form.querySelector<HTMLInputElement>("textarea, input")!;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    return () => void (form.contains(document.activeElement) && opener.focus());
  }, []);
  const send = async (event: Event) => {
    event.preventDefault();
    const form = element.current!, read = () => Object.fromEntries(new FormData(form)) as Fields, sent = read();
    // The user may have typed on while it was saved.
    if (await onSubmit?.(sent) && JSON.stringify(read()) === JSON.stringify(sent)) form.reset();
  };
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.isComposing || !onClose) return;
    event.stopPropagation();
    onClose();
  };
  return (
    <form ref={element} class="row" onSubmit={send} onKeyDown={closeOnEscape}>
      {children}
      {submit && <button type="submit" class={onClose ? "primary" : ""}>{submit}</button>}
      {onClose && <button type="button" onClick={onClose}>{submit ? "Cancel" : "Close"}</button>}
    </form>
  );
}

/** The field `global` of a form that adds something to this project or to all. */
export function EveryProject(): VNode {
  return (
    <label class="grow">
      <input type="checkbox" name="global" />For every project
    </label>
  );
}

/** A button that opens and closes a form. */
export function Opener({ label, open, set }: { label: string; open: boolean; set(open: boolean): void }): VNode {
  return <button type="button" aria-expanded={open} onClick={() => set(!open)}>{label}</button>;
}
