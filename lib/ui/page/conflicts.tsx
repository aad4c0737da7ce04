import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { GLOBAL } from "../../store/scopes.ts";
import { count } from "../../text/strings.ts";
import { act, useView, type View } from "./api.ts";
import { Action, Words } from "./parts.tsx";

/** The pairs of learnings that the user has yet to settle. */
export function Conflicts(): VNode | null {
  const { data: pairs = [] } = useView("conflicts", {});
  const [isOpen, setOpen] = useState<boolean>();
  const settle = ({ newer, older }: View<"conflicts">[number], winner: string, both: boolean) =>
    act("settle", { winner, other: winner === newer.id ? older.id : newer.id, both });
  return pairs.length === 0 ? null : (
    <details
      class="panel conflicts"
      open={isOpen ?? pairs.length < 3}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <strong>{count(pairs.length, "pair")} may conflict</strong>
      </summary>
      {pairs.map((pair) => (
        <ul class="rows" key={pair.newer.id + pair.older.id}>
          {[pair.newer, pair.older].map(({ id, text, pinned, scope }) => (
            <li key={id}>
              <div>
                <Words text={text} />
                <small>
                  {id === pair.newer.id ? "Newer" : "Older"}
                  {pinned && " · pinned"}
                  {scope === GLOBAL && " · global"}
                  {id === pair.proposed && " · proposed to stay"}
                </small>
              </div>
              <button type="button" onClick={() => settle(pair, id, false)}>This one holds</button>
            </li>
          ))}
          <li>
            <Action onClick={() => settle(pair, pair.newer.id, true)}>Both hold</Action>
          </li>
        </ul>
      ))}
    </details>
  );
}
