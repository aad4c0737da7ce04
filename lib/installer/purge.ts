import { namesIn, remove } from "../system/files.ts";

/** The names that we put in the data folder. `HOLDFAST_HOME` may be a folder that holds other things too. */
const OUR_NAMES =
  /^(?:holdfast\.db.*|holdfast-(?:backups|locks|scratch|pool.*)|log(?:\.old)?\.jsonl|config\.json|installed\.json|pool\.key)$/;

/** Removes our data, and the folder if nothing else is in it. */
export function purgeData(home: string): void {
  for (const name of namesIn(home)) {
    if (OUR_NAMES.test(name.replace(/\.holdfast-\d+\.tmp$/, ""))) remove(`${home}/${name}`);
  }
  try {
    Deno.removeSync(home);
  } catch { /* not empty, or never made */ }
}
