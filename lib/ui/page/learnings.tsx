import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import { change, linkTo, type Values } from "./address.ts";
import { act, get, tellFailure, useSteady, useView } from "./api.ts";
import { Conflicts } from "./conflicts.tsx";
import { EveryProject, Form, Opener, Query } from "./fields.tsx";
import { LearningRow } from "./learning.tsx";
import { Action, Empty, Panel, When } from "./parts.tsx";
import { TryPrompt } from "./previews.tsx";

const PAGE = 50;

/** The first choice of each is its default. */
const CHOICES = {
  scope: { "": "Any scope", "project": "This project", "global": "Global", "pool": "Pool" },
  kind: { "": "Any kind", "preference": "Preferences", "correction": "Corrections", "fix": "Fixes", "fact": "Facts" },
  state: { active: "Active", forgotten: "Forgotten", superseded: "Superseded", archived: "Archived", merged: "Merged" },
};
type Filter = { [Name in keyof typeof CHOICES]: keyof typeof CHOICES[Name] } & { query: string; source: string };

/** The learnings of a project, to search and to change. */
export function Learnings({ values }: { values: Values }): VNode {
  const [adding, setAdding] = useState(false), [trying, setTrying] = useState(false);
  const filter = filterIn(values);
  return (
    <div class="narrow">
      <div class="heading">
        <h1>Learnings</h1>
        <div class="row">
          <Opener label="Try a prompt" open={trying} set={setTrying} />
          <Opener label="Add a learning" open={adding} set={setAdding} />
        </div>
      </div>
      {adding && (
        <Panel title="Add a learning">
          <Form
            submit="Add"
            onSubmit={({ text = "", global }) => act("add", { text, global: Boolean(global) })}
            onClose={() => setAdding(false)}
          >
            <textarea name="text" required rows={2} aria-label="New learning" placeholder="Use pnpm, not npm" />
            <EveryProject />
          </Form>
        </Panel>
      )}
      {trying && <TryPrompt onClose={() => setTrying(false)} />}
      <Conflicts />
      <Filters filter={filter} />
      <List filter={filter} />
    </div>
  );
}

/** The filter that an address holds. A value that is no choice counts as the default. */
function filterIn(values: Values): Filter {
  const chosen = Object.entries(CHOICES).map(([name, choices]) => {
    const all = Object.keys(choices);
    return [name, all.find((one) => one === values[name]) ?? all[0]];
  });
  return { ...Object.fromEntries(chosen), query: values.q ?? "", source: values.file ?? "" };
}

function Filters({ filter }: { filter: Filter }): VNode {
  const { data: known = [] } = useView("files", {});
  const files = [...new Set([...known, filter.source].filter(Boolean))].map((file) => [file, file]);
  const selects: [string, string, string[][]][] = Object.entries(CHOICES)
    .map(([name, choices]) => [name, filter[name as keyof Filter], Object.entries(choices)]);
  if (files.length > 0) selects.push(["file", filter.source, [["", "Any file"], ...files]]);
  return (
    <div class="row filters">
      <Query label="Search learnings" value={filter.query} onChange={(q) => change({ q })} />
      {selects.map(([name, value, choices]) => (
        <select
          key={name}
          aria-label={name}
          value={value}
          onChange={(event) => change({ [name]: event.currentTarget.value }, true)}
        >
          {choices.map(([value, label]) => <option key={value} value={value}>{label}</option>)}
        </select>
      ))}
    </div>
  );
}

function List({ filter }: { filter: Filter }): VNode {
  const key = JSON.stringify(filter), [more, setMore] = useState({ key, limit: PAGE });
  const limit = more.key === key ? more.limit : PAGE, loaded = useView("learnings", { ...filter, limit });
  const [ticked, setTicked] = useState(new Set<string>()), [editing, setEditing] = useState<string[]>([]);
  const fresh = loaded.data?.learnings ?? [], rows = useSteady(fresh, loaded.input, editing);
  const tick = (ids: string[], on: boolean) =>
    setTicked((old) => on ? old.union(new Set(ids)) : old.difference(new Set(ids)));
  const tickAll = () => get("matches", filter).then((ids) => tick(ids, true), tellFailure);
  const mark = async (as: "pin" | "unpin" | "forget" | "restore") => {
    if (await act("mark", { ids: [...ticked], as })) tick([...ticked], false);
  };
  const unseen = ticked.difference(new Set(rows.map(({ id }) => id))).size;
  return (
    <When loaded={loaded} wayOut={linkTo("learnings")}>
      {({ total }) => (
        <section aria-label="The list">
          <section class="row bulk pinned" aria-label="Selection">
            {total > 0 && <button type="button" onClick={tickAll}>Select all {total.toLocaleString("en")}</button>}
            {ticked.size > 0 && (
              <>
                <span>{ticked.size.toLocaleString("en")} selected{unseen > 0 && `, ${unseen} of them not shown`}</span>
                {(filter.state === "active" ? ["pin", "unpin", "forget"] as const : ["restore"] as const).map((as) => (
                  <button
                    key={as}
                    type="button"
                    onClick={() => mark(as)}
                  >
                    {as[0]!.toUpperCase() + as.slice(1)} selected
                  </button>
                ))}
                <Action onClick={() => setTicked(new Set())}>Select none</Action>
              </>
            )}
          </section>
          {rows.length === 0 && <Nothing isFiltered={key !== JSON.stringify(filterIn({}))} />}
          <ul class="cards" aria-label="Learnings">
            {rows.map((learning) => (
              <LearningRow
                key={learning.id}
                learning={learning}
                isListed={fresh.includes(learning)}
                ticked={ticked.has(learning.id)}
                onTick={(on) => tick([learning.id], on)}
                editing={editing.includes(learning.id)}
                onEdit={(on) =>
                  setEditing((old) => on ? [...old, learning.id] : old.filter((id) => id !== learning.id))}
              />
            ))}
          </ul>
          {total > fresh.length && (
            <button type="button" onClick={() => setMore({ key, limit: limit + PAGE })}>
              Show more of {count(total, "learning")}
            </button>
          )}
        </section>
      )}
    </When>
  );
}

function Nothing({ isFiltered }: { isFiltered: boolean }): VNode {
  return isFiltered
    ? (
      <Empty title="No learning matches">
        Try fewer words, or <a href={linkTo("learnings")}>clear the filters</a>.
      </Empty>
    )
    : (
      <Empty title="Nothing has been learned here yet">
        Tell your agent to remember something, add one here, or run <code>holdfast import CLAUDE.md</code>.
      </Empty>
    );
}
