import type { Call, Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { checkData, checkLearning, checkRepository, databaseFault, type Diagnosis } from "../installer/doctor/data.ts";
import { checkHost, checkHosts } from "../installer/doctor/hooks.ts";
import { messageOf } from "../errors.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import { placeExecutable } from "../installer/executable.ts";
import { applyInstall, isRegistered, lockInstaller, planInstall } from "../installer/install.ts";
import { recover } from "../store/backup.ts";
import { StoreError } from "../store/database.ts";
import { count } from "../text/strings.ts";
import { table } from "../cli/layout.ts";

const NO_HOOKS: Diagnosis = {
  name: "Hooks",
  status: "action",
  detail: "holdfast is in no host's settings",
  fix: "run `holdfast --install`, unless you use the plugin",
};

/** `holdfast doctor` */
export const doctor: Command = {
  usage: "",
  summary: "Check the hooks and the data",
  details:
    "It runs each registered command on a sample payload in a scratch data folder, and exits 1 if holdfast can't work.",
  options: {
    fix: { about: "Repair hook entries, and recover a damaged database from its backup" },
    host: hostOption("Only this host"),
  },
  async run(call) {
    const { options, env, home, report } = call;
    const hosts = chosenHosts(call, HOSTS.filter((host) => isRegistered(host, env, home)));
    const repairs = options.has("fix") ? [...recoverData(home), ...await repairHooks(call, hosts)] : [];
    const ofHosts = await checkHosts(hosts, env);
    // Someone who only has the plugin, or only wanted their data back, has nothing to mend.
    const missing: Diagnosis = options.has("fix") ? { ...NO_HOOKS, status: "warning" } : NO_HOOKS;
    const ofData = await checkData(home, env);
    const ofUse = ofData[0]!.status === "ok"
      ? [...checkLearning(home, chosenHosts(call)), ...await checkRepository(home, Deno.cwd())]
      : [];
    const checks = [...(hosts.length > 0 ? ofHosts : [missing]), ...ofUse, ...ofData];
    const ok = checks.every(({ status }) => status === "ok" || status === "warning");
    report({ ok, checks, repairs }, ...repairs, ...checkLines(checks));
    return ok ? 0 : 1;
  },
};

function recoverData(home: string): string[] {
  const fault = databaseFault(home);
  if (!(fault instanceof StoreError) || fault.trouble !== "damaged") return [];
  const { kept, backup, salvaged } = recover(home, Date.now());
  return [
    `${backup ? `Recovered the database from ${backup}` : "There was no backup, so the database starts afresh"}, ` +
    `with ${count(salvaged, "learning")} rescued from the damaged file.`,
    `The damaged file is kept as ${kept}`,
  ];
}

async function repairHooks({ env, home }: Call, hosts: Host[]): Promise<string[]> {
  const repairs: string[] = [];
  for (const host of hosts) {
    if (!(await checkHost(host, env)).some(({ status }) => status === "failed")) continue;
    try {
      using _lock = lockInstaller(home);
      const { edits } = await planInstall(host, env, home, false);
      placeExecutable(env);
      applyInstall(edits, home);
      repairs.push(`Repaired the hooks of ${host.title}.`);
    } catch (error) {
      repairs.push(`Cannot repair the hooks of ${host.title}: ${messageOf(error)}`);
    }
  }
  return repairs;
}

const LABELS: Record<Diagnosis["status"], string> = { ok: "ok", warning: "warning", action: "TO DO", failed: "FAILED" };

/** The doctor's findings, each with its remedy. */
export function checkLines(checks: Diagnosis[]): string[] {
  return table(
    checks.map(({ name, status, detail, fix }) => [LABELS[status], name, detail + (fix ? `\nFix: ${fix}` : "")]),
  );
}
