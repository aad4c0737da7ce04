import type { Command } from "../../cli/command.ts";
import { verifyCheckout } from "../../pool/verify.ts";

/** `holdfast pool verify` */
export const verify: Command = {
  usage: "[FOLDER]",
  summary: "Check every entry in a checkout of a pool",
  details: "For the pool's own CI: it needs no key or data folder, and exits 1 if an entry is bad.",
  run({ args: [folder = "."], report }) {
    const { good, bad } = verifyCheckout(folder);
    report({ good, bad }, ...bad.map(({ path, problem }) => `${path}: ${problem}`), `${good} good, ${bad.length} bad`);
    return bad.length > 0 ? 1 : 0;
  },
};
