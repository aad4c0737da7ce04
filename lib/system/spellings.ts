// What an address stands for in the user's configuration of git and SSH. This runs programs, so no hook may call it.
import { stat } from "./files.ts";
import { type Environment, homeIfSet } from "./paths.ts";
import { findProgram, outputOf, OUTSIDE_REPOSITORY } from "./process.ts";
import type { Place } from "./project.ts";
import { normaliseRemote, withUsualSpellings } from "./remotes.ts";

const RUN_OPTIONS = { timeoutMs: 5_000, env: OUTSIDE_REPOSITORY };

/** The host in an SSH address. A repository chooses it and `ssh` may hand it to a shell, so only a plain name will do. */
const SSH_HOST = /^(?:\w*\+?ssh:\/\/|(?!\w+:\/\/))(?:[^/@]*@)?(\w[\w.-]*)[:/]/;

/**
 * Every name of a clone's remote, first the one that others are likeliest to know it by. Where git or ssh is missing
 * or fails, the address stands as it is written.
 */
export async function spellingsOf(place: Place, env: Environment): Promise<string[]> {
  if (!place.url) return [];
  // This only prints the address after `insteadOf`. It contacts nobody, and runs nothing that the repository names.
  const args = ["-C", place.root, "ls-remote", "--get-url", "--", place.remoteName];
  const url = await outputOf(findProgram("git", env), args, RUN_OPTIONS);
  // Git prints the name back where it won't read the repository, as when another user owns it.
  const real = url && url !== place.remoteName ? url : place.url;
  const given = place.remote, fetched = normaliseRemote(real), host = await sshHost(real, env);
  const reached = host ? fetched.replace(/^[^/]+/, host) : fetched;
  // A mirror stands in for a public address, while a shorthand such as `gh:team/app` is nobody else's name for it.
  const isPublic = real !== place.url && /^[^/]+\.[a-z]+\//.test(given);
  return withUsualSpellings(isPublic ? [given, reached, fetched] : [reached, fetched, given]);
}

/** The host that an SSH address leads to, where the user has an SSH configuration. `ssh -G` makes no connection. */
async function sshHost(url: string, env: Environment): Promise<string | undefined> {
  const alias = SSH_HOST.exec(url)?.[1], config = `${homeIfSet(env) ?? ""}/.ssh/config`;
  if (!alias || !stat(config)) return undefined;
  const args = ["-G", "-F", config, "-o", "CanonicalizeHostname=no", alias];
  const settings = await outputOf(findProgram("ssh", env), args, RUN_OPTIONS);
  return /^hostname (\S+)/m.exec(settings)?.[1]?.toLowerCase();
}
