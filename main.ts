import { runHook } from "./lib/hook/run.ts";
import { processEnvironment } from "./lib/system/paths.ts";

const [first, ...rest] = Deno.args;
const asHook = first === undefined || (first === "hook" && !rest.includes("--help") && !rest.includes("-h"));

if (asHook && !Deno.stdin.isTerminal()) {
  // A hook logs no stack, and V8 would compile each function on it again to find its line.
  Object.assign(Error, { stackTraceLimit: 0 });
  await runHook(rest, processEnvironment);
  Deno.exit(0);
}

// The self-unpacking build's own cache is no place for the Deno of an editor or a git hook that we start.
if (Deno.env.has("HOLDFAST_PACKED")) Deno.env.delete("DENO_DIR");

// A compiled file caches the code that its first run loads at once, and every hook then has to read all of that cache.
if (Deno.build.standalone) await new Promise((resolve) => setTimeout(resolve));
// Loaded only now: the commands and their dependencies must cost a hook nothing.
const { runCommand } = await import("./lib/commands/mod.ts");
Deno.exitCode = await runCommand(Deno.args, processEnvironment);
// Ending by itself lets Deno tidy its code cache, which speeds up hooks. The timer is for a read of stdin left waiting.
Deno.unrefTimer(setTimeout(() => Deno.exit(), 50));
