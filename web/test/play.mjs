// @ts-check
// Plays the site in headless Chromium. Usage: node play.mjs SITE [PATTERN]
// PATTERN picks tests by name. CHROMIUM names the browser, if it is not `chromium` on the PATH.
// Screenshots go to SHOTS, if it is set.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { click, frames, open, press, quickSave, shot, site, started, stop, stored, withPage } from "./browser.mjs";
import { difference } from "./pictures.mjs";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(name: string, work: () => Promise<unknown>) => Promise<void>} */
async function test(name, work) {
  if (!new RegExp(process.argv[3] ?? "").test(name)) return;
  try {
    console.log(`ok: ${name}`, (await work()) ?? "");
  } catch (error) {
    console.error(`FAILED: ${name}`, error);
    process.exitCode = 1;
  }
}

/**
 * Starts a game as a returning player, to whom Enter offers no tutorial.
 * @type {(page: Page, game: string, address: string) => Promise<void>}
 */
async function begin(page, game, address) {
  await page.addInitScript((game) => localStorage.setItem(`game-ai/${game}/visited`, ""), game);
  await open(page, address);
  await press(page, "Enter");
}

/** Short games, and what their end screens say. The Ecosystem and the colony have no end. */
const ENDINGS = [
  { game: "alien-farm", options: "bot=matcher&set=goal_aliens=4&set=goal_happiness=0", title: /^The bot won/ },
  { game: "anthill", options: "set=teams=blank,advanced&set=ants=1,12&set=map=arena", title: /lost/ },
  { game: "pheromone-shooter", options: "set=aliens=300&set=bite=50", title: /^You were overrun/ },
  { game: "heist", options: "bot=reckless&set=guards=0", title: /^The bot got away/ },
  { game: "heist", options: "bot=reckless", title: /^The bot was (caught|stunned)/ },
  { game: "trap-duel", options: "set=rounds=1&set=round_seconds=8", title: /^You lost/ },
];

for (const [index, { game, options, title }] of ENDINGS.entries()) {
  await test(`${game} is played to its end screen with ${options}`, () =>
    withPage({}, async (page) => {
      await begin(page, game, `${game}?seed=3&${options}`);
      await press(page, "+", "+", "+");
      for (const deadline = Date.now() + 180_000; !title.test(await page.title()); await frames(page, 5)) {
        assert.ok(Date.now() < deadline, `it did not end: ${await page.title()}`);
        if (game === "trap-duel" && (await stored(page, `${game}/profile`))) await press(page, "Enter", "x");
      }
      await frames(page, 5);
      await shot(page, `${game}-end-${index}`);
      if (game !== "anthill") return;
      const download = page.waitForEvent("download");
      await click(page, 210, 690);
      assert.match(readFileSync(await (await download).path(), "utf8"), /^Anthill, seed 3\n/);
      await press(page, "Escape");
      await shot(page, `${game}-over`);
    }));
}

/** Each game, and an order that can be given in a pause. */
const GAMES = [
  { game: "alien-farm", address: "alien-farm?seed=3", order: async (/** @type {Page} */ page) => {
    await press(page, "1");
    await click(page, 800, 560);
  } },
  { game: "anthill", address: "anthill?seed=3", order: async (/** @type {Page} */ page) => {
    await page.mouse.move(280, 60);
    await frames(page, 2);
    await page.mouse.down();
    await frames(page, 2);
    // The box ends outside the page.
    await page.mouse.move(1400, 800);
    await frames(page, 1);
    await page.mouse.up();
    await frames(page, 2);
    await press(page, "h");
  } },
  { game: "pheromone-shooter", address: "pheromone-shooter?seed=3" },
  { game: "trap-duel", address: "trap-duel?seed=3" },
  { game: "ecosystem", address: "ecosystem?seed=3", order: async (/** @type {Page} */ page) => {
    await press(page, "2");
    await click(page, 700, 400);
  } },
  { game: "heist", address: "heist?seed=3" },
  { game: "lab", address: "lab/colony?seed=3&set=units=200&set=size=128", order: async (/** @type {Page} */ page) => {
    await press(page, "2");
    await click(page, 760, 200);
  } },
];

for (const { game, address, order } of GAMES) {
  /** @type {Awaited<ReturnType<import("playwright-core").BrowserContext["storageState"]>> | undefined} */
  let storageState;
  await test(`${game} loses nothing in a pause or a reload`, () =>
    withPage({}, async (page) => {
      await begin(page, game, address);
      const early = await quickSave(page, game);
      while (early === (await quickSave(page, game)));
      await press(page, "p");
      const paused = await quickSave(page, game);
      await order?.(page);
      const ordered = await quickSave(page, game);
      assert.equal(ordered !== paused, Boolean(order), "only an order changes a paused game's save");

      await page.reload();
      await started(page);
      assert.ok((await stored(page, `${game}/auto.save`)) === ordered, "the reload did not autosave");
      // With no options in its address, the start screen offers to continue.
      await open(page, address.split("?")[0]);
      await shot(page, `${game}-continue`);
      await press(page, "Enter");
      assert.ok((await quickSave(page, game)) === ordered, "the game did not come back as it was left");

      await press(page, "p");
      while (ordered === (await quickSave(page, game)));
      await page.reload();
      await started(page);
      assert.ok((await stored(page, `${game}/auto.save`)) !== ordered, "a running game was not autosaved");
      storageState = await page.context().storageState();
    }));

  await test(`${game} looks the same at scales 1, 1.25 and 2`, async () => {
    const pictures = [];
    for (const deviceScaleFactor of [1, 1.25, 2]) {
      pictures.push(await withPage({ storageState, deviceScaleFactor }, async (page) => {
        await open(page, address);
        await press(page, "F9", "F1");
        assert.match(await page.title(), /^Paused/);
        await sleep(2200); // The notice "Loaded" goes away.
        await frames(page, 2);
        return shot(page, `${game}-scale-${deviceScaleFactor}`);
      }));
    }
    const shares = pictures.slice(1).map((picture) => difference(pictures[0], picture));
    // A line of text may wrap at one scale only, and move the rest of its panel: about 5% of the picture.
    assert.ok(shares.every((share) => share < 0.08), `shares of the picture that differ: ${shares}`);
    return shares.map((share) => `${(100 * share).toFixed(1)}% differs`).join(", ");
  });
}

for (const deviceScaleFactor of [1, 2]) {
  await test(`the thief walks to a click at scale ${deviceScaleFactor}`, () =>
    withPage({ deviceScaleFactor }, async (page) => {
      await begin(page, "heist", "heist?seed=1&set=guards=0");
      const before = await shot(page, `heist-before-click-${deviceScaleFactor}`);
      await click(page, 700, 250);
      // The camera follows the thief, and nothing else moves in a building with no guards.
      const deadline = Date.now() + 60_000;
      while (difference(before, await shot(page, `heist-after-click-${deviceScaleFactor}`)) < 0.25) {
        assert.ok(Date.now() < deadline, "the thief did not move");
      }
    }));
}

await test("a new best score is stored while the game runs", () =>
  withPage({}, async (page) => {
    await begin(page, "pheromone-shooter", "pheromone-shooter?seed=3&set=aliens=300&set=bite=0.1");
    await page.mouse.move(800, 360);
    await frames(page, 2);
    await page.mouse.down();
    await page.waitForFunction(() => localStorage.getItem("game-ai/pheromone-shooter/best-score"));
    assert.match(await page.title(), /^Pheromone Shooter/);
  }));

await test("an unsaved map is asked about, and Ctrl+S saves it", () =>
  withPage({}, async (page) => {
    await open(page, "");
    await press(page, "4");
    await click(page, 753, 527); // Map editor
    await click(page, 378, 158);
    const question = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await page.evaluate(() => location.reload());
    await question;
    await page.evaluate(() => history.back());
    await frames(page, 10);
    assert.ok(page.url().endsWith("#trap-duel"), "Back left the editor");
    await shot(page, "unsaved-map");
    await press(page, "Escape");

    await page.evaluate(() => {
      addEventListener("keydown", (event) => event.defaultPrevented && (document.body.title += event.key));
    });
    await press(page, "Control+2", "Control+s");
    assert.equal(await page.evaluate(() => document.body.title), "2s");
    assert.ok(await page.evaluate(() => Object.keys(localStorage).some((key) => key.endsWith(".map"))));
    await page.evaluate(() => history.back());
    await page.waitForFunction(() => document.title === "Game AI arcade");
  }));

await test("the map stops scrolling when the pointer leaves", () =>
  withPage({}, async (page) => {
    await begin(page, "ecosystem", "ecosystem?seed=3");
    await press(page, "p");
    const minimap = () => page.screenshot({ clip: { x: 272, y: 10, width: 160, height: 110 } });
    await page.mouse.move(700, 400);
    await frames(page, 2);
    await page.mouse.wheel(0, -1200);
    await frames(page, 2);
    const before = await minimap();
    await page.mouse.move(1278, 300);
    await frames(page, 2);
    await page.mouse.move(1400, 300);
    await frames(page, 2);
    const after = await minimap();
    await frames(page, 5);
    assert.ok(!after.equals(before), "the edge did not scroll");
    assert.ok(after.equals(await minimap()), "the map went on scrolling");
  }));

await test("each lab scene has an address, and opens a picked file", () =>
  withPage({ viewport: { width: 1100, height: 650 } }, async (page) => {
    await open(page, "");
    await shot(page, "launcher");
    await open(page, "lab/fuzzy");
    const seen = new Set();
    while (!seen.has(page.url())) {
      seen.add(page.url());
      await press(page, "PageDown");
    }
    assert.ok(seen.size >= 12, `only ${seen.size} scenes`);
    await page.goBack();
    await open(page, "lab/grid");
    assert.match(await page.title(), /^Grid paths/);

    await page.setViewportSize({ width: 1280, height: 720 });
    await sleep(2000);
    const before = await shot(page, "lab-grid");
    const chooser = page.waitForEvent("filechooser");
    await click(page, 60, 130);
    const map = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n";
    await (await chooser).setFiles({ name: "small.map", mimeType: "text/plain", buffer: Buffer.from(map) });
    await frames(page, 10);
    assert.ok(difference(before, await shot(page, "lab-picked")) > 0.1, "the picked map is not shown");
  }));

/** Each way to fail, how to bring it about, and the message. */
const FAILURES = [
  { name: "a failed download", message: /could not be downloaded/, cause: (/** @type {Page} */ page) =>
    page.route("**/arcade.wasm", (route) => route.fulfill({ status: 404 })) },
  { name: "a missing script", message: /could not be/, cause: (/** @type {Page} */ page) =>
    page.route("**/host.js", (route) => route.abort()) },
  { name: "missing WebGL", message: /need WebGL/, cause: (/** @type {Page} */ page) =>
    page.addInitScript(() => void (HTMLCanvasElement.prototype.getContext = () => null)) },
  // A shader that does not compile makes the window library panic.
  { name: "a panic", message: /stopped because of an error[^]*panicked/, cause: (/** @type {Page} */ page) =>
    page.addInitScript(() => {
      const { shaderSource } = WebGLRenderingContext.prototype;
      WebGLRenderingContext.prototype.shaderSource = function (shader, source) {
        shaderSource.call(this, shader, source.includes("u_screen_size") ? "broken" : source);
      };
    }) },
];

for (const { name, message, cause } of FAILURES) {
  await test(`${name} shows a message`, () =>
    withPage({ expectErrors: true }, async (page) => {
      await cause(page);
      await page.goto(site);
      await page.waitForSelector("#failure");
      assert.match(await page.innerText("#failure"), message);
      await shot(page, name.replaceAll(" ", "-"));
    }));
}

await stop();
