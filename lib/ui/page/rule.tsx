import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { OUTCOMES, type Stop } from "../../store/stops.ts";
import { count } from "../../text/strings.ts";
import type { ShownRule, ShownStop } from "../api/rules.ts";
import { act } from "./api.ts";
import { Action, sessionLink, Tag, Time, Words } from "./parts.tsx";

const LASTS = { session: "this session", project: "this project", global: "global: every project" };
const FIRST_STOPS = 3;

/** One rule, with its guards and its stops. `isIdle`: nothing is being enforced or delivered where it is listed. */
export function RuleCard(
  { rule, isIdle, areGuardsOn, onShare }: {
    rule: ShownRule;
    isIdle: boolean;
    areGuardsOn: boolean;
    onShare(rule: ShownRule): void;
  },
): VNode {
  const { id, session, kind, text, lasts, until, from, guards, exceptions, stops } = rule;
  const isEnforced = areGuardsOn && guards.length > 0;
  return (
    <li>
      <div class="rule">
        <Words text={text || guards[0]!.rule} />
        <Tag tone={isEnforced && !isIdle ? "good" : ""}>
          {isIdle ? "not in force now" : isEnforced ? "enforced" : "reminder"}
        </Tag>
      </div>
      <ul>
        {(text ? guards : []).map((guard) => (
          <li key={guard.id} class="meta guard">
            <span>
              Guard: <strong>{guard.rule}</strong>
              {guard.allowed.length > 0 && `, but you have allowed ${guard.allowed.join(", ")}`}
              {guard.examples && (
                <>
                  . It stops <code>{guard.examples.stop}</code> and passes <code>{guard.examples.pass}</code>.
                </>
              )}
            </span>
            {kind !== "firm" && (
              <Action onClick={() => act("removeGuard", { id: guard.id, session })}>Remove guard</Action>
            )}
          </li>
        ))}
      </ul>
      {exceptions.map((line) => <p key={line} class="exception">{line}</p>)}
      <div class="meta">
        <Tag tone={lasts === "global" ? "warn" : ""}>
          {session && kind === "repository" ? "this worktree" : LASTS[lasts]}
        </Tag>
        {until > 0 && <Tag tone="warn">until {new Date(until).toLocaleDateString()}</Tag>}
        {from} · <code>{id}</code>
        <span class="actions">
          {kind === "session" && <Action onClick={() => act("keepForGood", { id, session })}>Keep for good</Action>}
          {kind !== "repository" && <Action onClick={() => onShare(rule)}>Share</Action>}
          <Action onClick={() => act("removeRule", { id, session })}>Remove</Action>
        </span>
      </div>
      {stops.length > 0 && <Stops stops={stops} />}
    </li>
  );
}

/** The latest few of some stops, and the rest on request. */
export function Stops({ stops, withRule }: { stops: ShownStop[]; withRule?: boolean }): VNode {
  const [all, setAll] = useState(false), rest = stops.length - FIRST_STOPS;
  return (
    <ul class="stops" aria-label="Stops">
      {(all ? stops : stops.slice(0, FIRST_STOPS)).map((stop) => (
        <li key={stop.n} class="meta">
          <StopLine stop={stop} withRule={withRule} />
          <a href={sessionLink(stop.session)}>{stop.label}</a>
          <span class="actions">
            {stop.leave === "possible" && <Action onClick={() => act("allow", { stop: stop.n })}>Allow</Action>}
            {stop.leave === "given" && <Tag tone="good">allowed for now</Tag>}
          </span>
        </li>
      ))}
      {rest > 0 && (
        <li>
          <Action onClick={() => setAll(!all)}>{all ? "Show fewer" : `Show ${count(rest, "earlier stop")}`}</Action>
        </li>
      )}
    </ul>
  );
}

/** A call that broke a guard, and what came of that. */
export function StopLine(
  { stop: { at, call, rule, quote, outcome }, withRule }: { stop: Stop; withRule?: boolean | undefined },
): VNode {
  return (
    <>
      <Time at={at} />
      <Tag tone={outcome === "stopped" ? "bad" : "warn"}>{OUTCOMES[outcome]}</Tag>
      <code>{call.replace(/^`(.*)`$/s, "$1")}</code>
      {withRule && <span>against {quote ? `“${quote}”` : rule}</span>}
    </>
  );
}
