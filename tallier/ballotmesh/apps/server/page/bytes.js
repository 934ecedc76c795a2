// Bytes, numbers and text, and the hashes that the tallier makes of them.

/** @import { Wording } from "./language/wording.js" */

import { _, WordedError } from "./language/phrases.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

export const SCALAR_BYTES = 32;

/** @param {string} text @returns {Bytes} */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Bytes} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text @returns {Bytes} */
export function fromHex(text) {
  if (text.length % 2 || /[^0-9a-f]/i.test(text)) throw new WordedError(_("expected hexadecimal"));
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

/** @param {Bytes} bytes */
export const toBase64 = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Takes the alphabet for URLs too. @param {string} text @returns {Bytes} */
export const fromBase64 = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));

/** Big-endian, as every number here is. @param {Bytes} bytes */
export const toNumber = (bytes) => BigInt(`0x0${toHex(bytes)}`);

/** @param {bigint} number @param {number} width */
export const fromNumber = (number, width) => fromHex(number.toString(16).padStart(2 * width, "0"));

/** @param {Bytes[]} parts @returns {Bytes} */
export function concat(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** For public values only. @param {Bytes} one @param {Bytes} other */
export const equal = (one, other) => toHex(one) === toHex(other);

/** @param {number} count @returns {Bytes} */
export const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

/** From 1 to order - 1. Twice the bytes leave no bias that matters. @param {bigint} order */
export const randomScalar = (order) =>
  1n + (toNumber(randomBytes(2 * SCALAR_BYTES)) % (order - 1n));

/** @param {Bytes} bytes @returns {Promise<Bytes>} */
export const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));

/** A number goes in as four bytes. @param {string} tag @param {(Bytes | number)[]} parts */
export function taggedHash(tag, ...parts) {
  const fields = parts.map((part) =>
    typeof part === "number" ? fromNumber(BigInt(part), 4) : part,
  );
  return sha256(concat([utf8(`ballotmesh/1/${tag}\0`), ...fields]));
}

/** Takes the next so many bytes. @param {Bytes} data @param {Wording} shortfall For the error. */
export function reader(data, shortfall) {
  let offset = 0;
  return (/** @type {number} */ size) => {
    offset += size;
    if (offset > data.length) throw new WordedError(shortfall);
    return data.slice(offset - size, offset);
  };
}
