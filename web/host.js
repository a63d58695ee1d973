// @ts-check
// The functions that the games import from the page. The other halves are `runner/src/browser.rs`,
// for storage and the clock, and `runner/src/page/web.rs`.
"use strict";

/**
 * From the loaders of miniquad and sapp-jsutils, which pass an object to Rust as a number.
 * @type {{
 *   miniquad_add_plugin(plugin: object): void,
 *   js_object(value: unknown): number,
 *   get_js_object(handle: number): any,
 *   plugins: object[],
 *   register_plugins(plugins: object[]): void,
 *   init_plugins(plugins: object[]): void,
 *   importObject: {env: Record<string, Function>},
 *   dpi_scale(): number,
 *   wasm_memory: unknown,
 *   wasm_exports: Record<string, any> | undefined,
 * }}
 */
const loader = /** @type {any} */ (window);

/** What the page knows and the games ask about, or the reverse. */
const page = {
  leaving: false,
  unsaved: false,
  pointerHasLeft: false,
  failed: false,
  /** @type {{name: string, bytes?: Uint8Array, error?: string} | undefined} */
  pickedFile: undefined,
};

/**
 * Replaces the games with a message. Only the first failure is shown, as later ones follow from it.
 * @param {string} summary
 * @param {unknown} [detail]
 */
function fail(summary, detail = "") {
  if (page.failed) return;
  page.failed = true;
  console.error(summary, String(detail));
  const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  element("summary").textContent = summary;
  element("detail").textContent = String(detail);
  element("failure").hidden = false;
  element("glcanvas").hidden = true;
  document.getElementById("loading")?.remove();
}

const CRASHED = "The game has stopped because of an error. Your saves are kept.";

/**
 * Gives `refused` if `attempt` throws. A browser may refuse its storage altogether, or be out of room.
 * @template T
 * @param {() => T} attempt
 * @param {T} refused
 * @returns {T}
 */
function orElse(attempt, refused) {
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
    const text = orElse(() => localStorage.getItem(loader.get_js_object(key)), null);
    return loader.js_object(text === null ? undefined : Uint8Array.from(text, (c) => c.charCodeAt(0)));
  },
  /** @type {(key: number, bytes: number) => boolean} */
  host_set(key, bytes) {
    const text = Array.from(loader.get_js_object(bytes), (byte) => String.fromCharCode(byte)).join("");
    return orElse(() => (localStorage.setItem(loader.get_js_object(key), text), true), false);
  },
  /** @type {(key: number) => void} */
  host_remove: (key) => orElse(() => localStorage.removeItem(loader.get_js_object(key)), undefined),
  /** @type {(from: number, to: number) => boolean} */
  host_rename(from, to) {
    const [oldKey, newKey] = [from, to].map(loader.get_js_object);
    const text = orElse(() => localStorage.getItem(oldKey), null);
    if (text === null) return false;
    // The old key goes first, so that renaming needs no spare room.
    localStorage.removeItem(oldKey);
    const moved = orElse(() => (localStorage.setItem(newKey, text), true), false);
    if (!moved) localStorage.setItem(oldKey, text);
    return moved;
  },
  /** @type {() => number} */
  host_keys: () => loader.js_object(orElse(() => Object.keys(localStorage).join("\n"), "")),
  /** @type {() => number} */
  host_seconds: () => performance.now() / 1000,

  /** @type {() => number} */
  host_address() {
    const address = location.hash.slice(1);
    // A stray % cannot be decoded. The launcher then says that it does not know the address.
    return loader.js_object(orElse(() => decodeURIComponent(address), address));
  },
  /** @type {(address: number) => void} */
  host_set_address(address) {
    const url = new URL(location.href);
    url.hash = encodeURI(loader.get_js_object(address));
    history.pushState(null, "", url);
  },
  /** @type {(title: number) => void} */
  host_set_title(title) {
    if (document.title !== loader.get_js_object(title)) document.title = loader.get_js_object(title);
  },
  /** @type {(name: number, bytes: number) => void} */
  host_download(name, bytes) {
    const link = document.createElement("a");
    link.download = loader.get_js_object(name);
    link.href = URL.createObjectURL(new Blob([loader.get_js_object(bytes)], { type: "application/octet-stream" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  /** @type {(maxBytes: number) => void} */
  host_pick_file(maxBytes) {
    const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
    // Otherwise, choosing the same file again after editing it would not count as a change.
    picker.value = "";
    picker.onchange = async () => {
      const file = picker.files?.[0];
      if (!file) return;
      try {
        if (file.size > maxBytes) throw new Error(`it is over the limit of ${maxBytes >> 20} MiB`);
        page.pickedFile = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
      } catch (error) {
        page.pickedFile = { name: file.name, error: /** @type {Error} */ (error).message };
      }
    };
    picker.click();
  },
  /** @type {() => number} */
  host_picked_file() {
    const file = page.pickedFile;
    page.pickedFile = undefined;
    return loader.js_object(file);
  },
  /** @type {() => boolean} */
  host_is_leaving: () => page.leaving,
  /** @type {(unsaved: number) => void} */
  host_set_unsaved: (unsaved) => void (page.unsaved = Boolean(unsaved)),
  /** @type {() => boolean} */
  host_pointer_has_left: () => page.pointerHasLeft,
  /** @type {(message: number) => void} */
  host_fail: (message) => fail(CRASHED, loader.get_js_object(message)),
};

loader.miniquad_add_plugin({
  name: "host",
  version: 1,
  register_plugin: (/** @type {{env: object}} */ wasm) => Object.assign(wasm.env, imports),
});
