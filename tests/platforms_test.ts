import assert from "node:assert/strict";
import { HOSTS } from "../lib/hosts/mod.ts";
import { hookCommand, ownerOf } from "../lib/installer/command.ts";
import { stablePath } from "../lib/installer/executable.ts";
import { withoutUser } from "../lib/pool/share.ts";
import { normaliseRemote } from "../lib/system/remotes.ts";
import { dataFolder, parent, slashed } from "../lib/system/paths.ts";
import { endTree } from "../lib/system/process.ts";
import { withoutWindow } from "../lib/system/self.ts";
import { quoteForSh } from "../lib/installer/command.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";
import { test } from "./support/sandbox.ts";

const on = (os, variables) => ({ os, get: (name) => variables[name] });
const windows = on("windows", { USERPROFILE: "C:\\Users\\My O'Home", HOME: "/c/ignored" });
const WINDOWS_EXECUTABLE = "C:/Users/My O'Home/AppData/Local/Programs/holdfast/holdfast.exe";

Deno.test("the data folder follows each system's custom", () => {
  assert.deepEqual(
    [
      on("linux", { HOME: "/h" }),
      on("linux", { HOME: "/h", XDG_DATA_HOME: "/x" }),
      on("linux", { HOME: "/h", XDG_DATA_HOME: "relative" }),
      on("linux", { HOME: "/h", HOLDFAST_HOME: "~/mine/" }),
      on("darwin", { HOME: "/h" }),
      on("windows", { LOCALAPPDATA: "D:\\Local" }),
      windows,
    ].map(dataFolder),
    [
      "/h/.local/share/holdfast",
      "/x/holdfast",
      "/h/.local/share/holdfast",
      "/h/mine",
      "/h/Library/Application Support/holdfast",
      "D:/Local/holdfast",
      "C:/Users/My O'Home/AppData/Local/holdfast",
    ],
  );
});

Deno.test("Windows paths get forward slashes, and a drive is its own parent", () => {
  assert.equal(stablePath(windows), WINDOWS_EXECUTABLE);
  assert.deepEqual(
    HOSTS.map((host) => host.profile(windows)),
    ["claude", "codex", "gemini", "config/opencode", "copilot"].map((name) => `C:/Users/My O'Home/.${name}`),
  );
  assert.deepEqual([slashed("\\\\?\\C:\\a\\b", "windows"), slashed("a\\b", "linux"), parent("C:/a"), parent("C:")], [
    "C:/a/b",
    "a\\b",
    "C:",
    "C:",
  ]);
  assert.equal(withoutUser("see C:\\Users\\other\\notes", windows), "see ~\\notes");
});

Deno.test("on Windows each host's command is quoted for its shell, and known as ours", () => {
  const commands = HOSTS.slice(0, 3).map(({ name, setup }) => hookCommand(WINDOWS_EXECUTABLE, name, setup, "windows"));
  const rest = "Home/AppData/Local/Programs/holdfast/holdfast.exe' hook --host";
  assert.deepEqual(commands, [
    `'C:/Users/My O'\\''${rest} claude`,
    `& 'C:/Users/My O''${rest} codex`,
    `try { & 'C:/Users/My O''${rest} gemini } catch {}; exit 0`,
  ]);
  assert.deepEqual(commands.map((command) => ownerOf(command)), ["ours", "ours", "ours"]);
});

Deno.test(
  "property: a quoted word reaches sh unchanged",
  { ignore: Deno.build.os === "windows" },
  () =>
    forAll(awkwardText, (raw) => {
      const word = raw.replaceAll("\0", "").toWellFormed();
      const { stdout } = new Deno.Command("/bin/sh", { args: ["-c", `printf %s ${quoteForSh(word)}`] }).outputSync();
      assert.deepEqual(stdout, new TextEncoder().encode(word));
    }),
);

Deno.test("every spelling of a remote is one, without credentials", () => {
  for (
    const url of [
      "git@Example.com:team/app.git",
      "https://me:pw@example.com/team/app/",
      "ssh://git@example.com:22/team/app.git",
    ]
  ) {
    assert.equal(normaliseRemote(url), "example.com/team/app");
  }
});

Deno.test("a share on Windows stays absolute, and is its own parent", () => {
  const share = slashed("\\\\?\\UNC\\srv\\share\\app", "windows");
  assert.deepEqual([share, parent(share), parent(parent(share))], ["//srv/share/app", "//srv/share", "//srv/share"]);
  assert.equal(dataFolder(on("windows", { HOLDFAST_HOME: "\\\\srv\\share\\data" })), "//srv/share/data");
});

Deno.test("on Windows the worker gets a console that is not shown", () => {
  assert.deepEqual([windows, on("linux", {})].map((env) => withoutWindow(["holdfast", "background"], env)), [
    ["C:\\Windows\\System32\\conhost.exe", "--headless", "holdfast", "background"],
    ["holdfast", "background"],
  ]);
});

test("on Windows a timeout ends what a launcher started too", (box) => {
  box.write(`${box.root}/win\\System32\\taskkill.exe`, `#!/bin/sh\necho "$@" >'${box.root}/asked'`, 0o755);
  endTree(1234, on("windows", { SystemRoot: `${box.root}/win` }));
  assert.equal(box.read(`${box.root}/asked`), "/PID 1234 /T /F\n");
}, { ignore: Deno.build.os === "windows" });
