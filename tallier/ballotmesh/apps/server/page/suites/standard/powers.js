// Powers of one base from a table, which is all the exponentiation that a ballot needs.

import { P } from "./constants.js";

const EXPONENT_BITS = 256;
// A table takes 0.5 MB with the narrowest of these, and 4 MB with the widest.
const WINDOWS_BITS = [4, 5, 6, 7, 8];

export class FixedBase {
  /** @type {bigint[][]} Row i holds base^(digit * 2^(i * windowBits)) for each digit. */
  #rows = [];
  #windowBits;

  /** @param {bigint} base @param {number} uses About how many powers will be asked for. */
  constructor(base, uses) {
    /** @param {number} bits */
    const cost = (bits) => Math.ceil(EXPONENT_BITS / bits) * (2 ** bits + uses);
    const windowBits = WINDOWS_BITS.reduce((best, bits) => (cost(bits) < cost(best) ? bits : best));
    this.#windowBits = BigInt(windowBits);
    let step = base;
    for (let bit = 0; bit < EXPONENT_BITS; bit += windowBits) {
      const row = [];
      let power = 1n;
      for (let digit = 0; digit < 2 ** windowBits; digit++) {
        row.push(power);
        power = (power * step) % P;
      }
      this.#rows.push(row);
      step = power;
    }
  }

  /** @param {bigint} exponent From 0 to 2^256 - 1. */
  power(exponent) {
    const mask = (1n << this.#windowBits) - 1n;
    let result = 1n;
    let rest = exponent;
    for (const row of this.#rows) {
      result = (result * row[Number(rest & mask)]) % P;
      rest >>= this.#windowBits;
    }
    return result;
  }
}
