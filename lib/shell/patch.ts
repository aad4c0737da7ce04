// Reads patches, in the format of `apply_patch` or of `diff -u`.

/** What a patch does to one file. A file that is `moved` is removed here, and has its changes under its new name. */
export interface Patched {
  name: string;
  how: "added" | "updated" | "deleted" | "moved";
  /** The lines that start with `+` and with `-`, without those marks. */
  plus: string[];
  minus: string[];
}

/** The files that a patch changes. */
export function patchedBy(patch: string): Patched[] {
  const lines = patch.trimStart().split(/\r?\n/);
  return lines.some((line) => line.startsWith("*** Begin Patch")) ? inEnvelope(lines) : inUnifiedDiff(lines);
}

function inEnvelope(lines: string[]): Patched[] {
  const files: Patched[] = [];
  for (const line of lines) {
    const [, verb, name] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    if (verb === "Move to" && files.length > 0) files.at(-1)!.how = "moved";
    if (name) files.push(file(name, verb === "Add File" ? "added" : verb === "Delete File" ? "deleted" : "updated"));
    else addLine(files.at(-1), line);
  }
  return files;
}

function inUnifiedDiff(lines: string[]): Patched[] {
  const files: Patched[] = [],
    nameIn = (line = "") => line.slice(4).replace(/\t.*/, "").replace(/^"?([ab]\/)?|"$/g, "");
  // How many lines of the old and of the new file the hunk still has.
  let [old, fresh] = [0, 0];
  lines.forEach((line, i) => {
    // A model often miscounts, so a whole header ends a hunk, unless it is just the two lines that the hunk still needs.
    const isHeader = line.startsWith("--- ") && lines[i + 1]?.startsWith("+++ ") && lines[i + 2]?.startsWith("@@");
    if (line.startsWith("diff ") || isHeader && (old !== 1 || fresh !== 1)) [old, fresh] = [0, 0];
    if (line.startsWith("@@")) {
      const counts = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/.exec(line);
      [old, fresh] = counts ? [Number(counts[1] ?? 1), Number(counts[2] ?? 1)] : [Infinity, Infinity];
    } else if (old > 0 || fresh > 0 || !/^(--- |\+\+\+ |rename (from|to) |-- $)/.test(line)) {
      addLine(files.at(-1), line);
      if (!/^[+\\]/.test(line)) old--;
      if (!/^[-\\]/.test(line)) fresh--;
    } else if (line.startsWith("rename ")) {
      files.push(file(line.replace(/^\w+ \w+ /, ""), line.startsWith("rename from") ? "moved" : "updated"));
    } else if (line.startsWith("+++ ")) {
      files.push(nameIn(line) === "/dev/null" ? file(nameIn(lines[i - 1]), "deleted") : file(nameIn(line), "updated"));
    }
  });
  return files;
}

function file(name: string, how: Patched["how"]): Patched {
  return { name: name.trim(), how, plus: [], minus: [] };
}

function addLine(file: Patched | undefined, line: string): void {
  if (line[0] === "+") file?.plus.push(line.slice(1));
  if (line[0] === "-") file?.minus.push(line.slice(1));
}
