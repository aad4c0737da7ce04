import { EXECUTABLE, onPath } from "./sandbox.ts";

/** Whether this system lets us mount in a namespace of our own. */
export const canMount = Boolean(onPath("unshare") && onPath("mount")) &&
  new Deno.Command(onPath("unshare"), { args: ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"] }).outputSync().success;

/** Runs a script whose mounts no other process sees, with `holdfast` on PATH and stderr in stdout. */
export function inMounts(box, script) {
  box.link("mount", onPath("mount"));
  box.link("holdfast", EXECUTABLE);
  return box.exec(onPath("unshare"), ["-rm", "sh", "-c", `exec 2>&1; ${script}`]);
}
