/** Finds the secrets that show what they are, wherever they stand. */
import { isRandom, type Secret } from "./values.ts";

/** How vendors' tokens start. What follows must look random, so a prefix may be an ordinary word. */
export const TOKEN_PREFIXES: string[] =
  `ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- sk- sk_live_ sk_test_ rk_live_
  rk_test_ whsec_ xoxb- xoxp- xoxa- xoxs- xapp- AIza ya29. GOCSPX- npm_ pypi- hf_ SG. dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_
  shppa_ shpss_ gsk_ lin_api_ ntn_ glc_ glsa_ ops_ hvs. hvb. hvr. vcp_ vci_ vca_ vcr_ vck_ dapi dckr_pat_ dckr_oat_ figd_
  cfk_ cfut_ cfat_ tskey- sbp_ sb_secret_ xai- pplx- r8_ sntrys_ sntryu_ AGE-SECRET-KEY- ATATT PMAK- dp.pt. dp.st.
  pscale_`.split(/\s+/);

/** These start nothing but tokens, so that even one with no jumble in it is taken. */
const SURE_PREFIX =
  /^(?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|whsec_|xox|AIza|sk-(?:ant|proj)-|sk-\w{20})/;

/** A random value of an environment variable is a credential, unless its name or its form says that it is an id. */
const NAMES_AN_ID =
  /ID|SHA|HASH|SUM|DIGEST|COMMIT|REV|REF|TAG|VERSION|PUB|ADDR|NAME|DIR|PATH|HOME|PWD|FILE|SOCK|BUCKET/;
const ID = /^(?:[\da-f]{40}$|\/|0x)|[\da-f]{8}-[\da-f]{4}-/i;

/** The secrets that need no name. */
export function secretsByShape(text: string): Secret[] {
  const found: Secret[] = [];
  const add = (kind: string, start: number, length: number) => found.push({ kind, start, end: start + length });
  if (text.includes("PRIVATE KEY")) {
    const blocks = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g;
    for (const { 0: block, index } of text.matchAll(blocks)) add("private key", index, block.length);
  }
  if (text.includes("hooks")) {
    const hooks = /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{16,})/g;
    for (const { 1: host, 2: path, index } of text.matchAll(hooks)) add("webhook", index + host!.length, path!.length);
  }
  for (const { 0: word, index } of text.matchAll(/[\w.+/=-]{16,}/g)) {
    const token = tokenIn(word);
    if (token) add("token", index + token.index, token.length);
    for (const part of randomPartsOf(word)) add("long random string", index + part.index, part.length);
  }
  return found;
}

/** A part of a word. */
interface Part {
  index: number;
  length: number;
}

/** The parts of a word that are too long and too mixed to be a name, a hash or an id. */
function randomPartsOf(word: string): Part[] {
  const [, variable, value] = /^([A-Z][A-Z\d_]+=)([\w+/-]{24,}=*)$/.exec(word) ?? [];
  if (variable && value && !NAMES_AN_ID.test(variable) && !ID.test(value) && isRandom(value)) {
    return [{ index: variable.length, length: value.length }];
  }
  if (word.length < 32 || /^sha\d+-/.test(word)) return [];
  const runs = [...word.matchAll(/[A-Za-z\d+]{32,}={0,2}/g)].filter(({ 0: run }) =>
    /[a-z]/.test(run) && /[A-Z]/.test(run) && (run.match(/\d+/g)?.length ?? 0) >= 4 && !/^0x[\da-f]{1,40}$/i.test(run)
  );
  // Base64 has slashes and dashes, which must not leave the rest of the string behind. An address keeps its own.
  const isAddress = /\.|^\w+=[^=]|^\/[a-z]+\//.test(word);
  if (runs.length > 0 && !isAddress) return [{ index: 0, length: word.length }];
  return runs.map(({ 0: run, index }) => ({ index, length: run.length }));
}

/** The first token in a word, which may have a name or a path before it. */
function tokenIn(word: string): Part | undefined {
  for (const { index } of word.matchAll(/(?<![A-Za-z\d-])[A-Za-z]/g)) {
    const head = word.slice(index, index + 200);
    if (/^A[KS]IA[A-Z\d]{16}\b/.test(head)) return { index, length: 20 };
    const prefix = TOKEN_PREFIXES.find((prefix) => head.startsWith(prefix));
    const body = prefix && /^[\w+=-]*/.exec(head.slice(prefix.length))![0];
    const isToken = body
      ? body.length >= 12 && (SURE_PREFIX.test(head) ? !/x{6}|your|here$/i.test(body) : isRandom(body))
      : /^eyJ[\w-]{8,}\.[\w-]{8}|^eyJ[\w-]{180}/.test(head);
    if (!isToken) continue;
    const skipped = prefix?.length ?? 0;
    return { index, length: skipped + /^[\w+/=-]+(?:\.[\w+/=-]{4,})*/.exec(word.slice(index + skipped))![0].length };
  }
  return undefined;
}
