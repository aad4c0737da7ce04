import { actionOf } from "../../guard/files.ts";
import { type Breach, judgeCall } from "../../guard/judge.ts";
import { reportUnchecked, stopCall } from "../../guard/stop.ts";
import { cliOf } from "../../hosts/find.ts";
import { MINUTE } from "../../limits.ts";
import { indexOf, rulesTouched } from "../../recall/rank.ts";
import { heard } from "../../rules/hear.ts";
import { latestMessages } from "../../session/messages.ts";
import { noteHandingOff } from "../../session/replies.ts";
import type { Session } from "../../session/session.ts";
import { DISTILLATION, MADE_FILES } from "../../store/tables.ts";
import { stat } from "../../system/files.ts";
import { inside, userHome } from "../../system/paths.ts";
import { hash } from "../../text/hash.ts";
import { linesOnRulesFile } from "../announce.ts";
import { contextOf, pathPurpose, send, sendIfOwed, update } from "../delivery.ts";
import { isHindered } from "../learning.ts";
import { settingOf } from "../setting.ts";
import { type At, type Reply, SILENCE } from "../state.ts";

const STILL_READING =
  "The user's last message is still being read. Only if it plainly allows this call, make it once " +
  "more in ten seconds.";

/** A call that breaks a guard is stopped. Any other may carry a block that is owed, or the rules for its files. */
export async function atTool(call: At<"tool">): Promise<Reply> {
  const { config, host, env, event, session, place, now } = call;
  if (event.call.kind === "shell" && /holdfast\S*['"]? +\w/.test(event.call.command)) {
    session.also({ kind: "asking", host: host.name, at: now });
    if (/holdfast\S*['"]? +handoff\b(?! +(?:-h|--help))/.test(event.call.command)) noteHandingOff(session);
  }
  const checked = config["guard.enabled"] ? await check(call) : SILENCE;
  if (checked.denial) return checked;
  const touches = () => actionOf(event.call, event.cwd || place.root, userHome(env), place.root).touches;
  if (event.call.kind === "write" || event.call.kind === "patch") {
    for (const { path } of touches()) if (!stat(path)) session.put(MADE_FILES, { file: hash(path) });
  }
  if (checked.question) return checked;
  const carried = blockFor(call, () => touches().flatMap(({ path }) => inside(place.root, path) ?? []));
  return { ...checked, ...carried, notice: [checked.notice, carried.notice].filter(Boolean).join("\n") };
}

function blockFor(call: At<"tool">, files: () => string[]): Reply {
  const { host, event } = call;
  // Some hosts have no event after a compaction, or none after a subagent's.
  const owed = (event.agent || host.compactsAside) && contextOf(call).phase === "begun" && sendIfOwed(call);
  if (owed) return owed;
  const { touched, shown } = contextOf(call);
  const fresh = rulesTouched(indexOf(call), files).filter((id) => !touched.includes(id));
  if (fresh.length === 0) return SILENCE;
  update(call, { touched: [...touched, ...fresh] });
  return host.blockPerRequest ? SILENCE : send(call, { ...pathPurpose(call), shown });
}

async function check(call: At<"tool">): Promise<Reply> {
  const { db, event, session, visited, now } = call, setting = settingOf(call, visited?.place);
  const { root } = setting.place, cwd = event.cwd || root;
  const judgement = await judgeCall(setting, event.call, cwd);
  let record: Session = session, { breaches } = judgement;
  // What was said earlier in the project that the call is made in holds there too.
  if (breaches.length === 0 && visited?.record) {
    record = heard(db, visited.record, "ends");
    const earlier = await judgeCall({ ...setting, session: record }, event.call, cwd);
    breaches = earlier.breaches.filter(({ guard }) => guard.source === "message");
  }
  const attempt = { session, record, event, root, now }, { unchecked } = judgement;
  const reached = (judgement.repositories ?? []).filter(({ copy }) => !event.agent && copy.root !== call.place.root);
  const news = reached.flatMap((repository) => linesOnRulesFile(call, repository));
  const told = (notice: string) => [...news, notice].filter(Boolean).join("\n");
  const stopped = breaches.length > 0 && stopCall(attempt, breaches);
  if (stopped && stopped.denial && mayBeAllowedSoon(call, breaches)) stopped.denial += `\n${STILL_READING}`;
  if (stopped) return { ...stopped, notice: told(stopped.notice), judgement: { breaches, unchecked } };
  return { context: "", notice: told(reportUnchecked(attempt, unchecked)), judgement: { breaches: [], unchecked } };
}

/** Whether the model is reading a message that came after the rules that a call breaks. */
function mayBeAllowedSoon(call: At<"tool">, breaches: Breach[]): boolean {
  const { session, host, env, now } = call, last = latestMessages(session).at(-1), { cued } = session.row(DISTILLATION);
  if (!last || !cued.includes(last.id) || now - last.at > MINUTE || isHindered(call)) return false;
  const isLiftable = ({ guard }: Breach) => ["message", "learning"].includes(guard.source) && guard.at < last.at;
  return breaches.every(isLiftable) && cliOf(host, env) !== undefined;
}
