import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { perform, post, useView, type View } from "./api.ts";
import { LearningRow, mark } from "./learning.tsx";
import { AddControls, Empty, Form, Panel, Query, Tag, When, Words } from "./parts.tsx";

const PAGE = 50;

const FILTERS = {
  scope: { "": "Any scope", "project": "This project", "global": "Global", "pool": "Pool" },
  kind: { "": "Any kind", "preference": "Preferences", "correction": "Corrections", "fix": "Fixes", "fact": "Facts" },
  state: { active: "Active", forgotten: "Forgotten", superseded: "Superseded", archived: "Archived", merged: "Merged" },
};
type Filter = { [Name in keyof typeof FILTERS]: keyof typeof FILTERS[Name] } & { query: string; limit: number };

/** The learnings of a project, to search and to change. */
export function Learnings(): VNode {
  const [filter, setFilter] = useState<Filter>({ query: "", scope: "", kind: "", state: "active", limit: PAGE });
  const [ticked, setTicked] = useState<string[]>([]);
  const loaded = useView("learnings", filter);
  const narrow = (change: Partial<Filter>) => setFilter((old) => ({ ...old, limit: PAGE, ...change }));
  const add = ({ text = "", global }: Record<string, string>) =>
    perform(post("add", { text, global: Boolean(global) }), "Added.", async (result) => {
      if (result.outcome !== "added") return;
      await post("mark", { ids: [result.learning.id], as: "forget" });
      await post("mark", { ids: result.replaced.map(({ id }) => id), as: "restore" });
    });
  return (
    <div class="split reversed">
      <div>
        <h1>Learnings</h1>
        <Conflicts />
        <div class="row">
          <Query label="Search learnings" onChange={(query) => narrow({ query })} />
          {Object.entries(FILTERS).map(([name, choices]) => (
            <select
              key={name}
              aria-label={name}
              onChange={(event) => narrow({ [name]: event.currentTarget.value })}
            >
              {Object.entries(choices).map(([value, label]) => <option key={value} value={value}>{label}</option>)}
            </select>
          ))}
        </div>
        <When loaded={loaded}>
          {(learnings) => {
            if (learnings.length === 0) {
              return filter.query || filter.scope || filter.kind || filter.state !== "active"
                ? <Empty title="No learning matches">Try fewer words, or another filter.</Empty>
                : (
                  <Empty title="Nothing has been learned here yet">
                    Tell your agent to remember something, add one here, or run <code>holdfast import CLAUDE.md</code>.
                  </Empty>
                );
            }
            const chosen = learnings.filter(({ id }) => ticked.includes(id));
            return (
              <>
                <div class="row bulk">
                  <label>
                    <input
                      type="checkbox"
                      checked={chosen.length === learnings.length}
                      onChange={(event) =>
                        setTicked(
                          event.currentTarget.checked ? learnings.map(({ id }) => id) : [],
                        )}
                    />
                    {chosen.length > 0 ? `${chosen.length} selected` : "Select all"}
                  </label>
                  {chosen.length > 0 &&
                    (filter.state === "active" ? ["Pin", "Unpin", "Forget"] as const : ["Restore"] as const).map((
                      verb,
                    ) => (
                      <button key={verb} type="button" onClick={() => mark(chosen, verb).then(() => setTicked([]))}>
                        {verb} selected
                      </button>
                    ))}
                </div>
                <ul class="cards" aria-label="Learnings">
                  {learnings.map((learning) => (
                    <LearningRow
                      key={learning.id}
                      learning={learning}
                      ticked={ticked.includes(learning.id)}
                      onTick={(on) =>
                        setTicked(on ? [...ticked, learning.id] : ticked.filter((id) => id !== learning.id))}
                    />
                  ))}
                </ul>
                {learnings.length === filter.limit && (
                  <button
                    type="button"
                    onClick={() => narrow({ limit: filter.limit + PAGE })}
                  >
                    Show more
                  </button>
                )}
              </>
            );
          }}
        </When>
      </div>
      <aside>
        <Panel title="Add a learning">
          <Form onSubmit={add}>
            <textarea name="text" required rows={3} aria-label="New learning" placeholder="Use pnpm, not npm" />
            <AddControls />
          </Form>
        </Panel>
        <Recall />
      </aside>
    </div>
  );
}

function Conflicts(): VNode | null {
  const { data: pairs = [] } = useView("conflicts", {});
  const settle = ({ newer, older }: View<"conflicts">[number], winner: string, both: boolean) => {
    const other = winner === newer.id ? older.id : newer.id;
    perform(
      post("settle", { winner, other, both }),
      both ? "Both hold." : "Settled.",
      both ? undefined : () => post("mark", { ids: [other], as: "restore" }),
    );
  };
  return pairs.length === 0 ? null : (
    <details class="panel conflicts" open={pairs.length < 3}>
      <summary>
        <strong>{count(pairs.length, "pair")} may conflict</strong>
      </summary>
      {pairs.map((pair) => (
        <ul class="rows" key={pair.newer.id + pair.older.id}>
          {[pair.newer, pair.older].map(({ id, text }) => (
            <li key={id}>
              <div>
                <Words text={text} />
                <small>
                  {id === pair.newer.id ? "Newer" : "Older"}
                  {id === pair.proposed && " · proposed to stay"}
                </small>
              </div>
              <button type="button" onClick={() => settle(pair, id, false)}>This one holds</button>
            </li>
          ))}
          <li>
            <button type="button" class="link" onClick={() => settle(pair, pair.newer.id, true)}>Both hold</button>
          </li>
        </ul>
      ))}
    </details>
  );
}

function Recall(): VNode {
  const [prompt, setPrompt] = useState("");
  const loaded = useView("recall", prompt ? { prompt } : undefined);
  return (
    <Panel title="What would this prompt recall?">
      <Query label="Type a prompt" onChange={setPrompt} />
      <When loaded={loaded}>
        {(candidates) => (
          <ul class="rows">
            {!candidates.some(({ chosen }) => chosen) && <li class="muted">Nothing would be recalled.</li>}
            {candidates.map(({ id, text, chosen, why }) => (
              <li key={id}>
                <div>
                  <Words text={text} />
                  <small>
                    <Tag tone={chosen ? "good" : ""}>{chosen ? "Recalled" : "Left out"}</Tag> {why}
                  </small>
                </div>
              </li>
            ))}
          </ul>
        )}
      </When>
    </Panel>
  );
}
