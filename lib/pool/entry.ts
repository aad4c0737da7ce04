// The pool's file format, which docs/pool.md specifies.
import { vetted } from "../rules/learnings/remember.ts";
import { LIMITS } from "../limits.ts";
import { KINDS, type Learning } from "../store/learnings.ts";
import { object, tryParse } from "../text/json.ts";
import { oneLine } from "../text/strings.ts";
import { isPublicKey, isSigned, sha256, type Signer } from "./keys.ts";

/** The version of the pool's layout and entries. */
export const FORMAT = 1;
/** The file that makes a repository a pool. */
export const MARKER = "holdfast-pool.json";
/** The folder of the entries. */
export const ENTRIES = "entries";

/** A shared learning. `project` is a normalised remote, or empty for every project. */
export interface PoolEntry extends Pick<Learning, "text" | "when" | "keywords" | "kind"> {
  project: string;
}

/** This is signed along with each entry, so that the signature is valid for nothing but a pool entry. */
const DOMAIN = "holdfast pool entry\n";

const LAYOUT =
  /^---\nformat: 1\nproject: (\S+)\nkind: (\w+)\n(?:when: (.+)\n)?(?:keywords: (.+)\n)?signer: (\S+)\n(signature: ([A-Za-z0-9+/]{85}[AQgw]==)\n)---\n\n([^]+)\n$/;

/** An entry's file. The same learning and key always give the same bytes, so sharing twice adds nothing. */
export function writeEntry(
  { project, kind, when, keywords, text }: PoolEntry,
  signer: Signer,
): { path: string; content: string } {
  const fields = {
    format: `${FORMAT}`,
    project: project || "all",
    kind,
    when: oneLine(when),
    keywords: oneLine(keywords),
    signer: signer.publicKey,
  };
  const head = "---\n" +
    Object.entries(fields).filter(([, value]) => value).map(([name, value]) => `${name}: ${value}\n`).join("");
  const body = `---\n\n${text}\n`;
  const content = `${head}signature: ${signer.sign(DOMAIN + head + body)}\n${body}`;
  return { path: `${ENTRIES}/${sha256(content)}.md`, content };
}

/** What is wrong with a file, going by its listing alone. Such a file is never read. */
export function listingProblem(path: string, regular: boolean, size: number): string | undefined {
  if (!regular) return "not a regular file";
  if (size > LIMITS.poolEntryBytes) return `${size} bytes is over the limit of ${LIMITS.poolEntryBytes}`;
  if (!/^entries\/[0-9a-f]{64}\.md$/.test(path)) return "not named by a content hash";
}

/** Verifies a file's hash, layout, signature and limits. Throws what is wrong. */
export function readEntry(path: string, bytes: Uint8Array): { entry: PoolEntry; signer: string } {
  if (path !== `${ENTRIES}/${sha256(bytes)}.md`) throw new Error("its content does not match its hash");
  const content = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const format = /^---\nformat: (\d{1,9})\n/.exec(content)?.[1];
  if (Number(format) > FORMAT) throw new Error(`format ${format} needs a newer holdfast`);
  const [, project, kindName, when = "", keywords = "", signer = "", signatureLine, signature, text] =
    LAYOUT.exec(content) ?? [];
  const kind = KINDS.find((kind) => kind === kindName);
  // Bytes that aren't UTF-8 could change without changing the text that is signed.
  if (!kind || !isPublicKey(signer) || sha256(content) !== sha256(bytes)) throw new Error("not a pool entry");
  const unsigned = content.replace(`\n${signatureLine}`, "\n");
  if (!isSigned(DOMAIN + unsigned, signature!, signer)) throw new Error("its signature is wrong");
  const { quote: _, ...safe } = vetted({ text: text!, when, keywords, quote: "" });
  return { entry: { project: project === "all" ? "" : project!, kind, ...safe }, signer };
}

/** Throws unless the text is the marker of a pool that this version can read. */
export function checkMarker(text: string | undefined, where: string): void {
  const { format } = object(tryParse(text ?? ""));
  if (typeof format !== "number") {
    throw new Error(`${where} is not a pool: it has no ${MARKER}; \`holdfast pool init\` makes one`);
  }
  if (format > FORMAT) throw new Error(`${where} is a pool of format ${format}, which needs a newer holdfast`);
}
