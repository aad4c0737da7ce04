import { HOOK_MS, LIMITS } from "../limits.ts";
import { isObject, type Json, tryParse } from "../text/json.ts";

/** The JSON object on stdin, as soon as it is whole: a host may leave the pipe open. Undefined if nothing came. */
export async function readPayload(): Promise<Json | undefined> {
  // V8's own timer: the first setTimeout of a process loads 7 ms of Node's code.
  const waiting = Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, HOOK_MS.payload).value;
  let isLate = false;
  const timeout = Promise.resolve(waiting).then(() => {
    isLate = true;
    return null;
  });
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(128 * 1024);
  let text = "";
  let bytes = 0;
  let tried = 0;
  for (let size; (size = await Promise.race([Deno.stdin.read(buffer), timeout])) !== null;) {
    // Past the limit the rest is drained, so that the host's write doesn't fail.
    if ((bytes += size) > LIMITS.payloadBytes) continue;
    const piece = decoder.decode(buffer.subarray(0, size), { stream: true });
    text += piece;
    // A stream of closing braces must not mean a parse for each piece.
    const payload = piece.trimEnd().endsWith("}") && tried++ < 8 ? tryParse(text) : undefined;
    if (isObject(payload)) return payload;
  }
  if (bytes > LIMITS.payloadBytes) throw new Error(`the payload is over the limit of ${LIMITS.payloadBytes} bytes`);
  const payload = tryParse(text);
  if (isObject(payload)) return payload;
  const fault = isLate ? `was not a whole JSON object after ${HOOK_MS.payload} ms` : "is not a JSON object";
  if (text.trim()) throw new Error(`the payload (${bytes} bytes) ${fault}`);
}
