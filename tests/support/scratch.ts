/** A test body that gets a temporary folder. */
export function inScratch(body) {
  return async () => {
    const folder = Deno.makeTempDirSync({ prefix: "holdfast-test-" });
    try {
      await body(folder);
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  };
}
