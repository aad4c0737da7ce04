import { makePrivateFolder } from "./files.ts";

/**
 * Takes a named lock in the data folder, waiting up to `waitMs`; undefined if another process still has it.
 * The system frees it when its holder dies, so neither a kill nor a jump of the clock leaves it stuck.
 */
export function takeLock(home: string, name: string, waitMs: number): Disposable | undefined {
  makePrivateFolder(`${home}/holdfast-locks`);
  const file = Deno.openSync(`${home}/holdfast-locks/${name}`, { write: true, create: true, mode: 0o600 });
  const giveUp = performance.now() + waitMs;
  while (!file.tryLockSync(true)) {
    if (performance.now() >= giveUp) return void file.close();
    sleep(20);
  }
  return file;
}

/** Takes a lock, or throws if it is still held after `waitMs`. */
export function awaitLock(home: string, name: string, waitMs: number): Disposable {
  const lock = takeLock(home, name, waitMs);
  if (!lock) throw new Error(`another holdfast is still at work (it holds the ${name} lock); try again later`);
  return lock;
}

/** Blocks this process, for the synchronous code that waits on other processes. */
export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
