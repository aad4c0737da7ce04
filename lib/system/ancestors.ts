/** Between a host and its hook stand a shell and perhaps a wrapper of the user's. */
const GENERATIONS = 5;

/** The command line of the nearest ancestor that is this program, or runs it as a script. Undefined on Windows. */
export function commandLineOf(program: string): string[] | undefined {
  for (let pid = Deno.ppid, i = 0; pid > 1 && i < GENERATIONS; i++) {
    const { parent, words } = describe(pid), line = words.join(" ");
    const isShell = /^\S*sh -\w*c /.test(line);
    if (!isShell && words.slice(0, 2).some((word) => word.includes(program)) && !line.includes(" hook --host ")) {
      return words;
    }
    pid = parent;
  }
}

/** A process's parent and command line. Deno reads /proc only with every permission, and containers often lack `ps`. */
function describe(pid: number): { parent: number; words: string[] } {
  const [program, args, shape] = Deno.build.os === "linux"
    ? ["cat", [`/proc/${pid}/stat`, `/proc/${pid}/cmdline`], /\) \S (\d+) .*\n([^]*)/] as const
    : ["ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], /(\d+) +([^]*)/] as const;
  try {
    const { stdout } = new Deno.Command(`/bin/${program}`, { args: [...args] }).outputSync();
    const [, parent, padded = ""] = shape.exec(new TextDecoder().decode(stdout)) ?? [];
    // `ps` joins the words with spaces, and so does a program that has set its own title.
    const line = padded.replaceAll("\0", " ").trimEnd(), exact = padded.slice(0, line.length).split("\0");
    return { parent: Number(parent), words: exact.length > 1 ? exact : line.split(/\s/) };
  } catch {
    return { parent: 0, words: [] };
  }
}
