// @ts-check
// What the games need of the browser: its storage and its clock. `runner/src/browser.rs` is the other half.
"use strict";

/**
 * From the loaders of miniquad and sapp-jsutils, which pass an object to Rust as a number.
 * @type {{
 *   miniquad_add_plugin(plugin: object): void,
 *   js_object(value: unknown): number,
 *   get_js_object(handle: number): any,
 *   load(url: string): void,
 * }}
 */
const loader = /** @type {any} */ (window);

/**
 * A browser may refuse its storage altogether, or be out of room.
 * @template T
 * @param {() => T} attempt
 * @param {T} refused
 * @returns {T}
 */
function stored(attempt, refused) {
  try {
    return attempt();
  } catch {
    return refused;
  }
}

// A file is kept as a string with one character for each byte. Rust frees the handles that it passes.
const imports = {
  /** @type {(key: number) => number} */
  host_get(key) {
    const text = stored(() => localStorage.getItem(loader.get_js_object(key)), null);
    return loader.js_object(text === null ? undefined : Uint8Array.from(text, (c) => c.charCodeAt(0)));
  },
  /** @type {(key: number, bytes: number) => boolean} */
  host_set(key, bytes) {
    const text = Array.from(loader.get_js_object(bytes), (byte) => String.fromCharCode(byte)).join("");
    return stored(() => (localStorage.setItem(loader.get_js_object(key), text), true), false);
  },
  /** @type {(key: number) => void} */
  host_remove: (key) => stored(() => localStorage.removeItem(loader.get_js_object(key)), undefined),
  /** @type {() => number} */
  host_keys: () => loader.js_object(stored(() => Object.keys(localStorage).join("\n"), "")),
  /** @type {() => number} */
  host_seconds: () => performance.now() / 1000,
};

/**
 * Some dependencies link wasm-bindgen, for calls that the games never make.
 * @type {ProxyHandler<Record<string, unknown>>}
 */
const withoutBindgen = {
  get(known, name) {
    if (!String(name).startsWith("__wb")) return known[String(name)];
    return () => {
      throw new Error(`${String(name)} needs wasm-bindgen`);
    };
  },
};

loader.miniquad_add_plugin({
  name: "host",
  version: 1,
  register_plugin(/** @type {{env: Record<string, unknown>}} */ wasm) {
    const env = new Proxy(Object.assign(wasm.env, imports), withoutBindgen);
    Object.assign(wasm, { env, __wbindgen_placeholder__: env, __wbindgen_externref_xform__: env });
  },
  on_init: () => document.getElementById("loading")?.remove(),
});

// The right button belongs to the games.
addEventListener("contextmenu", (event) => event.preventDefault());

loader.load("arcade.wasm");
