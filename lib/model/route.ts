// What a hook notes of where its session goes. Nothing here is slow to load.
import type { Host } from "../hosts/host.ts";
import { type Launch, NoRoute } from "../hosts/model_command.ts";
import type { Environment } from "../system/paths.ts";
import { hash } from "../text/hash.ts";

/** How a session was started, with a hash of its endpoint and account; or why they can't be known. */
export type Route = { launch: Launch; seal: string } | { unknown: string };

/** The route of a session that runs in this environment and folder. */
export function routeOf(host: Host, env: Environment, cwd: string, commandLine: string | undefined): Route {
  if (!host.model) return { unknown: `${host.title} has no command for a bare model call` };
  try {
    const launch = host.model.launch(env, cwd, commandLine);
    return { launch, seal: hash(JSON.stringify(host.model.identity(env, launch))) };
  } catch (error) {
    if (error instanceof NoRoute) return { unknown: error.message };
    throw error;
  }
}
