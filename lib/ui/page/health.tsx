import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { type Done, perform, post, useView, type View } from "./api.ts";
import { Panel, Tag, Time, When } from "./parts.tsx";

const TONES = { ok: "good", warning: "warn", action: "warn", failed: "bad" } as const;

/** The hosts, model spend and errors. */
export function Health(): VNode {
  const [checks, setChecks] = useState<Done<"doctor">>([]);
  return (
    <When loaded={useView("health", {}, 5_000)}>
      {({ hosts, errors, problems, skipped, spend, model }) => (
        <>
          <div class="heading">
            <h1>Health</h1>
            <button type="button" onClick={() => perform(post("doctor", {}).then(setChecks), "The checks have run.")}>
              Run the checks
            </button>
          </div>
          {problems.map((problem) => <p key={problem} class="banner bad">{problem}</p>)}
          {checks.length > 0 && (
            <Panel title="Checks">
              <ul class="rows">
                {checks.map(({ name, status, detail, fix }, i) => (
                  <li key={i}>
                    <div>
                      <strong>{name}</strong>
                      <p class="words muted">{detail}{fix && `: ${fix}`}</p>
                    </div>
                    <Tag tone={TONES[status]}>{status}</Tag>
                  </li>
                ))}
              </ul>
            </Panel>
          )}
          <div class="beside">
            <Panel title="Hosts">
              <ul class="rows">
                {hosts.map(({ title, installed, seen, failing }) => (
                  <li key={title}>
                    <div>
                      <strong>{title}</strong>
                      <p class="words muted">
                        {seen
                          ? (
                            <>
                              Last session <Time at={seen} />
                            </>
                          )
                          : "No session yet"}
                        {failing && `. Model calls fail: ${failing}`}
                      </p>
                    </div>
                    <Tag tone={installed ? "good" : ""}>
                      {installed ? "Installed" : "Not in its settings"}
                    </Tag>
                  </li>
                ))}
              </ul>
            </Panel>
            <Panel title="Model spend by day">
              <p class="muted">
                {model.enabled
                  ? `Today ${spend.at(-1)!.calls} of ${count(model.calls, "call")}, and ${
                    spend.at(-1)!.tokens.toLocaleString()
                  } of ${count(model.tokens, "token")}.`
                  : "Model calls are off."}
              </p>
              <Chart days={spend} />
              {skipped.map(({ session, reason }) => (
                <p key={session} class="muted">
                  Not learned from <code>{session}</code>: {reason}
                </p>
              ))}
            </Panel>
          </div>
          <Panel title="Errors">
            {errors.length === 0 && <p class="muted">Nothing has gone wrong.</p>}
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
        </>
      )}
    </When>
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
