// The page's side of the server's views and actions, typed by them.
import { useEffect, useRef, useState } from "preact/hooks";
import type { ACTIONS, VIEWS } from "../api/mod.ts";
import type { Done, Endpoint } from "../endpoint.ts";
import { address } from "./address.ts";
import { isAiming } from "./input.ts";

type Views = typeof VIEWS;
type Actions = typeof ACTIONS;
type InputOf<One> = One extends Endpoint<infer Input> ? Input : never;
type OutputOf<One> = One extends Endpoint<infer _, infer Output> ? Output : never;

/** What a view returns. */
export type View<Name extends keyof Views> = OutputOf<Views[Name]>;

/** A view's latest data, with the input that it is for as JSON, and why the last reading failed. */
export interface Loaded<Data> {
  data?: Data;
  input?: string;
  error?: string;
}

/** A line at the foot of the page. */
export interface Toast extends Done {
  failed?: boolean;
}

/** Its event `done` has the views read again, and tells the foot of the page what to say. */
export const bus: EventTarget = new EventTarget();

const REFRESH_MS = 2_000;

/** What was asked for no longer exists. */
class Gone extends Error {}

async function request<Output>(name: string, input: unknown, method: "GET" | "POST"): Promise<Output> {
  const json = JSON.stringify({ ...input as object, project: address().values.project ?? "" });
  const sent = method === "GET"
    ? fetch(`api/${name}?input=${encodeURIComponent(json)}`)
    : fetch(`api/${name}`, { method, body: json });
  const response = await sent.catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  // It may stop in the middle of an answer.
  if (!response || response.status === 403 || response.ok && body === undefined) {
    throw new Error("holdfast ui has stopped. Run it again, and open the address that it prints.");
  }
  if (!response.ok) throw new (response.status === 410 ? Gone : Error)(body?.error ?? "that is too long to send");
  return body;
}

/** Reads a view once. */
export function get<Name extends keyof Views>(name: Name, input: InputOf<Views[Name]>): Promise<View<Name>> {
  return request(name, input, "GET");
}

/** Runs the checks of `holdfast doctor`. */
export function runChecks(): Promise<OutputOf<Actions["doctor"]>> {
  return request("doctor", {}, "POST");
}

function tell(toast: Toast): void {
  bus.dispatchEvent(new CustomEvent("done", { detail: toast }));
}

/** Says at the foot of the page why a request failed. */
export function tellFailure({ message }: Error): void {
  tell({ said: message, failed: true });
}

const underWay = new Set<string>();

/** Runs an action, unless the very same is under way, and says what came of it. Returns whether it worked. */
export async function act<Name extends Exclude<keyof Actions, "doctor">>(
  name: Name,
  input: InputOf<Actions[Name]>,
): Promise<boolean> {
  const key = JSON.stringify([name, input]);
  if (underWay.has(key)) return false;
  underWay.add(key);
  try {
    tell(await request<Toast>(name, input, "POST"));
    return true;
  } catch (error) {
    tellFailure(error as Error);
    return false;
  } finally {
    underWay.delete(key);
  }
}

/**
 * A view's data, read again after each action and every few seconds. With no input, nothing is read. When a refresh fails
 * the old data stays, and with it whatever the user is typing there.
 */
export function useView<Name extends keyof Views>(
  name: Name,
  given: InputOf<Views[Name]> | undefined,
): Loaded<View<Name>> {
  const [loaded, setLoaded] = useState<Loaded<View<Name>>>({}), input = JSON.stringify(given);
  useEffect(() => {
    if (!given) return setLoaded({});
    let latest = 0, timer: ReturnType<typeof setTimeout>;
    const load = async (isRefresh = false) => {
      const mine = ++latest;
      clearTimeout(timer);
      try {
        const data = await get(name, given);
        if (mine === latest && !(isRefresh && isAiming())) setLoaded({ data, input });
      } catch (error) {
        const stays = (old: Loaded<unknown>) => old.input === input && !(error instanceof Gone);
        if (mine === latest) setLoaded((old) => ({ ...(stays(old) && old), error: (error as Error).message }));
      }
      if (mine === latest) timer = setTimeout(() => document.hidden || load(true), REFRESH_MS);
    };
    const listening = new AbortController(), { signal } = listening;
    load();
    bus.addEventListener("done", () => load(), { signal });
    document.addEventListener("visibilitychange", () => load(), { signal });
    return () => {
      latest++;
      clearTimeout(timer);
      listening.abort();
    };
  }, [name, input]);
  return loaded;
}

/**
 * A list that a refresh doesn't reorder under the pointer: items stay where they were first seen, until `occasion`
 * changes. The items with the ids in `held` stay even when they are no longer in the list, and new ones come below them.
 */
export function useSteady<Item extends { id: string }>(fresh: Item[], occasion = "", held: string[] = []): Item[] {
  const last = useRef({ occasion, items: fresh }), byId = new Map(fresh.map((item) => [item.id, item]));
  const before = last.current.items.filter(({ id }) =>
    held.includes(id) || last.current.occasion === occasion && byId.has(id)
  );
  const items = before.map((item) => byId.get(item.id) ?? item), known = new Set(items.map(({ id }) => id));
  for (const [i, item] of fresh.entries()) {
    if (!known.has(item.id)) items.splice(held.length > 0 ? items.length : i, 0, item);
  }
  last.current = { occasion, items };
  return items;
}
