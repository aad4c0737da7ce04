// The page's server. tests/browser has the page itself.
import assert from "node:assert/strict";
import { fakeOpener, servePage } from "../support/page.ts";
import { onPath, test } from "../support/sandbox.ts";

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
    encodeURIComponent('{"query":"","scope":"","state":"active","kind":"","source":"","limit":9}')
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
  await assert.rejects(page.view("session", { id: "nope" }), /no session has the id "nope"/);
  await assert.rejects(page.view("sessions", { limit: "x" }), /: limit: /);
});

test("the browser is started on an address that leads to the printed one, once", async (box) => {
  const opened = fakeOpener(box);
  await using page = await servePage(box);
  const { address, environment } = await opened(), { origin, pathname } = new URL(page.address);
  const token = pathname.replaceAll("/", "");
  assert.equal(new URL(address).origin, origin);
  assert.equal((address + environment).includes(token), false);

  const answers = await Promise.all([1, 2, 3, 4].map(() => fetch(address, { redirect: "manual" })));
  const [first, ...later] = answers.sort((a, b) => a.status - b.status);
  assert.deepEqual(answers.map(({ status }) => status), [303, 403, 403, 403]);
  assert.deepEqual([first.headers.get("location"), first.headers.get("set-cookie")], [pathname, null]);
  for (const answer of later) {
    const text = await answer.text();
    assert.match(text, /works once, and has been used\. Open the address that `holdfast ui` printed/);
    assert.equal(JSON.stringify([text, ...answer.headers]).includes(token), false);
  }
  assert.match(await (await fetch(page.address)).text(), /<title>holdfast/);
});

test("the one-time address opens no view, and a request that is refused doesn't use it up", async (box) => {
  const opened = fakeOpener(box);
  await using page = await servePage(box);
  const { address } = await opened(), { pathname } = new URL(address);
  for (
    const [path, headers, method] of [
      [pathname, { host: "example.invalid" }],
      [pathname, { origin: "http://example.invalid" }],
      [pathname, {}, "HEAD"],
      [pathname, {}, "POST"],
      [`${pathname}/api/sessions`, {}],
      [`/once/${"0".repeat(32)}`, {}],
    ]
  ) assert.match(await raw(address, path, headers, method), /^HTTP\/1\.1 403/);
  assert.equal((await fetch(address)).url, page.address);
});

test("a one-time address that no browser opens lapses, and the printed one doesn't", async (box) => {
  const opened = fakeOpener(box), clock = box.write("clock", "+0");
  // With faketime's library and without its command, the clock follows a file.
  const { out: library } = await box.exec(onPath("faketime"), ["-f", "+0", "sh", "-c", 'printf %s "$LD_PRELOAD"']);
  Object.assign(box.env, {
    LD_PRELOAD: library,
    FAKETIME_TIMESTAMP_FILE: clock,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  });
  await using page = await servePage(box);
  const { address } = await opened();
  Deno.renameSync(box.write("later", "+3m"), clock);
  const late = await fetch(address);
  assert.deepEqual([late.status, (await fetch(page.address)).status], [403, 200]);
  assert.match(await late.text(), /was good for 2 minutes\. Open the address that `holdfast ui` printed/);
}, { ignore: Deno.build.os !== "linux" || !onPath("faketime") });

test("the page makes no handoff while holdfast is off", async (box) => {
  await box.hook("UserPromptSubmit", { session_id: "s1", prompt: "Mend the numbat parser" });
  await using page = await servePage(box, "--no-open");
  const handOff = () =>
    raw(page.address, `${new URL(page.address).pathname}api/handoff`, {}, "POST", '{"session":"s1","offered":true}');
  await box.ok(["off"]);
  assert.match(await handOff(), /holdfast is off/);
  assert.deepEqual(box.sql("SELECT * FROM handoffs"), []);
  await box.ok(["on"]);
  assert.match(await handOff(), /^HTTP\/1\.1 200/);
});
