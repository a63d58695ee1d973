// @ts-check
// Chooses an order for a module's functions in which similar ones are neighbours, so that gzip can
// share their code. Usage: node order-functions.mjs FILE.wasm
// It appends a name section that holds the order, for `wasm-opt --reorder-functions-by-name`.
import { appendFileSync, readFileSync } from "node:fs";

const CODE_SECTION = 10;
/** A fingerprint is the hash of this many consecutive bytes. */
const SHINGLE = 8;
/** A fingerprint that more functions share than this says little about any of them. */
const COMMON = 100;

/** @type {(value: number) => number[]} */
const leb128 = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >>> 7)]);

/** @type {(bytes: number[]) => number[]} */
const sized = (bytes) => leb128(bytes.length).concat(bytes);

/** @type {(wasm: Buffer) => Buffer[]} */
function functionBodies(wasm) {
  let at = 8;
  const number = () => {
    for (let value = 0, shift = 0; ; shift += 7) {
      value |= (wasm[at] & 127) << shift;
      if (wasm[at++] < 128) return value;
    }
  };
  const block = () => {
    const length = number();
    return wasm.subarray(at, (at += length));
  };
  while (wasm[at++] !== CODE_SECTION) block();
  number();
  return Array.from({ length: number() }, block);
}

/** @type {(body: Buffer) => Set<number>} */
function fingerprints(body) {
  const sample = new Set();
  for (let at = 0; at + SHINGLE <= body.length; at++) {
    const hash = Math.imul(Math.imul(body.readInt32LE(at), 0x9e3779b1) ^ body.readInt32LE(at + 4), 0x85ebca6b);
    if (hash >>> 31 === 0) sample.add(hash);
  }
  return sample;
}

/**
 * A nearest-neighbour tour: each function is the one that shares most with the last ten. Rare
 * fingerprints and recent functions count for more, and a long function for less.
 * @type {(bodies: Buffer[]) => number[]}
 */
function tour(bodies) {
  const prints = bodies.map(fingerprints);
  /** @type {Map<number, number[]>} */
  const owners = new Map();
  prints.forEach((sample, index) => {
    for (const print of sample) owners.get(print)?.push(index) ?? owners.set(print, [index]);
  });
  const order = [...bodies.keys()];
  const left = new Set(order.splice(1));
  while (left.size > 0) {
    /** @type {Map<number, number>} */
    const scores = new Map();
    for (const [age, recent] of order.slice(-10).reverse().entries()) {
      for (const print of prints[recent]) {
        const others = owners.get(print) ?? [];
        for (const other of others.length < COMMON ? others : []) {
          const gain = 0.85 ** age / Math.sqrt(others.length) / (prints[other].size + 8) ** 0.8;
          if (left.has(other)) scores.set(other, (scores.get(other) ?? 0) + gain);
        }
      }
    }
    const [first] = left;
    const [next] = [...scores].reduce((best, it) => (it[1] > best[1] ? it : best), [first, 0]);
    left.delete(next);
    order.push(next);
  }
  return order;
}

const file = process.argv[2];
const wasm = readFileSync(file);
const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter((it) => it.kind === "function");
const order = tour(functionBodies(wasm));
/** @type {number[][]} */
const names = [];
order.forEach((index, rank) => {
  const name = `f${String(rank).padStart(7, "0")}`;
  names[index] = leb128(imports.length + index).concat(sized([...Buffer.from(name)]));
});
const functionNames = [1].concat(sized(leb128(names.length).concat(names.flat())));
appendFileSync(file, Buffer.from([0].concat(sized(sized([...Buffer.from("name")]).concat(functionNames)))));
