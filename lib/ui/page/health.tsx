import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Diagnosis } from "../../installer/doctor/data.ts";
import { count } from "../../text/strings.ts";
import { type Loaded, useView, type View } from "./api.ts";
import { type Checks, isFault } from "./checks.ts";
import { Panel, Tag, Time, When } from "./parts.tsx";

/** From the worst down. */
const STATUSES = {
  failed: ["bad", "failed"],
  action: ["bad", "to do"],
  warning: ["warn", "warning"],
  ok: ["good", "ok"],
} as const;

/** What `holdfast doctor` finds, with the hosts, the model's spend and the errors. */
export function Health({ checks }: { checks: Checks }): VNode {
  const loaded = useView("health", {}), current: Loaded<Diagnosis[]> = checks.isRunning ? {} : checks;
  // Some of what doctor looks at, such as the log and the database, changes without notice.
  useLayoutEffect(checks.runAgain, [loaded.data?.errors[0]?.at]);
  return (
    <>
      <div class="heading">
        <h1>Health</h1>
        <button type="button" onClick={checks.runAgain}>Check again</button>
      </div>
      <Panel title="Checks">
        {checks.isRunning && <p class="muted">Checking…</p>}
        <When loaded={current}>{(found) => <Findings found={found} />}</When>
      </Panel>
      <When loaded={loaded}>
        {(health) => (
          <>
            <div class="beside">
              <Hosts hosts={health.hosts} checks={current.data} />
              <Spend health={health} />
            </div>
            <Errors errors={health.errors} />
          </>
        )}
      </When>
    </>
  );
}

function worstFirst(checks: Diagnosis[]): Diagnosis[] {
  return Object.keys(STATUSES).flatMap((status) => checks.filter((one) => one.status === status));
}

function Findings({ found }: { found: Diagnosis[] }): VNode {
  const faults = found.filter(isFault).length;
  return (
    <>
      {faults > 0 && <p class="banner bad">holdfast can't work as it should: {count(faults, "problem")} to mend.</p>}
      <ul class="rows">
        {worstFirst(found).map(({ name, status, detail, fix }, i) => (
          <li key={i}>
            <div>
              <strong>{name}</strong>
              <p class="words muted">{detail}</p>
              {fix && <p class="words">Fix: {fix}</p>}
            </div>
            <Tag tone={STATUSES[status][0]}>{STATUSES[status][1]}</Tag>
          </li>
        ))}
      </ul>
    </>
  );
}

/** A host is called working only once its hooks have answered the checks. */
function Hosts({ hosts, checks }: { hosts: View<"health">["hosts"]; checks: Diagnosis[] | undefined }): VNode {
  const tagFor = (title: string, hasEntries: boolean) => {
    const own = checks?.filter(({ name }) => name === title) ?? [];
    if (own.some(isFault)) return <Tag tone="bad">Not working</Tag>;
    if (!hasEntries) return <Tag>Not in its settings</Tag>;
    return own.some(({ status }) => status === "ok") ? <Tag tone="good">Working</Tag> : <Tag>Not checked</Tag>;
  };
  return (
    <Panel title="Hosts">
      <ul class="rows">
        {hosts.map(({ title, hasEntries, seen, failing }) => (
          <li key={title}>
            <div>
              <strong>{title}</strong>
              <p class="words muted">
                {seen ? "Last session " : "No session yet"}
                {seen > 0 && <Time at={seen} />}
                {failing && `. Model calls fail: ${failing}`}
              </p>
            </div>
            {tagFor(title, hasEntries)}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Spend({ health: { model, spend, skipped } }: { health: View<"health"> }): VNode {
  const { calls, tokens } = spend.at(-1)!;
  return (
    <Panel title="Model spend by day">
      <p class="muted">
        {model.enabled
          ? `Today ${calls} of ${count(model.calls, "call")}, and ${tokens.toLocaleString("en")} of ${
            count(model.tokens, "token")
          }.`
          : "Model calls are off."}
      </p>
      <Chart days={spend} />
      {skipped.map(({ session, reason }) => (
        <p key={session} class="muted">
          Not learned from <code>{session}</code>: {reason}
        </p>
      ))}
    </Panel>
  );
}

function Errors({ errors }: { errors: View<"health">["errors"] }): VNode {
  return (
    <Panel title="Errors">
      {errors.length === 0 && <p class="muted">The log has no errors.</p>}
      <ul class="rows">
        {errors.map(({ at, source, message }, i) => (
          <li key={i}>
            <div>
              <small>
                <Time at={at} /> · {source}
              </small>
              <p class="words">{message}</p>
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Tokens by day, as bars. */
function Chart({ days }: { days: View<"health">["spend"] }): VNode {
  const most = Math.max(...days.map(({ tokens }) => tokens));
  const [width, top, base] = [14, 20, 180];
  const name = (at: number) =>
    new Date(at).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <svg
      class="chart"
      viewBox={`0 0 ${days.length * width} 200`}
      role="img"
      aria-label={`Tokens by day; at most ${most} in one`}
    >
      <text y={top - 7}>{most > 0 ? count(most, "token") : `No model calls in ${days.length} days`}</text>
      {[top, base].map((y) => <line key={y} x2={days.length * width} y1={y} y2={y} />)}
      {days.map(({ at, calls, tokens }, i) => {
        const height = tokens > 0 ? Math.max((base - top) * tokens / most, 2) : 0;
        return (
          <rect key={at} x={i * width + 2} y={base - height} width={width - 4} height={height} rx={2}>
            <title>{`${name(at)}: ${count(tokens, "token")} in ${count(calls, "call")}`}</title>
          </rect>
        );
      })}
      <text y={base + 16}>{name(days[0]!.at)}</text>
      <text x={days.length * width} y={base + 16} text-anchor="end">{name(days.at(-1)!.at)}</text>
    </svg>
  );
}
