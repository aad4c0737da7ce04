import type { HookSetup } from "../hosts/host.ts";
import { type Json, object, string } from "../text/json.ts";
import { type Empties, parseDocument, removeValue, setValue } from "../text/jsonc.ts";
import { atLeast } from "../text/strings.ts";
import { type HookEntry, lineOf, ownerOf } from "./command.ts";

/** A handler in a settings file that runs holdfast. */
export interface Registered extends HookEntry {
  event: string;
  group: number;
  handler: number;
  matcher: string;
  owner: "ours" | "wrapped";
}

/** The events that a version of the host knows. If its version is unknown, those that the oldest tested one knows. */
export function eventsFor(setup: HookSetup, version: string | undefined): string[] {
  const { events, oldestTested } = setup;
  return events.filter(({ since }) => !since || atLeast(version ?? oldestTested, since)).map(({ event }) => event);
}

/** The tools that we register an event for; empty for an event that is not about tools. */
export function matcherFor({ events }: HookSetup, event: string): string {
  return events.find((one) => one.event === event)?.matcher ?? "";
}

/** The group that we register for an event. */
function groupFor(setup: HookSetup, event: string, handler: HookEntry): Json {
  return {
    ...(matcherFor(setup, event) && { matcher: matcherFor(setup, event) }),
    hooks: [{ type: "command", ...handler, timeout: setup.timeout, ...setup.handlerKeys?.(event) }],
  };
}

/** Every handler that runs holdfast, in file order. */
export function findHandlers(json: string): Registered[] {
  const list = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
  return Object.entries(object(parseDocument(json).value.hooks)).flatMap(([event, groups]) =>
    list(groups).flatMap((entry, group) =>
      list(object(entry).hooks).flatMap((candidate, handler): Registered[] => {
        const { command, args } = object(candidate);
        const runs = { command: string(command), ...(Array.isArray(args) && { args: args.map(string) }) };
        const owner = ownerOf(lineOf(runs));
        return owner !== "other"
          ? [{ event, group, handler, matcher: string(object(entry).matcher), ...runs, owner }]
          : [];
      })
    )
  );
}

/** Returns the settings with one handler that runs holdfast for each of the events, and none of ours elsewhere. */
export function addHooks(
  json: string,
  empties: Empties,
  { setup, events, runs }: { setup: HookSetup; events: string[]; runs: HookEntry },
): string {
  const found = findHandlers(json);
  const keeper = (event: string) => {
    const here = found.filter((handler) => handler.event === event);
    return here.find(({ owner }) => owner === "wrapped") ?? here[0];
  };
  for (const event of events) {
    const kept = keeper(event);
    if (!kept) json = setValue(json, ["hooks", event, -1], groupFor(setup, event, runs), empties);
    else if (
      kept.owner === "ours" && JSON.stringify([kept.command, kept.args]) !== JSON.stringify([runs.command, runs.args])
    ) {
      const path = ["hooks", event, kept.group, "hooks", kept.handler];
      json = setValue(json, [...path, "command"], runs.command, empties);
      if (runs.args) json = setValue(json, [...path, "args"], runs.args, empties);
      else if (kept.args) json = removeValue(json, [...path, "args"], empties);
    }
  }
  const surplus = found.filter((handler) => !events.includes(handler.event) || handler !== keeper(handler.event));
  return removeHandlers(json, empties, setup, surplus);
}

/** Returns the settings without the given handlers. A wrapper that the user wrote stays. */
export function removeHandlers(json: string, empties: Empties, setup: HookSetup, handlers: Registered[]): string {
  for (const { event, group, handler } of handlers.filter(({ owner }) => owner === "ours").toReversed()) {
    const groups = object(parseDocument(json).value.hooks)[event] as Json[];
    const path = ["hooks", event, group];
    if ((groups[group]!.hooks as unknown[]).length > 1) json = removeValue(json, [...path, "hooks", handler], empties);
    // Some hosts remember approval by a group's position. An empty group keeps the user's later ones where they are.
    else if (setup.approval && group < groups.length - 1) json = setValue(json, [...path, "hooks"], [], empties);
    else json = removeValue(json, path, empties);
  }
  return json;
}
