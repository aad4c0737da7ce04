// Which provider today's settings choose, and whether a transcript shows the same.
import { type Json, object, string } from "../../text/json.ts";
import { hostIn, type Origin } from "../model_command.ts";

const ANTHROPIC = "api.anthropic.com";
const GATEWAY = "a gateway";
const UNKNOWN = "unknown";

/** The start of a reply's id, by which transcripts from before the rows of routes tell their provider. */
const REPLY_IDS = { msg_bdrk_: "bedrock", msg_vrtx_: "vertex" };

/** Where some variables send a call: to a server, or to a cloud's service such as `bedrock`. */
export function nameOf(variables: Record<string, string>): string {
  const cloud = cloudOf(variables);
  const address = variables[cloud ? `ANTHROPIC_${cloud.toUpperCase()}_BASE_URL` : "ANTHROPIC_BASE_URL"];
  return address ? hostIn(address) : cloud ?? ANTHROPIC;
}

/** Why a transcript doesn't show that all of its session went where some variables lead. Empty if it does. */
export function doubtOf({ rows }: Origin, variables: Record<string, string>): string {
  const facts = rows('"api-request-route"', '"assistant"');
  const firstRoute = facts.findIndex(({ type }) => type === "api-request-route");
  const replies = facts.slice(0, firstRoute < 0 ? undefined : firstRoute).flatMap(providerOfReply);
  const routes = facts.filter(({ type }) => type === "api-request-route").map(providerOfRoute);
  const shown = [...new Set([...replies, ...routes])];
  const today = nameOf(variables);
  const other = shown.find((provider) => provider !== today);
  if (shown.length === 0 || other === UNKNOWN) return "its transcript doesn't show which provider it used";
  if (other === GATEWAY) return "it used a gateway, whose address its transcript doesn't show";
  return other ? `it used ${other}` : "";
}

function cloudOf(variables: Record<string, string>): string | undefined {
  const chosen = Object.keys(variables).find((name) =>
    name.startsWith("CLAUDE_CODE_USE_") && !/^(?:0|false|no|off)$/i.test(variables[name]!)
  );
  return chosen?.slice("CLAUDE_CODE_USE_".length).toLowerCase();
}

function providerOfRoute({ provider }: Json): string {
  if (provider === "anthropic" || provider === "firstParty") return ANTHROPIC;
  return provider === "customEndpoint" ? GATEWAY : string(provider) || "a provider without a name";
}

function providerOfReply({ type, message, requestId }: Json): string[] {
  const { id, model } = object(message);
  if (type !== "assistant" || !id || model === "<synthetic>") return [];
  const cloud = Object.entries(REPLY_IDS).find(([start]) => string(id).startsWith(start))?.[1];
  return [cloud ?? (string(id).startsWith("msg_01") && string(requestId).startsWith("req_") ? ANTHROPIC : UNKNOWN)];
}
