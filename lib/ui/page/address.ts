// The address holds where the user is, as `#view?name=value`, so that a reload and Back keep it.
import { useEffect, useState } from "preact/hooks";

/** The values in an address. An empty one is left out. */
export type Values = Record<string, string>;

/** The view that the address names, and its values. */
export function address(): { view: string; values: Values } {
  const [, view = "", query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash)!;
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

/** The address, for a component that is drawn again whenever it changes. */
export function useAddress(): ReturnType<typeof address> {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const note = () => setHash(location.hash);
    addEventListener("hashchange", note);
    return () => removeEventListener("hashchange", note);
  }, []);
  return address();
}

/** The address of a view, by default in the same project. */
export function linkTo(view: string, values: Values = {}): string {
  const all = Object.entries({ project: address().values.project, ...values }).filter(([, value]) => value);
  return `#${view}${all.length > 0 ? "?" : ""}${new URLSearchParams(all as string[][])}`;
}

/** Changes some values of the address. With `isStep`, Back comes to the old one. */
export function change(values: Values, isStep = false): void {
  const now = address(), next = linkTo(now.view, { ...now.values, ...values });
  history[isStep ? "pushState" : "replaceState"](null, "", next);
  dispatchEvent(new Event("hashchange"));
}
