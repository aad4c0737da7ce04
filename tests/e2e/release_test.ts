import assert from "node:assert/strict";
import { sha256 } from "../../lib/pool/keys.ts";
import { namesIn, readHead, stat } from "../../lib/system/files.ts";
import { EXECUTABLE, onPath, ROOT, test, until } from "../support/sandbox.ts";

const NOBODY = 65534;
const SYSTEM = `${Deno.build.os === "darwin" ? "macos" : "linux"}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}`;
const { denoDir: DENO_DIR } = await new Response(
  new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
).json();
/** The options of a test that a compiled executable has no use for. */
const IF_PACKED = { ignore: readHead(EXECUTABLE, 2) !== "#!" };
/** The options of a test in which install.sh downloads. */
const IF_CURL = { ignore: !onPath("curl") };

/** Serves files on loopback while `body` runs. With `cut`, an archive's connection ends halfway. */
async function serving(files, cut, body) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const served = (async () => {
    for await (const connection of listener) {
      const request = new Uint8Array(4_096);
      await connection.read(request);
      const name = /^GET \/v1\/(\S*)/.exec(new TextDecoder().decode(request))[1], blob = new Blob([files[name] ?? ""]);
      const head = `HTTP/1.1 ${name in files ? "200 OK" : "404 Not Found"}\r\ncontent-length: ${blob.size}\r\n\r\n`;
      await new Blob([head, cut && name !== "SHA256SUMS" ? blob.slice(0, blob.size / 2) : blob]).stream().pipeTo(
        connection.writable,
      );
    }
  })();
  await body(`http://127.0.0.1:${listener.addr.port}/v1/`).finally(() => listener.close());
  await served;
}

/** A clone of the working tree from a local git URL, built there with the developer's own tools. */
async function builtClone(box, ...flags) {
  const origin = box.folder("origin"), clone = `${box.root}/clone`;
  const sources = ["lib", "scripts", "main.ts", "compile.sh", "deno.json", "deno.lock", "LICENSE", "README.md"];
  await box.exec(onPath("cp"), ["-R", ...sources.map((name) => `${ROOT}/${name}`), origin]);
  for (const line of ["init", "add .", "commit -m Release"]) await box.git(origin, ...line.split(" "));
  await box.git(box.root, "clone", `file://${origin}`, clone);
  const env = { PATH: `${Deno.execPath().replace(/\/[^/]*$/, "")}:${Deno.env.get("PATH")}`, DENO_DIR };
  const { code, err } = await box.exec(`${clone}/compile.sh`, ["--offline", ...flags], { env });
  assert.equal(code, 0, err);
  return clone;
}

/** Makes the sandbox an ordinary user's, where the tests run as root, and returns the options to run as that user. */
async function ordinaryUser(box) {
  box.env.XDG_CACHE_HOME = undefined;
  const changed = Deno.uid() === 0 &&
    (await box.exec(onPath("chown"), ["-hR", `${NOBODY}:${NOBODY}`, box.root])).code === 0;
  return changed ? { uid: NOBODY, gid: NOBODY } : {};
}

async function assertWorksAlone(box, user) {
  for (const name of ["origin", "clone"]) Deno.removeSync(`${box.root}/${name}`, { recursive: true });
  const [{ command }] = JSON.parse(box.read(`${box.home}/.claude/settings.json`)).hooks.SessionStart[0].hooks;
  await box.exec(box.installed, ["add", "Prefer rebase to merge"], user);
  assert.match((await box.exec("/bin/sh", ["-c", command], { input: "{}", ...user })).out, /Prefer rebase/);
}

test("built in a clone, it works for an ordinary user after the source is gone", async (box) => {
  const clone = await builtClone(box), user = await ordinaryUser(box);
  const { code, err } = await box.exec(`${clone}/dist/holdfast`, ["--install"], user);
  assert.equal(code, 0, err);
  await assertWorksAlone(box, user);
});

test(
  "install.sh installs an archive built here, and it works for an ordinary user after the source is gone",
  async (box) => {
    const dist = `${await builtClone(box, "--archive")}/dist`;
    const script = box.write("install.sh", box.read(`${ROOT}/install.sh`));
    const files = Object.fromEntries(
      ["SHA256SUMS", `holdfast-${SYSTEM}.tar.gz`].map((name) => [name, Deno.readFileSync(`${dist}/${name}`)]),
    );
    const user = await ordinaryUser(box);
    await serving(files, false, async (address) => {
      const { code, out, err } = await box.exec("/bin/sh", [script, address, "--host", "claude"], user);
      assert.equal(code, 0, out + err);
    });
    assert.deepEqual(namesIn(box.env.TMPDIR).filter((name) => !name.startsWith("deno-compile")), []);
    await assertWorksAlone(box, user);
  },
  IF_CURL,
);

test(
  "install.sh picks the platform, and installs nothing from a download that is cut off, wrong or missing",
  async (box) => {
    const name = "holdfast-macos-arm64.tar.gz";
    const archive = "x".repeat(10_000);
    const SHA256SUMS = `${sha256(archive)}  ${name}\n`;
    Deno.removeSync(`${box.bin}/uname`);
    box.script("uname", '[ "$1" = -s ] && echo Darwin || echo arm64');
    for (
      const [files, cut, message] of [
        [{ SHA256SUMS, [name]: archive }, true, /cannot download .*macos-arm64/],
        [{ SHA256SUMS, [name]: archive.slice(1) }, false, /does not match its SHA-256 sum/],
        [{ SHA256SUMS: "" }, false, /the release has no holdfast-macos-arm64/],
        [{}, false, /cannot download .*SHA256SUMS/],
      ]
    ) {
      await serving(files, cut, async (address) => {
        const { code, err } = await box.exec("/bin/sh", [`${ROOT}/install.sh`, address]);
        assert.deepEqual([code, message.test(err), namesIn(box.home), namesIn(box.env.TMPDIR)], [1, true, [], []], err);
      });
    }
  },
  IF_CURL,
);

test(
  "compile.sh --all names an archive and a sum for each target, and falls back only for a failed download",
  async (box) => {
    // Deno's own download can't be asked for in a test, so this stands in for `deno compile` alone.
    const compileWith = (body, ...flags) => {
      box.script(
        "deno",
        `[ "$1" = compile ] || exec '${Deno.execPath()}' "$@"\necho "$@" >>'${box.root}/flags'\nwhile [ "$1" != --output ]; do shift; done\n${body}`,
      );
      const line = ["--entry", box.write("empty.ts", ""), "--output", `${box.root}/out/holdfast`, ...flags];
      return box.exec(`${ROOT}/compile.sh`, line, { env: { PATH: `${box.bin}:${Deno.env.get("PATH")}`, DENO_DIR } });
    };
    assert.equal((await compileWith('echo "$4" >"$2"', "--all")).code, 0);
    const archives = [
      "linux-arm64.tar.gz",
      "linux-x64.tar.gz",
      "macos-arm64.tar.gz",
      "macos-x64.tar.gz",
      "windows-x64.zip",
    ].map((end) => `holdfast-${end}`);
    assert.equal(
      box.read(`${box.root}/out/SHA256SUMS`),
      archives.map((name) => `${sha256(Deno.readFileSync(`${box.root}/out/${name}`))}  ${name}\n`).join(""),
    );
    assert.equal(
      (await box.exec(onPath("tar"), ["-xzOf", `${box.root}/out/${archives[2]}`, "holdfast"])).out,
      "aarch64-apple-darwin\n",
    );
    const permissions = box.read(`${box.root}/flags`).trim().split("\n").map((line) => line.includes("--allow-all"));
    assert.deepEqual(permissions, [false, false, false, false, true]);
    const broken = await compileWith("echo 'error: something else' >&2; exit 1");
    assert.deepEqual([broken.code, stat(`${box.root}/out/holdfast`)], [1, undefined]);
    assert.match(
      (await compileWith("echo 'denort.zip: dns error' >&2; exit 1")).out,
      /can't be downloaded; building the self-unpacking/,
    );
  },
  { ignore: !onPath("zip") },
);

test("first runs that race all work", async (box) => {
  box.env.XDG_CACHE_HOME = box.folder("cache");
  for (const out of await Promise.all([1, 2, 3, 4].map(() => box.ok(["--version"])))) assert.match(out, /^holdfast \d/);
});

test("a self-unpacking file that is cut short harms no session", async (box) => {
  box.env.XDG_CACHE_HOME = box.folder("cache");
  const cut = box.write("cut", Deno.readFileSync(EXECUTABLE).subarray(0, 5e6), 0o755);
  const [hook, list] = [await box.exec(cut, ["hook"]), await box.exec(cut, ["list"])];
  assert.deepEqual([hook.code, hook.out, list.code], [0, "", 1]);
  assert.match(list.err, /the file is incomplete/);
}, IF_PACKED);

/** Kills a first run as it unpacks. Each later one that unpacks adds a line to the file returned, and runs `meanwhile`. */
async function killFirstRun(box, meanwhile = "") {
  const log = box.write("unpacks", "");
  box.env.XDG_CACHE_HOME = box.folder("cache");
  Deno.removeSync(`${box.bin}/tar`);
  box.script("tar", "kill -9 0");
  assert.equal((await box.run(["--version"], { detached: true })).code, 137);
  box.script("tar", `echo >>'${log}'\n${meanwhile}\nexec '${onPath("tar")}' "$@"`);
  return log;
}

test("of 24 first runs at once, one unpacks, even after another was killed while it did", async (box) => {
  const log = await killFirstRun(box);
  await Promise.all(Array.from({ length: 24 }, () => box.ok(["--version"])));
  assert.equal(box.read(log), "\n");
  const builds = namesIn(`${box.root}/cache/holdfast`).filter((name) => name.startsWith("build-"));
  const locks = builds.map((build) =>
    namesIn(`${box.root}/cache/holdfast/${build}`).filter((name) => /lock/.test(name))
  );
  assert.deepEqual(locks, [[]]);
}, IF_PACKED);

test("a first run that is slow to act on a dead run's lock waits for the one that took over", async (box) => {
  const waitFor = (file) => `until [ -e ${file} ] || [ ! -d "$HOME" ]; do sleep 0.05; done`;
  const log = await killFirstRun(box, waitFor("unpack"));
  // The slow run stops just after it has read who holds the lock, and notes each holder that it reads.
  box.script("readlink", `'${onPath("readlink")}' "$@" | tee -a "$SEEN"\n[ "$SEEN" = /dev/null ] || ${waitFor("act")}`);
  const seen = box.write("seen", ""), holders = () => new Set(box.read(seen).match(/\d+/g)).size;
  const slow = box.ok(["--version"], { env: { SEEN: seen } });
  await until("the slow run to read the lock", holders);
  const quick = box.ok(["--version"], { env: { SEEN: "/dev/null" } });
  await until("the quick run to take over", () => box.read(log));
  box.write("act", "");
  await until("the slow run to wait, or to unpack too", () => holders() > 1 || box.read(log) !== "\n");
  box.write("unpack", "");
  await Promise.all([slow, quick]);
  assert.equal(box.read(log), "\n");
}, IF_PACKED);

test("a first run works in a folder that takes no links", async (box) => {
  box.env.XDG_CACHE_HOME = box.folder("cache");
  box.script("ln", "exit 1");
  assert.match(await box.ok(["--version"]), /^holdfast \d/);
  assert.equal(namesIn(`${box.root}/cache/holdfast`).length, 1);
}, IF_PACKED);

test("the self-unpacking file answers a hook in a deleted folder, and refuses a command there", async (box) => {
  await box.add("Prefer rebase to merge", "--global");
  const inDeleted = (word, input) =>
    box.exec("/bin/sh", ["-c", `rm -r "$PWD"; exec '${EXECUTABLE}' ${word}`], { cwd: box.folder("gone"), input });
  const [hook, list] = [await inDeleted("hook", JSON.stringify({ cwd: box.project })), await inDeleted("list")];
  assert.deepEqual([hook.code, list.code], [0, 1]);
  assert.match(hook.out, /Prefer rebase/);
  assert.match(list.err, /the working folder has been deleted/);
}, IF_PACKED);

test("install.sh refuses musl", async (box) => {
  box.script("ldd", "echo 'musl libc (x86_64)' >&2; exit 1");
  const { code, err } = await box.exec("/bin/sh", [`${ROOT}/install.sh`, "http://127.0.0.1:1"]);
  assert.deepEqual([code, /musl.*needs glibc/.test(err)], [1, true], err);
}, { ignore: Deno.build.os !== "linux" });

test("a Deno with the old SQLite is passed over, and a failure of npm is explained", async (box) => {
  const script = box.write("scripts/deno.sh", box.read(`${ROOT}/scripts/deno.sh`));
  box.script("deno", '[ "$1" = --version ] && echo "deno 2.7.11 (stable)"');
  box.script("npm", 'case "$*" in *--silent*) ;; *) echo "npm error code ENOTFOUND" >&2 ;; esac; exit 1');
  const { code, out, err } = await box.exec("/bin/sh", [script]);
  assert.deepEqual([code, out], [1, ""]);
  assert.match(err, /ENOTFOUND\nnpm could not fetch Deno/);
});
