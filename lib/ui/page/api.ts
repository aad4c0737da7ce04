// The page's side of the server's views and actions, typed by them.
import { useEffect, useState } from "preact/hooks";
import type { ACTIONS } from "../actions.ts";
import type { Endpoint } from "../endpoint.ts";
import type { VIEWS } from "../views.ts";

type Views = typeof VIEWS;
type Actions = typeof ACTIONS;
type InputOf<One> = One extends Endpoint<infer Input> ? Input : never;
type OutputOf<One> = One extends Endpoint<infer _, infer Output> ? Awaited<Output> : never;

/** What a view returns. */
export type View<Name extends keyof Views> = OutputOf<Views[Name]>;

/** What an action returns. */
export type Done<Name extends keyof Actions> = OutputOf<Actions[Name]>;

/** A view's latest data, or why there is none. */
export interface Loaded<Data> {
  data?: Data;
  error?: string;
}

/** A line at the foot of the page. */
export interface Toast {
  text: string;
  failed?: boolean;
  undo?: (() => Promise<unknown>) | undefined;
}

/** Tells the views that something has changed, and the foot of the page what to say. */
export const bus: EventTarget = new EventTarget();

async function request<Output>(name: string, input: unknown, method: "GET" | "POST"): Promise<Output> {
  const json = JSON.stringify({
    ...input as object,
    project: new URLSearchParams(location.search).get("project") ?? "",
  });
  const sent = method === "GET"
    ? fetch(`api/${name}?input=${encodeURIComponent(json)}`)
    : fetch(`api/${name}`, { method, body: json });
  const response = await sent.catch(() => undefined);
  if (!response || response.status === 403) {
    throw new Error("holdfast ui has stopped. Run it again, and open the address that it prints.");
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** Runs an action. */
export function post<Name extends keyof Actions>(name: Name, input: InputOf<Actions[Name]>): Promise<Done<Name>> {
  return request(name, input, "POST");
}

/** Waits for a change, then says what was done and offers to undo it. Returns whether it worked. */
export async function perform<Result>(
  change: Promise<Result>,
  text: string,
  undo?: (result: Result) => Promise<unknown>,
): Promise<boolean> {
  const toast = await change.then(
    (result): Toast => ({ text, undo: undo && (() => undo(result)) }),
    (error: Error): Toast => ({ text: error.message, failed: true }),
  );
  bus.dispatchEvent(new CustomEvent("done", { detail: toast }));
  return !toast.failed;
}

/** A view's data, read again after each change and every `everyMs`. With no input, nothing is read. */
export function useView<Name extends keyof Views>(
  name: Name,
  input: InputOf<Views[Name]> | undefined,
  everyMs = 0,
): Loaded<View<Name>> {
  const [loaded, setLoaded] = useState<Loaded<View<Name>>>({});
  useEffect(() => {
    if (!input) return setLoaded({});
    let latest = 0;
    const load = async () => {
      const mine = ++latest;
      const next = await request<View<Name>>(name, input, "GET").then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      );
      if (mine === latest) setLoaded(next);
    };
    load();
    bus.addEventListener("done", load);
    const timer = everyMs ? setInterval(() => document.hidden || load(), everyMs) : undefined;
    return () => {
      latest++;
      clearInterval(timer);
      bus.removeEventListener("done", load);
    };
  }, [name, JSON.stringify(input)]);
  return loaded;
}
