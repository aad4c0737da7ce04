import type { Command } from "../../cli/command.ts";
import { table } from "../../cli/layout.ts";
import type { PoolEntry } from "../../pool/entry.ts";
import { keyCalled, keyNames, trustStateOf } from "../../pool/trust.ts";
import { openDatabase } from "../../store/database.ts";
import { goodFiles } from "../../store/pool.ts";

/** `holdfast pool list` */
export const list: Command = {
  usage: "[KEY]",
  summary: "Show what each key has signed, trusted or not",
  details: "KEY is a public key or its name. Entries for every project are shown.",
  run({ args: [given], home, report }) {
    using db = openDatabase(home, "read");
    const key = given === undefined ? undefined : keyCalled(db, given);
    const names = keyNames(db), { trusted } = trustStateOf(db, home);
    const entries = goodFiles(db).filter(({ signer }) => !key || signer === key).map(({ learning, signer, entry }) => (
      {
        id: learning,
        ...JSON.parse(entry) as PoolEntry,
        signer,
        name: names[signer] ?? "",
        trusted: trusted.includes(signer),
      }
    ));
    const lines = [...Map.groupBy(entries, ({ signer }) => signer)].flatMap(([signer, some]) => [
      `${signer} (${some[0]!.name && `${some[0]!.name}, `}${some[0]!.trusted ? "trusted" : "not trusted"})`,
      ...table(
        some.map(({ id, project, text, when }) => [`  ${id}`, project || "all", text + (when && ` (when: ${when})`)]),
      ),
    ]);
    report(entries, ...lines.length > 0 ? lines : ["No entries."]);
  },
};
