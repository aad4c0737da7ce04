import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { warn } from "../cli/terminal.ts";
import { messageOf } from "../errors.ts";
import { HOSTS } from "../hosts/mod.ts";
import { removeExecutable, stablePath } from "../installer/executable.ts";
import {
  applyUninstall,
  isRegistered,
  lockInstaller,
  planUninstall,
  readReceipts,
  receiptsFile,
  settingsFileOf,
} from "../installer/install.ts";
import { namesIn, remove, stat } from "../system/files.ts";

/** `holdfast --uninstall` */
export const uninstall: Command = {
  usage: "",
  summary: "Remove the hooks and keep the learnings",
  details: "Only holdfast's own entries go, the MCP server's included.",
  options: {
    host: hostOption("Only this host"),
    purge: { about: "Also delete the data, and the executable once no hook needs it" },
  },
  run(call) {
    const { options, env, home, report } = call;
    const changed: string[] = [];
    const errors: string[] = [];
    const lines: string[] = [];
    {
      using _lock = stat(home) && lockInstaller(home);
      for (const host of chosenHosts(call)) {
        try {
          const edits = planUninstall(host, env, home);
          applyUninstall(edits, home);
          changed.push(...edits.filter(({ old, text }) => old !== text).map(({ file }) => file));
          if (isRegistered(host, env, home)) {
            lines.push(`Your own hook in ${settingsFileOf(host, env)} still runs holdfast.`);
          }
        } catch (error) {
          errors.push(messageOf(error));
          warn(`holdfast: not removed from ${host.title}: ${messageOf(error)}`);
        }
      }
    }
    const purged = options.has("purge") && errors.length === 0;
    // The receipts also name the settings files of a host's other profiles, which we can't find from here.
    const inUse = HOSTS.some((host) => isRegistered(host, env, home)) || Object.keys(readReceipts(home)).some(stat);
    if (purged) purgeData(home, inUse);
    if (purged && !inUse) removeExecutable(env);
    report(
      { changed, errors, purged },
      ...changed.map((file) => `Removed holdfast from ${file}`),
      ...(changed.length + errors.length === 0 ? ["No entry of holdfast's was registered."] : []),
      ...lines,
      purged
        ? `Deleted the data in ${home}${inUse ? "" : ` and ${stablePath(env)}`}`
        : `Your learnings stay in ${home}\nTo delete them too: holdfast --uninstall --purge`,
    );
    return errors.length > 0 ? 1 : 0;
  },
};

/** The names that we put in the data folder. `HOLDFAST_HOME` may be a folder that holds other things too. */
const OUR_NAMES =
  /^(?:holdfast\.db.*|holdfast-(?:backups|locks|scratch|pool.*)|log(?:\.old)?\.jsonl|config\.json|installed\.json|pool\.key)$/;

/** Removes our data, and the folder if nothing else is in it. Receipts are kept for hooks that are still to be removed. */
function purgeData(home: string, keepReceipts: boolean): void {
  for (const name of namesIn(home)) {
    if (keepReceipts && `${home}/${name}` === receiptsFile(home)) continue;
    if (OUR_NAMES.test(name.replace(/\.holdfast-\d+\.tmp$/, ""))) remove(`${home}/${name}`);
  }
  try {
    Deno.removeSync(home);
  } catch { /* not empty, or never made */ }
}
