/** Finds the passwords that a command takes by a flag of one letter, which names nothing without its program. */
import { Look, type Secret, secretIf, valueAt } from "./values.ts";

const KIND = "password on a command line";

/** Each program's flag for a password. */
const FLAGS: Record<string, string> = {
  ...{ mysql: "-p", mysqldump: "-p", mysqladmin: "-p", mariadb: "-p", "mariadb-dump": "-p", "7z": "-p", unrar: "-p" },
  ...{ mongo: "-p", mongosh: "-p", mongodump: "-p", mongorestore: "-p", sshpass: "-p", login: "-p", cqlsh: "-p" },
  ...{ "redis-cli": "-a", "valkey-cli": "-a", sqlcmd: "-P", bcp: "-P", zip: "-P", unzip: "-P", "ssh-keygen": "-N" },
  ...{ ldapsearch: "-w", ldapmodify: "-w", ldapadd: "-w", openssl: "-k" },
};

/** For these programs a word after `-p` and a space is a database or a file. */
const JOINED_ONLY = /^(?:mysql|maria|7z|unrar)/;

/** The passwords in the commands of a text. */
export function secretsInCommands(text: string): Secret[] {
  if (!text.includes(" -") && !text.includes("passwd")) return [];
  let at = 0;
  // A line that ends in a backslash goes on in the next.
  return text.split(/(?<!\\\r?)\n/).flatMap((line) => {
    const start = at;
    at += line.length + 1;
    return /(?:^|[\s`])-|passwd/.test(line) ? inLine(text, start, line) : [];
  });
}

function inLine(text: string, start: number, line: string): Secret[] {
  const found: Secret[] = [];
  let program = "", hasUser = false, plainWords = 0;
  for (const { 0: word, index: offset } of line.matchAll(/\\\r?\n|[^\s`]+/g)) {
    const index = start + offset;
    if (/^(?:&&|\|\|?)$/.test(word)) [program, hasUser] = ["", false];
    if (word[0] !== "-") {
      const name = word.slice(word.lastIndexOf("/") + 1).replace(/^["'(]/, "");
      if (Object.hasOwn(FLAGS, name)) [program, plainWords] = [name, 0];
      // Plain words in a row are a sentence or another command, and the program's flags are behind us.
      else if (word[0] !== "\\" && (++plainWords > 2 || /[,;]$/.test(word))) program = "";
      if (name === "htpasswd" || name === "chpasswd") found.push(...inPasswordTool(text, index));
      continue;
    }
    plainWords = 0;
    const flag = word.startsWith("--") ? word.split("=", 1)[0]! : word.slice(0, 2);
    const isJoined = word.length > flag.length, end = index + flag.length;
    const at = end + (/^(?:=|[ \t]+(?:\\\r?\n\s*)?)/.exec(text.slice(end, end + 40))?.[0].length ?? 0);
    if (/^(?:-[uU]|--(?:proxy-)?user|--auth|-a)$/.test(flag)) found.push(...afterAccount(text, at));
    if (/^(?:-[uU]|--user(?:name)?)$/.test(flag)) hasUser = true;
    else if (flag === "--password-stdin" || (flag === "-S" && text.endsWith("sudo ", index))) {
      found.push(...echoed(text, index));
    } else if (flag === FLAGS[program]) {
      const needed = isJoined || !JOINED_ONLY.test(program) ? Look.literal : Look.madeUp;
      const value = valueAt(text, at);
      if (!/^\d+:\d+|^-/.test(value?.text ?? "")) found.push(...secretIf(value, needed, KIND));
      if (program === "sshpass") program = "";
    } else if (hasUser && /^-[pPw]$/.test(word)) {
      const value = valueAt(text, at);
      if (!/[:/]|^[a-z\d]+[-_]/.test(value?.text ?? "")) found.push(...secretIf(value, Look.madeUp, KIND));
    }
  }
  return found;
}

/** The password in `-u name:password`, or the token in `-u token:`. */
function afterAccount(text: string, at: number): Secret[] {
  const value = valueAt(text, at), name = value && /^[^\s:%]{0,100}[:%](?!\/\/)/.exec(value.text)?.[0];
  if (!value) return [];
  if (!name) return text[value.end] === ":" ? secretIf(value, Look.random, KIND) : [];
  const password = value.text.slice(name.length);
  // Docker takes a user and a group in the same way, git two branches, and date a format.
  if (
    /^(?:\d+:\d+|\+.*|([\w-]+):\1|\w+:(?:\w*group|staff|users|wheel|main|master))$/.test(value.text) &&
    !/^admin:/.test(name)
  ) return [];
  return secretIf({ ...value, text: password, start: value.start + name.length }, Look.literal, KIND);
}

/** What `echo` pipes into the command that has `index` in it. */
function echoed(text: string, index: number, skip = /^/): Secret[] {
  const from = Math.max(0, index - 300);
  const echo = /\b((?:echo|printf) (?:-n |'%s' )?)[^|\n]+\|[^|\n]*$/.exec(text.slice(from, index));
  const value = echo && valueAt(text, from + echo.index + echo[1]!.length);
  if (!value) return [];
  const skipped = skip.exec(value.text)?.[0].length ?? 0;
  return secretIf({ ...value, text: value.text.slice(skipped), start: value.start + skipped }, Look.literal, KIND);
}

/** `chpasswd` reads `name:password`, and `htpasswd -b` takes the password last. */
function inPasswordTool(text: string, index: number): Secret[] {
  const start = /^\S*htpasswd -(?:\w*n\w*b|\w*b\w*n)\w* \S+ |^\S*htpasswd (?:-\w+ )*?-\w*b\w* (?:-\w+ )*\S+ \S+ /.exec(
    text.slice(index, index + 200),
  );
  return start ? secretIf(valueAt(text, index + start[0].length), Look.literal, KIND) : echoed(text, index, /^\w+:/);
}
