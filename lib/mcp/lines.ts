import { Buffer } from "node:buffer";
import { Transform } from "node:stream";

/** How much of each end of an overlong message is searched for its id. */
const EDGE = 200;

/** Passes whole lines on. For one that is too long, which would end the SDK's transport, it calls `refuse`. */
export function boundedLines(maxBytes: number, refuse: (id: unknown) => void): Transform {
  let parts: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      for (let from = 0; from < chunk.length;) {
        const end = chunk.indexOf("\n", from) + 1;
        const part = chunk.subarray(from, end || chunk.length);
        from += part.length;
        size += part.length;
        parts.push(part);
        if (size > maxBytes) parts = edgesOf(Buffer.concat(parts));
        if (!end) break;
        if (size > maxBytes) refuse(idIn(parts.join("")));
        else this.push(Buffer.concat(parts));
        parts = [];
        size = 0;
      }
      done();
    },
  });
}

function edgesOf(bytes: Buffer): Buffer[] {
  return [bytes.subarray(0, EDGE), bytes.subarray(-EDGE)];
}

/** The request's own id stands before its parameters or last, and one inside them is not it. */
function idIn(edges: string): unknown {
  const value = String.raw`"id"\s*:\s*(-?[1-9]\d*|0|"[\w.:-]*")`;
  const found = new RegExp(`^\\s*\\{[^{]*?${value}`).exec(edges) ?? new RegExp(`${value}[^{}]*\\}\\s*$`).exec(edges);
  return found ? JSON.parse(found[1]!) : null;
}
