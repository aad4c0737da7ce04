// How a host's own CLI is used for a background call. A session's text may go only where the session itself went.
import { LIMITS } from "../limits.ts";
import { readHead, realPath, stat } from "../system/files.ts";
import { type Environment, inside, normalise, slashed } from "../system/paths.ts";
import { type Json, string } from "../text/json.ts";

/** Why no call can be made with a session's own provider and account. */
export class NoRoute extends Error {}

/** The host writes its transcript late, and that has yet to show where a new session goes. */
export class NotYetShown extends NoRoute {}

/** Returns what a function does, or the `NoRoute` that it throws. */
export function orNoRoute<Value>(attempt: () => Value): Value | NoRoute {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof NoRoute) return error;
    throw error;
  }
}

/** How a session was started, as far as that chooses its provider. It is stored, so it holds no credential. */
export interface Launch {
  /** The folder whose settings the host loaded. */
  folder: string;
  /** What its command line chose; null if that could not be read. */
  options: Record<string, string> | null;
}

/** What there is to go by when a call is to be made for a session. */
export interface Origin {
  env: Environment;
  launch: Launch;
  /** The call is for a session, and not for a folder in which none has run. */
  hasTranscript: boolean;
  /** The session's transcript rows that hold one of these marks. */
  rows(...marks: string[]): Json[];
  /** A TOML or JSON file of the host's; empty if there is none. */
  settings(file: string): Json;
}

/** A question for a model. */
export interface Question {
  rules: string;
  input: string;
  schema: Json;
  /** Empty for the session's own. */
  model: string;
  /** The empty folder that the call runs in. */
  scratch: string;
}

/** What a call printed. */
export interface ModelOutput {
  answer: unknown;
  /** What the host said in place of an answer. */
  complaint: string;
  /** 0 if unknown. */
  tokens: number;
}

/** One call of the host's CLI, with no tool, server, notifier or memory file. */
export interface ModelCall {
  args: string[];
  input: string;
  /** Changes to our environment; undefined removes a variable. */
  env: Record<string, string | undefined>;
  /** Files to put in the scratch folder. */
  files?: Record<string, string>;
  /** Names in the scratch folder for the user's login files, which the host may refresh. */
  links?: Record<string, string>;
  read(stdout: string): ModelOutput;
}

/** The way to one provider and account. */
export interface Connection {
  /** What the identity leaves open, such as which of the configured providers the session chose. */
  choice: string;
  /** Where text goes, as the user would name it. It holds no credential. */
  name: string;
  /** For a session that no hook saw: why its transcript doesn't show that it went here. Empty if it does. */
  doubt: string;
  call(question: Question): ModelCall;
}

/** A host's ability to answer one question. Each function throws `NoRoute` where it would have to guess. */
export interface ModelCommand {
  /** About how many characters the host adds to a request. */
  overheadChars: number;
  /** Whether a hook's payload shows that this very host sent it. Other programs run hosts' hooks too. */
  isCaller(payload: Json, env: Environment): boolean;
  /** Runs in a hook. `commandLine` gives the host's, if it can be read. */
  launch(env: Environment, cwd: string, commandLine: () => string[] | undefined): Launch;
  /** All that now decides the endpoint and the account. Runs in a hook too, and only its hash is kept. */
  identity(env: Environment, launch: Launch): unknown;
  connect(origin: Origin): Connection;
}

/** Whether a payload's transcript lies in a folder. */
export function hasTranscriptIn(folder: string, payload: Json): boolean {
  const transcript = slashed(string(payload.transcript_path));
  return [folder, realPath(folder)].some((one) => inside(normalise(one), normalise(transcript)));
}

/** The host and port of an address, without the credentials that the rest may hold. */
export function hostIn(address: string): string {
  return URL.parse(address)?.host || "an unreadable address";
}

/** The variables whose names match, in order of name. */
export function variables(all: Record<string, unknown>, names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.keys(all).filter((name) => names.test(name) && all[name]).sort().map((name) => [name, String(all[name])]),
  );
}

/** The value of an option on a command line, as `--name value` or `--name=value`. */
export function optionOf(commandLine: string[], ...names: string[]): string | undefined {
  const at = commandLine.findIndex((word) => names.includes(word.split("=")[0]!));
  return at < 0 ? undefined : /=(.*)/s.exec(commandLine[at]!)?.[1] ?? commandLine[at + 1] ?? "";
}

/** The parts of a settings file that match, for an identity that other edits leave as it is. */
export function partsOf(file: string, pattern: RegExp): string[] {
  return readHead(file, LIMITS.settingsBytes).match(pattern) ?? [];
}

/** Those of the keys that the settings have. */
export function pick(settings: Json, keys: string[]): Json {
  return Object.fromEntries(keys.filter((key) => key in settings).map((key) => [key, settings[key]]));
}

/** Links from one folder to those of the named files that another has. */
export function linksTo(folder: string, names: string[], from: string): Record<string, string> {
  return Object.fromEntries(
    names.filter((name) => stat(`${folder}/${name}`)).map((name) => [`${from}/${name}`, `${folder}/${name}`]),
  );
}

/** The request for JSON, for a host that takes no schema. */
export function askForJson(schema: Json): string {
  return `Reply with JSON alone, in this schema: ${JSON.stringify(schema)}`;
}

/** The part of a model's text from its first brace to its last, without any fence or remark around it. */
export function jsonIn(text: string): string {
  return text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
}
