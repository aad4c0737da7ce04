// The page's server. tests/browser has the page itself.
import assert from "node:assert/strict";
import { servePage } from "../support/page.ts";
import { test, until } from "../support/sandbox.ts";

/** A request with headers that `fetch` would not let us set. */
async function raw(address, path, headers, method = "GET", body = "") {
  using connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(address).port) });
  const all = { host: new URL(address).host, connection: "close", "content-length": body.length, ...headers };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  await connection.write(new TextEncoder().encode(`${method} ${path} HTTP/1.1\r\n${head}\r\n${body}`));
  return await new Response(connection.readable).text();
}

test("no token, a wrong Host or a foreign Origin gets no data and changes nothing, and nor does a GET", async (box) => {
  const id = await box.add("The codename is zebrafish");
  await using page = await servePage(box, "--no-open");
  assert.match(page.address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const { pathname, origin } = new URL(page.address), forget = JSON.stringify({ ids: [id], as: "forget" });
  const list = `api/learnings?input=${
    encodeURIComponent('{"query":"","scope":"","state":"active","kind":"","limit":9}')
  }`;
  assert.match(
    await raw(page.address, pathname + list, { origin }),
    /^HTTP\/1\.1 200[^]*default-src 'none'; script-src 'self'[^]*zebrafish/,
  );
  for (
    const [prefix, headers] of [["/", {}], [`/${"0".repeat(32)}/`, {}], [pathname, { host: "example.invalid" }], [
      pathname,
      { origin: "http://example.invalid" },
    ], [pathname, { origin: "null" }]]
  ) {
    for (
      const answer of [
        await raw(page.address, prefix + list, headers),
        await raw(page.address, `${prefix}api/mark`, headers, "POST", forget),
      ]
    ) {
      assert.match(answer, /^HTTP\/1\.1 403/);
      assert.doesNotMatch(answer, /zebrafish/);
    }
  }
  assert.match(
    await raw(page.address, `${pathname}api/mark?input=${encodeURIComponent(forget)}`, {}),
    /^HTTP\/1\.1 404/,
  );
  assert.equal((await box.texts()).length, 1);
});

test("a port in use, a bad port, an unknown session and a bad request each get a clear error", async (box) => {
  await using page = await servePage(box, "--no-open");
  await box.fails(["ui", "--no-open", "--port", new URL(page.address).port], 1, /port \d+ is in use/);
  await box.fails(["ui", "--port", "99999"], 2, /--port must be a number/);
  assert.match((await (await page.view("session", { id: "nope" })).json()).error, /no session has the id "nope"/);
  assert.match((await (await page.view("sessions", { limit: "x" })).json()).error, /^limit: /);
});

test("without --no-open, the browser is started on the printed address", async (box) => {
  for (const name of ["xdg-open", "open"]) box.script(name, `echo "$1" >'${box.root}/opened'`);
  await using page = await servePage(box);
  assert.equal(await until("the browser", () => box.read(`${box.root}/opened`)), `${page.address}\n`);
});
