// @ts-check
// Prints each probe's number and hash from the wasm build. Usage: node run.mjs probes.wasm
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));

/**
 * The games link a window library. A simulation must never call it.
 * @type {Record<string, Record<string, () => never>>}
 */
const imports = {};
for (const { module: group, name } of WebAssembly.Module.imports(module)) {
  (imports[group] ??= {})[name] = () => {
    throw new Error(`a simulation called ${name}`);
  };
}

const probes = /** @type {{probe_count(): number, probe_hash(index: number): bigint}} */ (
  new WebAssembly.Instance(module, imports).exports
);
for (let index = 0; index < probes.probe_count(); index++) {
  const hash = BigInt.asUintN(64, probes.probe_hash(index));
  console.log(`${index} ${hash.toString(16).padStart(16, "0")}`);
}
