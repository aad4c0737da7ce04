/// <reference lib="dom" />
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { bus, perform, post, type Toast, useView } from "./api.ts";
import { Guards } from "./guards.tsx";
import { Health } from "./health.tsx";
import { Learnings } from "./learnings.tsx";
import { Sessions } from "./sessions.tsx";

const TABS = { sessions: Sessions, learnings: Learnings, guards: Guards, health: Health };

function App(): VNode {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const [named = "", id = ""] = hash.slice(1).split("/");
  const tab = Object.hasOwn(TABS, named) ? named as keyof typeof TABS : "sessions";
  const Tab = TABS[tab];
  const { data: overview } = useView("overview", {}, 5_000);
  const turn = (off: boolean) =>
    perform(
      post("turn", { off }),
      `holdfast is ${off ? "off" : "on"} in this project.`,
      () => post("turn", { off: !off }),
    );
  return (
    <>
      <header>
        <a class="brand" href="#sessions">
          <img src="icon.svg" alt="" />holdfast
        </a>
        <nav aria-label="Views">
          {Object.keys(TABS).map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === tab && "page"}>
              {name[0]!.toUpperCase() + name.slice(1)}
            </a>
          ))}
        </nav>
        {overview && (
          <div class="row project">
            <select
              aria-label="Project"
              value={overview.project}
              onChange={(event) => location.assign(`?project=${encodeURIComponent(event.currentTarget.value)}#${tab}`)}
            >
              {overview.projects.map((path) => (
                <option key={path} value={path}>{nameOf(path, overview.projects)}</option>
              ))}
            </select>
            <button type="button" onClick={() => turn(!overview.off)}>{overview.off ? "Turn on" : "Turn off"}</button>
          </div>
        )}
      </header>
      <main>
        {overview?.off && (
          <p class="banner">holdfast is off in this project: nothing is recorded, injected, stopped or sent.</p>
        )}
        <Tab id={decodeURIComponent(id)} />
      </main>
      <Foot />
    </>
  );
}

/** A project's folder name, or its whole path if another has that name. */
function nameOf(path: string, all: string[]): string {
  const name = path.split("/").at(-1)!;
  return all.filter((other) => other.endsWith(`/${name}`)).length === 1 ? name : path;
}

/** Says what was just done. Ctrl-Z outside a field undoes it too. */
function Foot(): VNode {
  const [toast, setToast] = useState<Toast>();
  const undo = () => toast?.undo && perform(toast.undo(), "Undone.");
  useEffect(() => bus.addEventListener("done", (event) => setToast((event as CustomEvent<Toast>).detail)), []);
  useEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey, target }: KeyboardEvent) => {
      if (key === "Escape") setToast(undefined);
      if (key === "z" && (ctrlKey || metaKey) && !(target as Element).matches("input:not([type=checkbox]), textarea")) {
        undo();
      }
    };
    addEventListener("keydown", onKey);
    const timer = setTimeout(() => setToast(undefined), toast?.undo || toast?.failed ? 20_000 : 4_000);
    return () => (removeEventListener("keydown", onKey), clearTimeout(timer));
  }, [toast]);
  return (
    <div role="status">
      {toast && (
        <div class={`toast ${toast.failed ? "bad" : ""}`}>
          <span>{toast.text}</span>
          {toast.undo && <button type="button" onClick={undo}>Undo</button>}
          <button type="button" aria-label="Dismiss" onClick={() => setToast(undefined)}>×</button>
        </div>
      )}
    </div>
  );
}

render(<App />, document.body);
