import { namesIn, remove } from "../system/files.ts";
import { receiptsFile } from "./receipts.ts";

/** The names that we put in the data folder. `HOLDFAST_HOME` may be a folder that holds other things too. */
const OUR_NAMES =
  /^(?:holdfast\.db.*|holdfast-(?:backups|locks|scratch|pool.*)|log(?:\.old)?\.jsonl|config\.json|installed\.json|pool\.key)$/;

/** Removes our data, and the folder if nothing else is in it. Receipts are kept for hooks that are still to be removed. */
export function purgeData(home: string, keepReceipts: boolean): void {
  for (const name of namesIn(home)) {
    if (keepReceipts && `${home}/${name}` === receiptsFile(home)) continue;
    if (OUR_NAMES.test(name.replace(/\.holdfast-\d+\.tmp$/, ""))) remove(`${home}/${name}`);
  }
  try {
    Deno.removeSync(home);
  } catch { /* not empty, or never made */ }
}
