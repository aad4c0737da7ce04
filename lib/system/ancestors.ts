/** Between a host and its hook stand a shell and perhaps a wrapper of the user's. */
const GENERATIONS = 5;

/** The command line of the nearest ancestor that is this program, or runs it as a script. Undefined on Windows. */
export function commandLineOf(program: string): string | undefined {
  for (let pid = Deno.ppid, i = 0; pid > 1 && i < GENERATIONS; i++) {
    const [, parent, line = ""] = describe(pid) ?? [];
    const isShell = /^\S*sh -\w*c /.test(line);
    if (!isShell && line.split(" ", 2).some((word) => word.includes(program)) && !line.includes(" hook --host ")) {
      return line;
    }
    pid = Number(parent);
  }
}

/** A process's parent and command line. Deno reads /proc only with every permission, and containers often lack `ps`. */
function describe(pid: number): RegExpExecArray | null {
  const [program, args, shape] = Deno.build.os === "linux"
    ? ["cat", [`/proc/${pid}/stat`, `/proc/${pid}/cmdline`], /\) \S (\d+) .*\n([^]*)/] as const
    : ["ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], /(\d+) +([^]*)/] as const;
  try {
    const { stdout } = new Deno.Command(`/bin/${program}`, { args: [...args] }).outputSync();
    return shape.exec(new TextDecoder().decode(stdout).replaceAll("\0", " "));
  } catch {
    return null;
  }
}
