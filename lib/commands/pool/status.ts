import type { Command } from "../../cli/command.ts";
import { moment, table } from "../../cli/layout.ts";
import { here } from "../../rules/learnings/find.ts";
import { ownSigner } from "../../pool/keys.ts";
import { memberships, poolFor, tagOf } from "../../pool/membership.ts";
import { sharingAdvice } from "../../pool/share.ts";
import { keyNames, trustedKeys } from "../../pool/trust.ts";
import { openDatabase } from "../../store/database.ts";
import { signers, skippedFiles } from "../../store/pool.ts";
import { count } from "../../text/strings.ts";

/** `holdfast pool status` */
export const status: Command = {
  usage: "",
  summary: "Show the pool, its signers and your key",
  run({ home, env, report }) {
    using db = openDatabase(home, "read");
    const pool = poolFor(db, here(db).remotes), tag = pool ? tagOf(pool) : "", names = keyNames(db);
    const pools = memberships(db).map(({ url, project }) => ({ url, project }));
    const { publicKey } = ownSigner(home);
    const trusted = trustedKeys(db);
    const skipped = skippedFiles(db, tag);
    const keys = signers(db, tag).map((signer) => ({
      ...signer,
      name: names[signer.key] ?? "",
      trusted: [publicKey, ...trusted].includes(signer.key),
    }));
    const shared = Object.keys(pool?.shared ?? {});
    const outdated = shared.flatMap((id) => sharingAdvice(db, home, env, id));
    const queued = pool?.outbox.length ?? 0;
    const standing = ({ key, trusted }: typeof keys[number]) =>
      key === publicKey ? "you" : trusted ? "trusted" : "not trusted";
    const rows = Object.entries({
      "Pool": pool
        ? `${pool.url} (${pool.branch})${pool.project && ", for this project"}`
        : "none; see `holdfast pool join --help`",
      "Others": pools.filter(({ project }) => project !== pool?.project).map(({ url, project }) =>
        `${url}, for ${project || "all projects"}`
      ).join("\n"),
      "Synced": pool?.syncedAt ? moment(pool.syncedAt) : "",
      "Key": publicKey,
      "Shared": shared.join(" "),
      "Changed": outdated.join("\n"),
      "Queued": queued > 0 ? `${count(queued, "change")} for the next sync` : "",
      "Signer": keys.map((one) =>
        `${one.key}\n  ${one.name && `${one.name}: `}${count(one.entries, "learning")}, ${standing(one)}`
      ).join("\n"),
      "Bad": skipped.map(({ path, problem }) => `${path}: ${problem}`).join("\n"),
    });
    const place = { joined: pool !== undefined, url: pool?.url ?? null, branch: pool?.branch ?? null };
    report(
      {
        ...place,
        syncedAt: pool?.syncedAt || null,
        publicKey,
        trusted,
        signers: keys,
        shared,
        queued,
        skipped,
        outdated,
        pools,
      },
      ...table(rows.filter(([, value]) => value)),
    );
  },
};
