// @ts-check
// Compares screenshots of different sizes.
import { PNG } from "pngjs";

// Cells of 16 points are coarse enough to ignore how text is hinted at each scale.
const [COLUMNS, ROWS] = [80, 45];

/**
 * The mean brightness of each cell, from 0 to 255.
 * @type {(png: Buffer) => number[]}
 */
function thumbnail(png) {
  const { width, height, data } = PNG.sync.read(png);
  const cells = new Array(COLUMNS * ROWS).fill(0);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x);
      const cell = Math.floor((y * ROWS) / height) * COLUMNS + Math.floor((x * COLUMNS) / width);
      cells[cell] += (data[at] + data[at + 1] + data[at + 2]) / 3;
    }
  }
  return cells.map((sum) => (sum * cells.length) / (width * height));
}

/**
 * The share of cells whose brightness differs clearly, from 0 to 1.
 * @type {(one: Buffer, other: Buffer) => number}
 */
export function difference(one, other) {
  const [first, second] = [one, other].map(thumbnail);
  return first.filter((cell, index) => Math.abs(cell - second[index]) > 20).length / first.length;
}
