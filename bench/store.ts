// Import and curation as the store grows, and the pool's sync.
import { generateKeyPairSync } from "node:crypto";
import { writeEntry } from "../lib/pool/entry.ts";
import { signerOf } from "../lib/pool/keys.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { judged, learnings, printTable, timed } from "./measure.ts";

const rows = [["Learnings", "Import, s", "Import of swaps, s", "Curation, s"]];
for (const size of [1_000, 10_000, 100_000]) {
  await using box = new Sandbox();
  // One in ten is a near-duplicate for the curator to merge.
  const all = learnings(size).map((row, i, others) => i % 10 === 9 ? { text: `Always ${others[i - 1]!.text}` } : row);
  const importing = await timed(() => box.import(all));
  const curating = await timed(() => box.ok(["curate"]));
  await using other = new Sandbox();
  const swapping = await timed(() => other.import(all.map((_, i) => ({ text: `Use tool${i}a, not tool${i}b` }))));
  rows.push([
    size.toLocaleString("en"),
    judged(importing / 1_000, 20, 2),
    judged(swapping / 1_000, 3 * importing / 1_000, 2),
    (curating / 1_000).toFixed(2),
  ]);
}
printTable(rows);

await using box = new Sandbox();
const url = box.folder("pool.git");
const checkout = `${box.root}/checkout`;
const signer = signerOf(generateKeyPairSync("ed25519").privateKey);
await box.git(url, "init", "--bare");
await box.ok(["pool", "init", url]);
await box.ok(["pool", "trust", signer.publicKey]);
await box.git(box.root, "clone", url, checkout);

/** Pushes entries as someone else, and times the sync that takes them in. */
async function syncOf(entries: { text: string }[]): Promise<number> {
  for (const { text } of entries) {
    const { path, content } = writeEntry({ text, when: "", keywords: "", kind: "fact", project: "" }, signer);
    box.write(`${checkout}/${path}`, content);
  }
  for (const line of entries.length > 0 ? ["add .", "-c gc.auto=0 commit -qm Share", "push -q"] : []) {
    await box.git(checkout, ...line.split(" "));
  }
  return await timed(async () => {
    const { added } = await box.json(["pool", "sync"]);
    if (added !== entries.length) throw new Error(`${added} of ${entries.length} entries arrived`);
  }) / 1_000;
}

const entries = learnings(10_010);
printTable([
  ["Pool sync", "Seconds"],
  ["First, 10,000 entries", judged(await syncOf(entries.slice(10)), 30, 2)],
  ["10 more", (await syncOf(entries.slice(0, 10))).toFixed(2)],
  ["Nothing new", (await syncOf([])).toFixed(2)],
]);
