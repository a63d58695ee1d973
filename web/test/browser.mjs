// @ts-check
// A loopback server for the site, a headless Chromium, and the steps that the tests share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** @typedef {import("playwright-core").Page} Page */

const server = createServer(sirv(process.argv[2])).listen(0, "127.0.0.1");
await once(server, "listening");
export const site = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});

export async function stop() {
  await browser.close();
  server.close();
}

/**
 * Runs `work` in a fresh profile. Any error on the page fails it, unless errors are expected.
 * @template T
 * @param {import("playwright-core").BrowserContextOptions & {expectErrors?: boolean}} options
 * @param {(page: Page) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withPage({ expectErrors, ...options }, work) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(180_000);
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    if (expectErrors) return;
    page.on("pageerror", reject);
    page.on("console", (message) => message.type() === "error" && reject(new Error(message.text())));
  });
  try {
    return await Promise.race([work(page), failure]);
  } finally {
    await context.close();
  }
}

/**
 * Waits for some frames, so that the tests do not depend on the machine's speed.
 * @type {(page: Page, count: number) => Promise<void>}
 */
export function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** @type {(page: Page) => Promise<void>} */
export async function started(page) {
  await page.waitForSelector("#loading", { state: "detached" });
  await frames(page, 4);
}

/** @type {(page: Page, address: string) => Promise<void>} */
export async function open(page, address) {
  await page.goto(`${site}#${address}`);
  await started(page);
}

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await frames(page, 3);
  }
}

/** @type {(page: Page, x: number, y: number) => Promise<void>} */
export async function click(page, x, y) {
  await page.mouse.move(x, y);
  await frames(page, 2);
  await page.mouse.down();
  await frames(page, 1);
  await page.mouse.up();
  await frames(page, 3);
}

/** @type {(page: Page, name: string) => Promise<Buffer>} */
export function shot(page, name) {
  return page.screenshot({ path: process.env.SHOTS && `${process.env.SHOTS}/web-${name}.png` });
}

/**
 * A stored file's bytes as text, or nothing.
 * @type {(page: Page, path: string) => Promise<string | undefined>}
 */
export async function stored(page, path) {
  const text = await page.evaluate((key) => localStorage.getItem(key), `game-ai/${path}`);
  return text === null ? undefined : inflateSync(Buffer.from(text, "latin1")).toString("latin1");
}

/**
 * Presses F5, and gives the save.
 * @type {(page: Page, game: string) => Promise<string>}
 */
export async function quickSave(page, game) {
  await page.evaluate((key) => localStorage.removeItem(key), `game-ai/${game}/quick.save`);
  await press(page, "F5");
  const save = (await stored(page, `${game}/quick.save`)) ?? "";
  assert.ok(save.startsWith(`game-ai ${game} `), `${game} did not save`);
  return save;
}
