import { runHook } from "./lib/hook.ts";
import { processEnvironment } from "./lib/system/paths.ts";

const [first, ...rest] = Deno.args;
const asHook = first === undefined || (first === "hook" && !rest.includes("--help") && !rest.includes("-h"));

if (asHook && !Deno.stdin.isTerminal()) {
  await runHook(rest, processEnvironment);
  Deno.exit(0);
}

// Loaded only now: the commands and their dependencies must cost a hook nothing.
const { runCommand } = await import("./lib/commands/mod.ts");
Deno.exit(await runCommand(Deno.args, processEnvironment));
