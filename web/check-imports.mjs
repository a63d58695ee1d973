// @ts-check
// Fails if the site's wasm imports a function that its scripts do not supply.
// Usage: node check-imports.mjs SITE
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";

const read = (/** @type {string} */ name) => readFileSync(join(process.argv[2], name));

// The scripts touch only this much of a browser before the games start.
const browser = createContext({ document: { querySelector: () => ({ focus() {} }) } });
runInContext("var window = globalThis", browser);
for (const [, script] of String(read("index.html")).matchAll(/<script src="(.+?)"/g)) {
  if (script !== "start.js") runInContext(String(read(script)), browser, { filename: script });
}
const supplied = runInContext("register_plugins(plugins), importObject", browser);

const needed = WebAssembly.Module.imports(new WebAssembly.Module(read("arcade.wasm")));
for (const { module, name } of needed) {
  if (typeof supplied[module]?.[name] !== "function") {
    console.error(`error: arcade.wasm imports ${module}.${name}, which the page does not supply`);
    process.exitCode = 1;
  }
}
