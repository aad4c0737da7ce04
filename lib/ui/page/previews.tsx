// The hook's own answer to a call or a prompt. Nothing is run or stored.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useView, type View } from "./api.ts";
import { Form, Query } from "./fields.tsx";
import { Panel, Tag, When, Words } from "./parts.tsx";

type Target = View<"targets">[number];
type Call = { command: string } | { path: string; text: string };

const EVERY: Target = { session: "", host: "", label: "Every running session" };
const OFF = "holdfast is off there, so the hook does nothing.";

/** A choice of session or host, and the targets that it comes to. Once made, no refresh changes it. */
function useTargets(offersEvery: boolean): [VNode, Target[]] {
  const { data: all = [] } = useView("targets", {}), [picked, pick] = useState<Target>();
  const live = all.filter(({ session }) => session), keyOf = ({ session, host }: Target) => `${host} ${session}`;
  const offered = offersEvery && live.length > 1 ? [EVERY, ...all] : all, chosen = picked ?? offered[0];
  const options = !chosen || offered.some((one) => keyOf(one) === keyOf(chosen)) ? offered : [chosen, ...offered];
  const choice = (
    <select
      aria-label="Where"
      class="grow"
      value={chosen && keyOf(chosen)}
      onChange={(event) => pick(options[event.currentTarget.selectedIndex])}
    >
      {options.map((one) => <option key={keyOf(one)} value={keyOf(one)}>{one.label}</option>)}
    </select>
  );
  return [choice, chosen === EVERY ? live : chosen ? [chosen] : []];
}

/** Tries a command, or a change to a file. */
export function TryCall({ onClose }: { onClose(): void }): VNode {
  const [choice, targets] = useTargets(true), [isChange, setIsChange] = useState(false);
  const [command, setCommand] = useState(""), [path, setPath] = useState(""), [text, setText] = useState("");
  const call = isChange ? path && { path, text } : command && { command };
  return (
    <Panel title="Try a call">
      <Form onClose={onClose}>
        {isChange
          ? <Query key="path" label="A file; it is not written" mono value={path} onChange={setPath} />
          : <Query key="command" label="A command; it is not run" mono value={command} onChange={setCommand} />}
        {isChange && (
          <textarea
            class="mono"
            aria-label="Its new text"
            placeholder="All that the file would then hold"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
        <select aria-label="What to try" onChange={(event) => setIsChange(event.currentTarget.selectedIndex === 1)}>
          <option>A command</option>
          <option>A change to a file</option>
        </select>
        {choice}
      </Form>
      <ul class="rows" aria-label="Answers">
        {call &&
          targets.map((target) => (
            <Answer key={JSON.stringify([target.host, target.session, call])} target={target} call={call} />
          ))}
      </ul>
    </Panel>
  );
}

function Answer({ target: { label, ...target }, call }: { target: Target; call: Call }): VNode {
  return (
    <When loaded={useView("try", { ...target, ...call })}>
      {({ isOff, areGuardsOn, denial, mayBeAsked, once, isRetry, unchecked }) => (
        <li>
          <div>
            <small>{label}</small>
            {denial && <Words text={denial} />}
            {isOff && <p class="words">{OFF}</p>}
            {!isOff && !areGuardsOn && <p class="words">Guards are off, so nothing is checked.</p>}
            {once && (
              <p class="words">
                If the agent repeats an edit that was stopped in the same turn, it goes through, and you are told.
              </p>
            )}
            {isRetry && <p class="words">This very edit has been stopped in this turn, so it now goes through.</p>}
            {mayBeAsked && <p class="words">This is a second try, so in a mode that can ask, you are asked instead.</p>}
            {unchecked && <p class="words">It could not be fully checked: {unchecked}.</p>}
          </div>
          <Tag tone={denial ? "bad" : "good"}>{denial ? "Stopped" : "It passes"}</Tag>
        </li>
      )}
    </When>
  );
}

/** Tries a prompt. */
export function TryPrompt({ onClose }: { onClose(): void }): VNode {
  const [choice, [target]] = useTargets(false), [prompt, setPrompt] = useState("");
  const input = prompt && target ? { session: target.session, host: target.host, prompt } : undefined;
  const loaded = useView("recall", input);
  return (
    <Panel title="What would this prompt recall?">
      <Form onClose={onClose}>
        <Query label="Type a prompt" value={prompt} onChange={setPrompt} />
        {choice}
      </Form>
      <When loaded={loaded.error || loaded.input === JSON.stringify(input) ? loaded : {}}>
        {({ isOff, block, learnings }) => (
          <>
            {block ? <pre tabIndex={0}>{block}</pre> : <p>{isOff ? OFF : "The hook would add nothing to it."}</p>}
            <ul class="rows">
              {learnings.map(({ id, text, chosen, why }) => (
                <li key={id}>
                  <div>
                    <Words text={text} />
                    <small>{why}</small>
                  </div>
                  <Tag tone={chosen ? "good" : ""}>{chosen ? "Recalled" : "Left out"}</Tag>
                </li>
              ))}
            </ul>
          </>
        )}
      </When>
    </Panel>
  );
}
