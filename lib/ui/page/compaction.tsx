import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ShownCompaction } from "../../exchange/timeline.ts";
import { count } from "../../text/strings.ts";
import { Tag, Time } from "./parts.tsx";

/** A compaction's summary beside what holdfast restored. `open` holds only at first, and then is the user's to change. */
export function CompactionCard(
  { compaction: { at, summary, block, instructions }, n, open }: {
    compaction: ShownCompaction;
    n: number;
    open: boolean;
  },
): VNode {
  const [isOpen, setOpen] = useState(open);
  const absent = instructions.filter(({ inSummary }) => !inSummary);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>Compaction {n}</strong>{" "}
        <small>
          <Time at={at} />
        </small>{" "}
        {absent.length > 0 && <Tag tone="warn">{count(absent.length, "rule")} not found in the summary</Tag>}
      </summary>
      {instructions.map(({ text, inSummary }) => (
        <p key={text} class="words compared">
          <Tag tone={inSummary ? "good" : "warn"}>{inSummary ? "In the summary" : "Not found in the summary"}</Tag>{" "}
          {text}
        </p>
      ))}
      <div class="beside">
        <section aria-label="The host's summary">
          <h3>The host's summary</h3>
          {summary ? <pre tabIndex={0}>{summary}</pre> : <p class="muted">None is on record.</p>}
        </section>
        <section aria-label="What holdfast restored">
          <h3>What holdfast restored</h3>
          {block ? <Block text={block} /> : <p class="muted">No block is on record for this one.</p>}
        </section>
      </div>
    </details>
  );
}

/** A block, with its opening lines folded: they are the same every time. */
function Block({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const from = whole ? 0 : text.indexOf("\n<holdfast-") + 1;
  return (
    <pre tabIndex={0}>
      {from > 0 && <button type="button" class="link" onClick={() => setWhole(true)}>Show its opening lines</button>}
      {text.slice(from)}
    </pre>
  );
}
