import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/strings.ts";
import type { ShownRule } from "../api/rules.ts";
import { linkTo, type Values } from "./address.ts";
import { act, get, tellFailure, useView, type View } from "./api.ts";
import { type Fields, Form, Opener } from "./fields.tsx";
import { GuardForm } from "./guard_form.tsx";
import { Action, Empty, Panel, sessionLink, Tag, Time, When, Words } from "./parts.tsx";
import { TryCall } from "./previews.tsx";
import { RuleCard, Stops } from "./rule.tsx";

/** A rule that is about to be shared, as the file would have it. */
type Sharing = View<"sharing"> & Pick<ShownRule, "id" | "session" | "guards">;

/** Each rule in force: in every running session, and in the whole project. */
export function Rules({ values }: { values: Values }): VNode {
  const [adding, setAdding] = useState(false), [trying, setTrying] = useState(false);
  const [sharing, setSharing] = useState<Sharing>();
  const share = ({ id, session, guards }: ShownRule) =>
    get("sharing", { id, session }).then(
      (written) => setSharing({ ...written, id, session, guards }),
      tellFailure,
    );
  return (
    <div class="narrow">
      <div class="heading">
        <h1>Rules</h1>
        <div class="row">
          <Opener label="Try a call" open={trying} set={setTrying} />
          <Opener label="Add a guard" open={adding} set={setAdding} />
        </div>
      </div>
      {adding && <GuardForm onClose={() => setAdding(false)} />}
      {trying && <TryCall onClose={() => setTrying(false)} />}
      {sharing && <ShareForm key={sharing.id} sharing={sharing} onClose={() => setSharing(undefined)} />}
      <When loaded={useView("rules", { also: values.session ?? "" })} wayOut={linkTo("rules")}>
        {(view) => <Listed view={view} onShare={share} />}
      </When>
    </div>
  );
}

function Listed({ view, onShare }: { view: View<"rules">; onShare(rule: ShownRule): void }): VNode {
  const { off, areGuardsOn, trouble, sessions, moreSessions, lasting, moreLearnings, switchedOff, otherStops } = view;
  const cards = (rules: ShownRule[], isOver = false) => (
    <ul class="cards">
      {rules.map((rule) => (
        <RuleCard key={rule.id} rule={rule} isIdle={off || isOver} areGuardsOn={areGuardsOn} onShare={onShare} />
      ))}
    </ul>
  );
  return (
    <>
      {!areGuardsOn && (
        <p class="banner">
          Guards are off, so every rule is only a reminder. <code>holdfast config set guard.enabled true</code>{" "}
          turns them on.
        </p>
      )}
      {trouble && <p class="banner bad">{trouble}</p>}
      {sessions.map(({ id, title, label, updated, isRunning, rules }) => (
        <section key={id} aria-label={label}>
          <h2>
            <a href={sessionLink(id)}>{title}</a>
          </h2>
          <p class="meta">
            <Tag tone={isRunning ? "good" : ""}>{isRunning ? "running" : "not running"}</Tag>
            {label} · last active <Time at={updated} />
            {rules.length === 0 && " · no rules of its own"}
          </p>
          {cards(rules, !isRunning)}
        </section>
      ))}
      {moreSessions > 0 && (
        <p class="muted">
          <a href={linkTo("sessions")}>Sessions</a> has {count(moreSessions, "more running session")}.
        </p>
      )}
      <section aria-label="In every session">
        <h2>In every session here</h2>
        {lasting.length === 0 && (
          <Empty title="No rule lasts beyond its session yet">
            Keep one of a session's for good, or tell your agent “remember: never force-push”.
          </Empty>
        )}
        {cards(lasting)}
        {moreLearnings > 0 && (
          <p class="muted">
            <a href={linkTo("learnings")}>Learnings</a> has {count(moreLearnings, "more reminder")}.
          </p>
        )}
      </section>
      {switchedOff.length > 0 && (
        <Panel title="The repository's rules that you have switched off, or taken a guard from">
          <ul class="rows">
            {switchedOff.map(({ id, text }) => (
              <li key={id}>
                <Words text={text} />
                <Action onClick={() => act("switchOn", { id })}>Switch on</Action>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {otherStops.length > 0 && (
        <Panel title="Other stops">
          <Stops stops={otherStops} withRule />
        </Panel>
      )}
    </>
  );
}

function ShareForm({ sharing, onClose }: { sharing: Sharing; onClose(): void }): VNode {
  const { id, session, text, file, guards } = sharing;
  const share = async (fields: Fields) => {
    if (await act("share", { id, session, text: fields.text! })) onClose();
    return false;
  };
  return (
    <Panel title="Share a rule">
      <p class="muted">
        These words go into <code>{file}</code>. Once you commit that, they hold in every clone.
      </p>
      {guards.length > 0 && (
        <p>Its guards go with it, however you word it: {[...new Set(guards.map(({ rule }) => rule))].join("; ")}.</p>
      )}
      <Form submit="Write to the file" onSubmit={share} onClose={onClose}>
        <textarea name="text" required rows={2} aria-label="The rule's words" defaultValue={text} />
      </Form>
    </Panel>
  );
}
