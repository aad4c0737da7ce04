// One name for a repository, however its address is spelled.
import { hash } from "../text/hash.ts";
import { resolve } from "./paths.ts";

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

/** Some normalised remotes in their usual spellings and then as given, each once. */
export function withUsualSpellings(remotes: string[]): string[] {
  return [...new Set([...remotes.map(usualSpelling), ...remotes])].filter(Boolean);
}
