import { EXECUTABLE, type Sandbox } from "./sandbox.ts";

/** Starts `holdfast ui`. It ends when the result is disposed of. */
export async function servePage(box: Sandbox, ...flags: string[]) {
  const child = box.spawn(EXECUTABLE, ["ui", ...flags], { stderr: "null" });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const address = (await reader.read()).value!.split("\n")[0]!;
  return {
    address,
    view: (name: string, input = {}) =>
      fetch(`${address}api/${name}?input=${encodeURIComponent(JSON.stringify(input))}`),
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.status;
    },
  };
}
