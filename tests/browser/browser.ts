// The page in a real Chromium, served by the built executable.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { servePage } from "../support/page.ts";
import { onPath, test } from "../support/sandbox.ts";

const executablePath = onPath("chromium") ?? onPath("chromium-browser");

/** The options of a test that needs the browser. */
export const IF_CHROMIUM = { ignore: !executablePath };

/** Starts Chromium with a scratch home. */
export function launch(box) {
  const env = { HOME: box.folder("browser"), PATH: "/usr/bin:/bin" };
  return chromium.launch({ executablePath, env, args: ["--disable-gpu"] });
}

/** A test that gets a sandbox, and a function that opens a view. Any error, dialog or outside request fails it. */
export function pageTest(name, body) {
  test(name, async (box) => {
    await using served = await servePage(box, "--no-open");
    const browser = await launch(box);
    const troubles = [];
    const open = async (view, options = {}) => {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, locale: "en-GB", ...options });
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => troubles.push(error.message));
      page.on("dialog", (dialog) => troubles.push(`dialog: ${dialog.message()}`));
      page.on("console", (line) => /Content Security/.test(line.text()) && troubles.push(line.text()));
      page.on("request", (request) => request.url().startsWith(served.address) || troubles.push(request.url()));
      await page.goto(`${served.address}#${view}`);
      return page;
    };
    try {
      await body(box, open);
      assert.deepEqual(troubles, []);
    } finally {
      await browser.close();
    }
  }, IF_CHROMIUM);
}

/** Clicks a button, and waits for the page to say that it is done. */
export async function press(page, within, name, done) {
  await within.getByRole("button", { name, exact: true }).click();
  await page.getByRole("status").getByText(done).waitFor();
}
