// @ts-check
// Downloads and starts the games, and passes on the events that miniquad's loader misses.
"use strict";

const surface = /** @type {HTMLCanvasElement} */ (document.getElementById("glcanvas"));

/**
 * Downloads the program, and moves the progress bar. The build writes the size into the bar, because
 * a server that compresses reports another.
 * @returns {Promise<ArrayBuffer>}
 */
async function download() {
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector("#loading progress"));
  const response = await fetch("arcade.wasm");
  if (!response.ok || !response.body) throw new Error(`arcade.wasm: the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      bar.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/** Runs one frame now, in which the game stores its work. The page may not get another. */
function storeWork() {
  if (page.failed) return;
  page.leaving = true;
  try {
    loader.wasm_exports?.frame();
  } finally {
    page.leaving = false;
  }
}

function listen() {
  addEventListener("beforeunload", (event) => {
    storeWork();
    if (page.unsaved && !page.failed) event.preventDefault();
  });
  // A phone may close a hidden page without `beforeunload`.
  document.addEventListener("visibilitychange", () => document.hidden && storeWork());
  addEventListener("pagehide", storeWork);
  surface.addEventListener("webglcontextlost", () => {
    storeWork();
    fail("The browser has taken WebGL away from this page. Your saves are kept.");
  });

  // The right button belongs to the games.
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  // With the capture, a drag that ends outside the page still ends.
  surface.addEventListener("pointerdown", (event) => surface.setPointerCapture(event.pointerId));
  surface.addEventListener("pointerenter", () => (page.pointerHasLeft = false));
  surface.addEventListener("pointerleave", () => (page.pointerHasLeft = true));
  addEventListener(
    "keydown",
    (event) => {
      // Ctrl+digit sets a control group, and Ctrl+S saves a map.
      const isOurs = event.code.startsWith("Digit") || event.code === "KeyS" || event.key === "s";
      if (event.ctrlKey && !event.altKey && isOurs) event.preventDefault();
      // miniquad drops the Command key, so Command+R would reach the game as a plain R.
      if (event.metaKey) event.stopPropagation();
    },
    { capture: true },
  );
}

/** @type {(exports: Record<string, any>) => void} */
function run(exports) {
  // miniquad reads the display's scale only at the start. If the canvas followed later changes, as
  // on another monitor, everything would be drawn at the wrong size.
  const scale = devicePixelRatio;
  loader.dpi_scale = () => scale;
  loader.wasm_memory = exports.memory;
  loader.wasm_exports = {
    ...exports,
    frame() {
      try {
        if (!page.failed) exports.frame();
      } catch (error) {
        fail(CRASHED, error);
      }
    },
  };
  loader.init_plugins(loader.plugins);
  exports.main();
  listen();
  document.getElementById("loading")?.remove();
}

async function start() {
  if (!document.createElement("canvas").getContext("webgl")) {
    return fail("These games need WebGL, which this browser has turned off or does not have.");
  }
  let program;
  try {
    program = await download();
  } catch (error) {
    return fail("The games could not be downloaded. Check your connection.", error);
  }
  try {
    // miniquad's own `load` would hide a missing import behind a stub.
    loader.register_plugins(loader.plugins);
    run((await WebAssembly.instantiate(program, loader.importObject)).instance.exports);
  } catch (error) {
    fail("The games could not be started.", error);
  }
}

start();
