// node:path would add 20 ms to every hook, and these few operations are all that is needed.

/** The process environment, passed in so that each system's rules can be tested on any other. */
export interface Environment {
  os: typeof Deno.build.os;
  get(name: string): string | undefined;
  all(): Record<string, string>;
}

/** The real environment. An empty variable counts as unset. */
export const processEnvironment: Environment = {
  os: Deno.build.os,
  get: (name) => Deno.env.get(name) || undefined,
  all: () => Deno.env.toObject(),
};

/** A path with forward slashes only, which Windows accepts too. */
export function slashed(path: string, os: Environment["os"] = Deno.build.os): string {
  return os === "windows" ? path.replace(/^\\\\\?\\UNC\\/i, "//").replace(/^\\\\\?\\/, "").replaceAll("\\", "/") : path;
}

/** The folder that holds a slashed path. A root is its own parent, and so is a share: `//server/share`. */
export function parent(path: string): string {
  const cut = path.lastIndexOf("/");
  if (path.startsWith("//") && path.indexOf("/", 2) === cut) return path;
  return cut < 0 ? path : path.slice(0, cut) || "/";
}

/** `path` if it is absolute, else `path` under `base`. */
export function resolve(base: string, path: string): string {
  return /^([a-zA-Z]:)?[\\/]/.test(path) ? path : `${base}/${path}`;
}

/** The user's home folder as the environment gives it, if it does. */
export function homeIfSet(env: Environment): string | undefined {
  return (env.os === "windows" ? env.get("USERPROFILE") : undefined) ?? env.get("HOME");
}

/** The user's home folder. */
export function userHome(env: Environment): string {
  const home = homeIfSet(env);
  if (!home) throw new Error("cannot find your home folder: HOME is not set");
  return slashed(home, env.os);
}

/** The absolute folder that an environment variable names, if it is set. */
export function folderFrom(env: Environment, name: string): string | undefined {
  const value = env.get(name);
  if (!value) return undefined;
  const path = slashed(value, env.os).replace(/^~(?=\/|$)/, () => userHome(env)).replace(/(.)\/$/, "$1");
  return resolve(".", path) === path ? path : `${slashed(Deno.cwd())}/${path}`;
}

/** Windows' folder for a user's programs and their data. */
export function localAppData(env: Environment): string {
  return folderFrom(env, "LOCALAPPDATA") ?? `${userHome(env)}/AppData/Local`;
}

/** Where holdfast keeps its data. */
export function dataFolder(env: Environment): string {
  const chosen = folderFrom(env, "HOLDFAST_HOME");
  if (chosen) return chosen;
  if (env.os === "windows") return `${localAppData(env)}/holdfast`;
  if (env.os === "darwin") return `${userHome(env)}/Library/Application Support/holdfast`;
  // The XDG specification says to ignore a relative value, which here would point into the user's repository.
  const xdg = env.get("XDG_DATA_HOME");
  return `${xdg?.startsWith("/") ? xdg : `${userHome(env)}/.local/share`}/holdfast`;
}

/** One of Windows' own programs, by its full path: a bare name would be looked for in the working folder first. */
export function systemProgram(env: Environment, name: string): string {
  return `${env.get("SystemRoot") ?? "C:\\Windows"}\\System32\\${name}.exe`;
}

/** How Windows names the files of a Linux distribution under WSL. */
const WSL = /^\/\/wsl(?:\$|\.localhost)\/([^/]+)/i;

/** An absolute path without `.`, `..` or doubled slashes, but for those of `//server/share`. The disk is not consulted. */
export function normalise(path: string, os: Environment["os"] = Deno.build.os): string {
  const share = (os === "windows" ? /^\/\/[^/]+\/[^/]+/ : WSL).exec(path)?.[0] ?? "";
  const [top, ...names] = path.slice(share.length).split("/");
  const kept: string[] = [];
  for (const name of names) {
    if (name === "..") kept.pop();
    else if (name && name !== ".") kept.push(name);
  }
  return share ? [share, ...kept].join("/") : `${top}/${kept.join("/")}`;
}

/**
 * An absolute path, normalised and spelled as a project's root is. Windows, WSL and Git Bash each have their own name
 * for one file: `C:/p`, `/mnt/c/p` and `/c/p`, or `//wsl.localhost/Debian/home` and `/home`.
 */
export function asSpelledIn(root: string, path: string, os: Environment["os"] = Deno.build.os): string {
  if (/^[a-z]:/i.test(root)) os = "windows";
  path = normalise(slashed(path, /^(\\\\|[a-z]:\\)/i.test(path) ? "windows" : os), os);
  const drives = os === "windows"
    ? /^(?:(\w):|(?:\/mnt|\/cygdrive)?\/([a-z]))(?=\/|$)/i
    : /^(?:(\w):|\/mnt\/(\w))(?=\/|$)/;
  const volumeOf = (one: string) => {
    const [prefix = "", ...names] = WSL.exec(one) ?? drives.exec(one) ?? [];
    return { prefix, name: names.join("").toLowerCase(), isWsl: WSL.test(one) };
  };
  const ours = volumeOf(root), theirs = volumeOf(path);
  const isSameVolume = ours.name === theirs.name || ours.isWsl && !theirs.name && !path.startsWith("//");
  if (isSameVolume) path = ours.prefix + path.slice(theirs.prefix.length);
  else if (theirs.isWsl && os === "linux") path = path.slice(theirs.prefix.length) || "/";
  const ignoresCase = !ours.isWsl && (os === "windows" || ours.name !== "");
  return ignoresCase && inside(root.toLowerCase(), path.toLowerCase()) !== undefined
    ? root + path.slice(root.length)
    : path;
}

/** A path relative to a folder that holds it, or undefined if it lies elsewhere. */
export function inside(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path === folder ? "" : path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}
