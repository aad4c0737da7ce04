import { namesIn } from "../../lib/system/files.ts";
import { EXECUTABLE, type Sandbox, until } from "./sandbox.ts";

async function answerOf(sent: Promise<Response>) {
  const response = await sent, body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** The page has doctor run in a process of its own, which outlasts the server by a moment. */
function isDoctorAtWork(box: Sandbox) {
  return namesIn("/proc").some((pid) => {
    try {
      return Deno.readLinkSync(`/proc/${pid}/cwd`).startsWith(box.root) &&
        Deno.readTextFileSync(`/proc/${pid}/cmdline`).includes("doctor");
    } catch {
      return false;
    }
  });
}

/** Starts `holdfast ui`. It ends when the result is disposed of. */
export async function servePage(box: Sandbox, ...flags: string[]) {
  const child = box.spawn(EXECUTABLE, ["ui", ...flags], { stderr: "null" });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const address = (await reader.read()).value!.split("\n")[0]!;
  let isEnded = false;
  return {
    address,
    /** A view's data, or an action's answer. Either throws the error that the page would show. */
    view: (name: string, input = {}) =>
      answerOf(fetch(`${address}api/${name}?input=${encodeURIComponent(JSON.stringify(input))}`)),
    act: (name: string, input = {}) =>
      answerOf(fetch(`${address}api/${name}`, { method: "POST", body: JSON.stringify(input) })),
    async [Symbol.asyncDispose]() {
      if (!isEnded) child.kill();
      isEnded = true;
      await child.status;
      await until("the page's checks", () => !isDoctorAtWork(box));
    },
  };
}

/** Puts stand-ins for the system's openers on PATH. The function returned waits for one, and gives what it was handed. */
export function fakeOpener(box: Sandbox) {
  const file = `${box.root}/opened`;
  for (const name of ["xdg-open", "open"]) {
    box.script(name, `env >'${file}.env'; printf %s "$*" >'${file}.new'; mv '${file}.new' '${file}'`);
  }
  return async () => ({
    address: await until("the browser", () => box.read(file)),
    environment: box.read(`${file}.env`),
  });
}
