import type { Command } from "../../cli/command.ts";
import { moment, table } from "../../cli/layout.ts";
import { ownSigner } from "../../pool/keys.ts";
import { membershipOf } from "../../pool/membership.ts";
import { trustedKeys } from "../../pool/trust.ts";
import { openDatabase } from "../../store/database.ts";
import { signers, skippedFiles } from "../../store/pool.ts";
import { count } from "../../text/strings.ts";

/** `holdfast pool status` */
export const status: Command = {
  usage: "",
  summary: "Show the pool, its signers and your key",
  run({ home, report }) {
    using db = openDatabase(home, "read");
    const pool = membershipOf(db);
    const { publicKey } = ownSigner(home);
    const trusted = trustedKeys(db);
    const skipped = skippedFiles(db);
    const keys = signers(db).map((signer) => ({ ...signer, trusted: [publicKey, ...trusted].includes(signer.key) }));
    const shared = Object.keys(pool?.shared ?? {});
    const queued = pool?.outbox.length ?? 0;
    const standing = ({ key, trusted }: typeof keys[number]) =>
      key === publicKey ? "you" : trusted ? "trusted" : "not trusted";
    const rows = Object.entries({
      "Pool": pool ? `${pool.url} (${pool.branch})` : "none; see `holdfast pool join --help`",
      "Synced": pool?.syncedAt ? moment(pool.syncedAt) : "",
      "Key": publicKey,
      "Shared": shared.join(" "),
      "Queued": queued > 0 ? `${count(queued, "change")} for the next sync` : "",
      "Signer": keys.map((one) => `${one.key}\n  ${count(one.entries, "learning")}, ${standing(one)}`).join("\n"),
      "Bad": skipped.map(({ path, problem }) => `${path}: ${problem}`).join("\n"),
    });
    const place = { joined: pool !== undefined, url: pool?.url ?? null, branch: pool?.branch ?? null };
    report(
      { ...place, syncedAt: pool?.syncedAt || null, publicKey, trusted, signers: keys, shared, queued, skipped },
      ...table(rows.filter(([, value]) => value)),
    );
  },
};
