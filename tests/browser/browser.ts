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

/** A test that gets a sandbox, a function that opens a view, and the server. Any error, dialog or outside request fails it. */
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
      await body(box, open, served);
      assert.deepEqual(troubles, []);
    } finally {
      await browser.close();
    }
  }, IF_CHROMIUM);
}

/** Whether a response is to something that the user did. The page runs doctor's checks by itself. */
export const isAction = (response) => response.request().method() === "POST" && !response.url().endsWith("/doctor");

/** Clicks a button, and waits for the page to say that this very action is done. */
export async function press(page, within, name, done) {
  const answered = page.waitForResponse(isAction);
  await within.getByRole("button", { name, exact: true }).click();
  const { said, error } = await (await answered).json();
  assert.ok((said ?? error).includes(done), `"${said ?? error}" lacks "${done}"`);
  await page.getByRole("status").getByText(said ?? error).waitFor();
}

/** The items of a named list that have a text. */
export const item = (page, list, text) =>
  page.getByRole("list", { name: list, exact: true }).getByRole("listitem").filter({ hasText: text });

/** The card of a rule. */
export const ruleCard = (within, text) => within.locator(".cards > li").filter({ hasText: text });

/** Waits until the page has asked for a view twice more, and so has shown all that was stored by now. */
export async function refreshed(page, view) {
  for (const _ of [1, 2]) await page.waitForResponse((response) => response.url().includes(`api/${view}?`));
}

/** Types as a person does, and goes on until some other work and then two refreshes of a view are over. */
export async function typeAcross(page, view, meanwhile) {
  let typed = "", isOver = false;
  const waited = meanwhile().then(() => refreshed(page, view)).finally(() => isOver = true);
  for (let i = 0; !isOver; i++) {
    const word = `word${i} `;
    await page.keyboard.type(word, { delay: 120 });
    typed += word;
  }
  await waited;
  return typed;
}

/** Whether all of an element is in the window, with nothing on top of its middle. */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && element.contains(above);
  });

/** The text of the focused element, or "" if the focus has fallen off the page. */
export const focused = (page) =>
  page.evaluate(() => document.activeElement === document.body ? "" : document.activeElement.textContent);
