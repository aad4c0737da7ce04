/// <reference lib="dom" />
import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { linkTo, useAddress, type Values } from "./address.ts";
import { act, bus, type Toast, useView, type View } from "./api.ts";
import { type Checks, isFault, useChecks } from "./checks.ts";
import { Health } from "./health.tsx";
import { ignoreSecondClicks, keepFocus, watchAim } from "./input.ts";
import { Learnings } from "./learnings.tsx";
import { Rules } from "./rules.tsx";
import { Sessions } from "./sessions.tsx";

const TABS: Record<string, (props: { values: Values; checks: Checks }) => VNode> = {
  rules: Rules,
  sessions: Sessions,
  learnings: Learnings,
  health: Health,
};

/** How long the line at the foot stays: one with an Undo or an error, and any other. */
const TOAST_MS = { long: 30_000, short: 8_000 };

function App(): VNode {
  const { view, values } = useAddress();
  // With the key, nothing of one project's stays on the screen in another.
  return (
    <>
      <Project key={values.project} tab={Object.hasOwn(TABS, view) ? view : "rules"} values={values} />
      <Foot />
    </>
  );
}

function Project({ tab, values }: { tab: string; values: Values }): VNode {
  const { data: overview, error } = useView("overview", {}), Tab = TABS[tab]!;
  const isUnknown = error?.startsWith("no project is known");
  const checks = useChecks(overview?.stamp ?? error, overview?.usesPlugin ?? false), fault = checks.data?.find(isFault);
  useLayoutEffect(() => scrollTo(0, 0), [tab]);
  return (
    <>
      <header>
        <a class="brand" href={linkTo("rules")}>
          <img src="icon.svg" alt="" />holdfast
        </a>
        <nav aria-label="Views">
          {Object.keys(TABS).map((name) => (
            <a key={name} href={linkTo(name)} aria-current={name === tab && "page"}>
              {name[0]!.toUpperCase() + name.slice(1)}
            </a>
          ))}
        </nav>
        {overview && <Switches overview={overview} tab={tab} />}
      </header>
      <main>
        {overview?.off && (
          <p class="banner">holdfast is off in this project: nothing is recorded, injected, stopped or sent.</p>
        )}
        {tab !== "health" && fault && (
          <p class="banner bad">
            Rules may not reach the agent. {fault.name}: {fault.detail.replace(/\.$/, "")}.{" "}
            <a href={linkTo("health")}>See Health</a>
          </p>
        )}
        {isUnknown
          ? (
            <p class="banner bad" role="alert">
              {error}. <a href={linkTo(tab, { project: "" })}>Open the project that holdfast ui was run in</a>
            </p>
          )
          : <Tab values={values} checks={checks} />}
      </main>
    </>
  );
}

function Switches({ overview: { project, projects, off }, tab }: { overview: View<"overview">; tab: string }): VNode {
  /** A project's folder name, or its whole path if another has that name. */
  const nameOf = (path: string) => {
    const name = path.split("/").at(-1)!;
    return projects.filter((other) => other.path.endsWith(`/${name}`)).length === 1 ? name : path;
  };
  return (
    <div class="row project">
      <select
        aria-label="Project"
        value={project}
        onChange={(event) => location.assign(linkTo(tab, { project: event.currentTarget.value }))}
      >
        {projects.map(({ path, running }) => (
          <option key={path} value={path}>{nameOf(path) + (running > 0 ? ` (${running} running)` : "")}</option>
        ))}
      </select>
      <button type="button" onClick={() => act("turn", { off: !off })}>{off ? "Turn on" : "Turn off"}</button>
    </div>
  );
}

/** Says what was just done, and offers to undo it for as long as that would be exact. Ctrl-Z outside a field does too. */
function Foot(): VNode {
  const [toast, setToast] = useState<Toast>(), token = toast?.undo;
  const { data, input } = useView("undoable", token ? { token } : undefined);
  const isOffered = token && (data !== false || !input?.includes(token));
  const undo = () => isOffered && act("undo", { token });
  useEffect(() => {
    const show = (event: Event) => setToast((event as CustomEvent<Toast>).detail);
    bus.addEventListener("done", show);
    return () => bus.removeEventListener("done", show);
  }, []);
  useLayoutEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey, target }: KeyboardEvent) => {
      if (key === "Escape") setToast(undefined);
      if (key === "z" && (ctrlKey || metaKey) && !(target as Element).matches("input:not([type=checkbox]), textarea")) {
        undo();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), token || toast?.failed ? TOAST_MS.long : TOAST_MS.short);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div role="status">
      {toast && (
        <section class={`toast ${toast.failed ? "bad" : ""}`}>
          <span>{toast.said}</span>
          {isOffered && <button type="button" onClick={undo}>Undo</button>}
          <button type="button" aria-label="Dismiss" onClick={() => setToast(undefined)}>×</button>
        </section>
      )}
    </div>
  );
}

ignoreSecondClicks();
keepFocus();
watchAim();
render(<App />, document.body);
