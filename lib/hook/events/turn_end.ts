import { judgeFinish } from "../../guard/judge.ts";
import { reportUnchecked, stopFinish } from "../../guard/stop.ts";
import { endTurn } from "../../session/messages.ts";
import { keepReply } from "../../session/replies.ts";
import { DISTILLATION } from "../../store/tables.ts";
import { settingOf } from "../setting.ts";
import { type At, type Reply, SILENCE } from "../state.ts";

/** The turn is over, unless a guard wants a command to succeed first. */
export async function atTurnEnd(call: At<"turnEnd">): Promise<Reply> {
  const { config, event, session } = call;
  if (event.agent) return SILENCE;
  if (event.reply) keepReply(session, event.reply);
  const reply = config["guard.enabled"] && session.id ? await check(call) : SILENCE;
  if (reply.sendBack) return reply;
  endTurn(session);
  session.patch(DISTILLATION, { turns: session.row(DISTILLATION).turns + 1 });
  return reply;
}

async function check(call: At<"turnEnd">): Promise<Reply> {
  const { event, session, place, now } = call, judgement = await judgeFinish(settingOf(call));
  const attempt = { session, record: session, event, root: place.root, now };
  const stopped = judgement.breaches.length > 0 &&
    stopFinish(attempt, !event.isFinal, judgement.breaches);
  return { ...stopped || { context: "", notice: reportUnchecked(attempt, judgement.unchecked) }, judgement };
}
