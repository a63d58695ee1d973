// @ts-check
// Opens the site in headless Chromium and plays each game for a moment. Usage: node play.mjs SITE
// CHROMIUM names the browser, if it is not `chromium` on the PATH. Screenshots go to SHOTS, if it is set.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** @typedef {import("playwright-core").Page} Page */

/** In the launcher's order. The lab follows them. */
const GAMES = ["alien-farm", "anthill", "pheromone-shooter", "trap-duel", "ecosystem"];

/**
 * Waits for some frames, so that the test does not depend on the machine's speed.
 * @param {Page} page
 * @param {number} count
 * @returns {Promise<void>}
 */
function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** @type {(page: Page, key: string) => Promise<void>} */
async function press(page, key) {
  await page.keyboard.down(key);
  await frames(page, 2);
  await page.keyboard.up(key);
  await frames(page, 2);
}

/** @type {(page: Page, x: number, y: number) => Promise<void>} */
async function click(page, x, y) {
  await page.mouse.move(x, y);
  await frames(page, 2);
  await page.mouse.down();
  await frames(page, 1);
  await page.mouse.up();
  await frames(page, 2);
}

/** @type {(page: Page, name: string) => Promise<Buffer>} */
function shot(page, name) {
  return page.screenshot({ path: process.env.SHOTS && `${process.env.SHOTS}/web-${name}.png` });
}

/**
 * Loads the page afresh, and opens one entry of the launcher.
 * @type {(page: Page, number: number) => Promise<void>}
 */
async function open(page, number) {
  await page.goto(address);
  await page.waitForSelector("#loading", { state: "detached" });
  await click(page, 5, 5);
  await press(page, `Digit${number}`);
}

/**
 * Presses F5, and gives what the browser then holds.
 * @type {(page: Page, game: string) => Promise<string>}
 */
async function quickSave(page, game) {
  const key = `game-ai/${game}/quick.save`;
  await page.evaluate((key) => localStorage.removeItem(key), key);
  await press(page, "F5");
  const stored = await page.evaluate((key) => localStorage.getItem(key), key);
  assert.ok(stored, `${game} did not save`);
  const save = inflateSync(Buffer.from(stored, "latin1")).toString("latin1");
  assert.ok(save.startsWith(`game-ai ${game} `), `${game} saved something else`);
  return save;
}

/** @type {(page: Page, game: string, number: number) => Promise<void>} */
async function play(page, game, number) {
  await open(page, number);
  await press(page, "Enter");
  const early = await quickSave(page, game);
  await click(page, 640, 360);
  await press(page, "F1");
  await sleep(1000);
  const late = await quickSave(page, game);
  assert.ok(early !== late, `${game} stood still`);
  await shot(page, game);

  // A loaded game is paused, so saving it again gives the same bytes.
  await open(page, number);
  await press(page, "F9");
  assert.ok((await quickSave(page, game)) === late, `${game} did not come back as it was saved`);
}

/** @type {(page: Page) => Promise<void>} */
async function visitLab(page) {
  await open(page, GAMES.length + 1);
  let before = await shot(page, "lab");
  for (let scene = 1; scene <= 10; scene++) {
    await press(page, "PageDown");
    const now = await shot(page, `lab-${scene}`);
    assert.ok(!now.equals(before), "the lab did not go to its next scene");
    before = now;
  }
  await click(page, 965, 21); // The colony's tab
  await press(page, "Enter");
  const early = await quickSave(page, "lab");
  await sleep(1000);
  assert.ok(early !== (await quickSave(page, "lab")), "the colony stood still");
}

const server = createServer(sirv(process.argv[2])).listen(0, "127.0.0.1");
await once(server, "listening");
const address = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
/** @type {string[]} */
const errors = [];
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  // Closing the page ends any wait for a program that has died.
  const fail = (/** @type {string} */ error) => (errors.push(error), page.close());
  page.on("pageerror", (error) => fail(String(error)));
  page.on("console", (message) => {
    // The loader only warns of an import that it cannot supply.
    if (message.type() === "error" || message.text().endsWith("function in gl.js")) fail(message.text());
  });
  for (const [index, game] of GAMES.entries()) {
    await play(page, game, index + 1);
    console.log(`${game}: played, saved and loaded`);
  }
  await visitLab(page);
  console.log("lab: visited");
} finally {
  errors.forEach((error) => console.error(error));
  await browser.close();
  server.close();
}
assert.equal(errors.length, 0, "the console has errors");
