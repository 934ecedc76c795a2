// A QR code (ISO/IEC 18004) for the one link that only this device may know.
//
// That link is always about as long, and nearly random. So this has only byte mode, error
// correction L, the three versions that share one layout, and one mask.

import { utf8 } from "./bytes.js";

// Each has two blocks of this many data and check bytes.
const VERSIONS = [
  { number: 7, dataBytes: 78, checkBytes: 20, versionBits: 0x07c94 },
  { number: 8, dataBytes: 97, checkBytes: 24, versionBits: 0x085bc },
  { number: 9, dataBytes: 116, checkBytes: 30, versionBits: 0x09a99 },
];
// Level L and mask 0, with their own check bits.
const FORMAT_BITS = 0x77c4;
const BYTE_MODE = "4";
const HEADER_BYTES = 2;
const TIMING = 6;

/** @typedef {(typeof VERSIONS)[number]} Version */
/** @typedef {(boolean | undefined)[][]} Modules Rows, in which dark is true. */

/** Null if the text is too long. @param {string} text @returns {Modules | null} */
export function qrModules(text) {
  const bytes = [...utf8(text)];
  const version = VERSIONS.find(({ dataBytes }) => bytes.length + HEADER_BYTES <= 2 * dataBytes);
  if (!version) return null;
  const modules = patterns(version);
  fill(modules, codewords(bytes, version));
  return modules;
}

/** @param {number[]} bytes @param {Version} version */
function codewords(bytes, { dataBytes, checkBytes }) {
  const digits = [bytes.length, ...bytes].map((byte) => byte.toString(16).padStart(2, "0"));
  const message = `${BYTE_MODE}${digits.join("")}0`.padEnd(4 * dataBytes, "ec11");
  const data = (message.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  const blocks = [data.slice(0, dataBytes), data.slice(dataBytes)];
  const checks = blocks.map((block) => reedSolomon(block, checkBytes));
  return [blocks, checks].flatMap(([first, second]) =>
    first.flatMap((byte, at) => [byte, second[at]]),
  );
}

/** In GF(256). @param {number} one @param {number} other */
function multiply(one, other) {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) {
    product = (product << 1) ^ (product & 0x80 ? 0x11d : 0) ^ ((other >> bit) & 1 ? one : 0);
  }
  return product;
}

/** @param {number[]} block @param {number} count */
function reedSolomon(block, count) {
  let divisor = [1];
  for (let root = 1; divisor.length <= count; root = multiply(root, 2)) {
    const scaled = [0, ...divisor.map((term) => multiply(term, root))];
    divisor = [...divisor, 0].map((term, at) => term ^ scaled[at]);
  }
  /** @type {number[]} */
  let remainder = Array(count).fill(0);
  for (const byte of block) {
    const [first, ...rest] = remainder;
    remainder = [...rest, 0].map((term, at) => term ^ multiply(divisor[at + 1], byte ^ first));
  }
  return remainder;
}

/** Everything but the data. @param {Version} version */
function patterns({ number, versionBits }) {
  const size = 17 + 4 * number;
  /** @type {Modules} */
  const modules = Array.from({ length: size }, () => Array(size).fill(undefined));
  for (let at = 0; at < size; at++) modules[TIMING][at] = modules[at][TIMING] = at % 2 === 0;

  const centres = [TIMING, (size - 1) / 2, size - 7];
  for (const [down, row] of centres.entries()) {
    for (const [across, column] of centres.entries()) {
      const isFinder = down * across === 0 && down + across !== 1;
      if (isFinder) rings(modules, down ? size - 4 : 3, across ? size - 4 : 3, [1, 1, 0, 1, 0]);
      else rings(modules, row, column, [1, 0, 1]);
    }
  }
  for (let bit = 0; bit < 15; bit++) {
    const isDark = Boolean((FORMAT_BITS >> bit) & 1);
    modules[bit < 6 ? bit : bit < 8 ? bit + 1 : size - 15 + bit][8] = isDark;
    modules[8][bit < 8 ? size - 1 - bit : bit === 8 ? 7 : 14 - bit] = isDark;
  }
  modules[size - 8][8] = true;
  for (let bit = 0; bit < 18; bit++) {
    const [near, far] = [Math.floor(bit / 3), size - 11 + (bit % 3)];
    modules[near][far] = modules[far][near] = Boolean((versionBits >> bit) & 1);
  }
  return modules;
}

/**
 * Squares around a centre, cut off at the edge.
 * @param {Modules} modules @param {number} row @param {number} column @param {number[]} darkness
 */
function rings(modules, row, column, darkness) {
  for (const [y, line] of modules.entries()) {
    for (const x of line.keys()) {
      const ring = Math.max(Math.abs(y - row), Math.abs(x - column));
      if (ring < darkness.length) line[x] = Boolean(darkness[ring]);
    }
  }
}

/** Up and down the free modules, two columns at a time. @param {Modules} modules @param {number[]} bytes */
function fill(modules, bytes) {
  const size = modules.length;
  const columns = [...modules.keys()].filter((x) => x !== TIMING).reverse();
  let bit = 0;
  for (let pair = 0; 2 * pair < columns.length; pair++) {
    for (let step = 0; step < size; step++) {
      const y = pair % 2 ? step : size - 1 - step;
      for (const x of columns.slice(2 * pair, 2 * pair + 2)) {
        if (modules[y][x] !== undefined) continue;
        const isSet = Boolean((bytes[bit >> 3] >> (7 - (bit & 7))) & 1);
        modules[y][x] = isSet !== ((x + y) % 2 === 0);
        bit++;
      }
    }
  }
}
