// One name for a repository, however its address is spelled. Git's and SSH's files are read, since no hook waits for git.
import { matchesGlob } from "../text/glob.ts";
import { hash } from "../text/hash.ts";
import { namesIn, readHead } from "./files.ts";
import { type Environment, parent, resolve, userHome } from "./paths.ts";

const CONFIG_BYTES = 65_536;
const INCLUDE_DEPTH = 3;

/** Hosting services that give one repository different hosts or paths for SSH and HTTPS. */
const SAME: [RegExp, string][] = [
  [/^(?:ssh\.dev\.azure\.com|vs-ssh\.visualstudio\.com)\/v3\/([^/]+\/[^/]+)\//, "dev.azure.com/$1/_git/"],
  [/^([^./]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, "dev.azure.com/$1/"],
  [/^(dev\.azure\.com\/[^/]+)\/_git\/([^/]+)$/, "$1/$2/_git/$2"],
  [/^(?:ssh|altssh|www)\.(?=(?:github\.com|gitlab\.com|bitbucket\.org)\/)/, ""],
  [/^([^/]+)\/scm\/(?=[^/]+\/[^/]+$)/, "$1/"],
];

/** An address without its scheme, credentials and port: `example.com/team/app`. */
export function normaliseRemote(url: string): string {
  const bare = url.trim().replace(/\/$/, "").replace(/\.git$/, "").replace(/^file:\/\//, "");
  // A relative path means something else in each clone. An absolute one may hold a user's name, and this gets shared.
  if (!bare.includes(":") || /^[a-zA-Z]:[\\/]/.test(bare)) {
    return resolve(".", bare) === bare ? `local/${hash(bare)}` : "";
  }
  const parts = /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.*)$/.exec(bare) ??
    /^(?:[^/@]*@)?([^/:]+):\/?(.*)$/.exec(bare);
  return parts ? `${parts[1]}/${parts[2]}`.toLowerCase() : "";
}

/** A normalised remote in the spelling that its hosting service has for HTTPS. */
export function usualSpelling(remote: string): string {
  return SAME.reduce((name, [from, to]) => name.replace(from, to), remote);
}

/** Every name of the repository at an address, first the one that others are likeliest to know it by. */
export function spellingsOf(url: string, repositoryConfig: string, env: Environment): string[] {
  const home = userHome(env);
  const global = env.get("GIT_CONFIG_GLOBAL");
  const files = global
    ? [global]
    : [`${env.get("XDG_CONFIG_HOME") ?? `${home}/.config`}/git/config`, `${home}/.gitconfig`];
  const real = rewritten(url, [...files, repositoryConfig].map((file) => gitConfig(file, home)).join("\n"));
  const [given, fetched] = [url, real].map(normaliseRemote) as [string, string];
  const alias = /^(?:\w*\+?ssh:\/\/|(?!\w+:\/\/))(?:[^/@]*@)?([^/:]+)[:/]/.exec(real)?.[1];
  const host = alias && sshHost(alias, sshConfig(`${home}/.ssh/config`, home));
  const reached = host ? fetched.replace(/^[^/]+/, host) : fetched;
  // A mirror stands in for a public address, while a shorthand such as `gh:team/app` is nobody else's name for it.
  const isPublic = real !== url && /^[^/]+\.[a-z]+\//.test(given);
  const names = isPublic ? [given, reached, fetched] : [reached, fetched, given];
  return [...new Set([...names.map(usualSpelling), ...names])].filter(Boolean);
}

/** The values of a key in the text of one section of a git configuration. */
export function gitValues(section: string, key: string): string[] {
  const lines = section.matchAll(new RegExp(`^\\s*${key}\\s*=\\s*(?:"([^"\\r\\n]*)|([^#;\\r\\n]*))`, "gim"));
  return Array.from(lines, ([, quoted, bare]) => quoted ?? bare!.trim());
}

/** The longest `insteadOf` that fits wins. */
function rewritten(url: string, config: string): string {
  const [best] = [...config.matchAll(/^\s*\[url "(.*)"\]((?:\n(?!\s*\[)|.|\r)*)/gim)]
    .flatMap(([, base, section]) => gitValues(section!, "insteadOf").map((start) => ({ base, start })))
    .filter(({ start }) => url.startsWith(start)).sort((a, b) => b.start.length - a.start.length);
  return best ? best.base + url.slice(best.start.length) : url;
}

/** A file with those that it includes, whatever their conditions. */
function gitConfig(file: string, home: string, depth = 0): string {
  const text = readHead(file, CONFIG_BYTES);
  const included = depth < INCLUDE_DEPTH ? [...text.matchAll(/^\s*\[include[^\]]*\]([^[]*)/gim)] : [];
  const paths = included.flatMap(([, section]) => gitValues(section!, "path"));
  return [text, ...paths.map((path) => gitConfig(resolve(parent(file), path.replace(/^~/, home)), home, depth + 1))]
    .join("\n");
}

function sshConfig(file: string, home: string, depth = 0): string {
  return readHead(file, CONFIG_BYTES).replace(
    /^[ \t]*Include[ \t=]+(.+)/gim,
    (_, names: string) =>
      (depth < INCLUDE_DEPTH ? names.trim().split(/\s+/) : []).flatMap((name) => {
        const path = resolve(`${home}/.ssh`, name.replaceAll('"', "").replace(/^~/, home)), folder = parent(path);
        return namesIn(folder).filter((entry) => matchesGlob(path.slice(folder.length), entry))
          .map((entry) => sshConfig(`${folder}/${entry}`, home, depth + 1));
      }).join("\n"),
  );
}

/** The first `HostName` under a `Host` line that fits. */
function sshHost(alias: string, config: string): string | undefined {
  let applies = true;
  for (const [, keyword, value] of config.matchAll(/^[ \t]*(Host|Match|HostName)[ \t=]+(.+)/gim)) {
    const words = value!.replace(/"|\s#.*/g, "").trim().split(/\s+/);
    const fits = (pattern: string) => matchesGlob(`/${pattern}`, alias);
    if (keyword!.length < "HostName".length) {
      applies = /host/i.test(keyword!) && words.some(fits) &&
        !words.some((word) => word[0] === "!" && fits(word.slice(1)));
    } else if (applies) return words[0]!.replace("%h", alias).toLowerCase();
  }
}
