import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { WrittenGuard } from "../../guard/format.ts";
import { act } from "./api.ts";
import { EveryProject, type Fields, Form } from "./fields.tsx";
import { Panel } from "./parts.tsx";

/** A kind of guard that the form offers. `more` is the label of its second field, if it has one. */
interface Kind {
  label: string;
  example: string;
  more?: string;
  write(words: string, more: string): WrittenGuard;
}

const KINDS: Kind[] = [
  { label: "A command", example: "git push --force", write: (command) => ({ command }) },
  {
    label: "A command with some text",
    example: "git commit",
    more: "Regular expression",
    write: (command, text) => ({ command, with: text }),
  },
  {
    label: "A command without some text",
    example: "git commit",
    more: "Regular expression",
    write: (command, without) => ({ command, without }),
  },
  {
    label: "A command before another has passed",
    example: "git commit",
    more: "The command that comes first",
    write: (command, first) => ({ command, first }),
  },
  { label: "Finishing before a command has passed", example: "pnpm test", write: (first) => ({ first, finish: true }) },
  { label: "Changing files", example: "migrations/**", write: (path) => ({ path }) },
  {
    label: "Changing files, with exceptions",
    example: "**",
    more: "Excepted globs, with spaces between",
    write: (path, except) => ({ path, except: except.split(/\s+/) }),
  },
  { label: "Creating files", example: "*.md", write: (path) => ({ path, new: true }) },
  { label: "Adding a line", example: "*.ts", more: "Regular expression", write: (path, adds) => ({ path, adds }) },
];

/** The form that adds a firm guard. */
export function GuardForm({ onClose }: { onClose(): void }): VNode {
  const [chosen, choose] = useState(0), kind = KINDS[chosen]!;
  const add = async ({ words = "", more = "", why = "", global }: Fields) => {
    const isAdded = await act("addGuard", { guard: kind.write(words, more), why, global: Boolean(global) });
    if (isAdded) onClose();
    return isAdded;
  };
  return (
    <Panel title="Add a guard">
      <Form submit="Add" onSubmit={add} onClose={onClose}>
        <select aria-label="What to stop" onChange={(event) => choose(event.currentTarget.selectedIndex)}>
          {KINDS.map(({ label }) => <option key={label}>{label}</option>)}
        </select>
        <input name="words" class="mono" required aria-label="Command or glob" placeholder={kind.example} />
        {kind.more && <input name="more" class="mono wide" required aria-label={kind.more} placeholder={kind.more} />}
        <input name="why" class="wide" aria-label="Why" placeholder="Why; the agent is told this" />
        <EveryProject />
      </Form>
    </Panel>
  );
}
