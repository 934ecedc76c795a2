// ElectionGuard's hash, and the nonces that electionguard 1.4.0 derives with it.

/** @import { Selection } from "../suite.js" */

import { sha256, toNumber, utf8 } from "../../bytes.js";
import { Q } from "./constants.js";

/** Whole bytes, without leading zero ones. @param {bigint} number */
export function hex(number) {
  const digits = number.toString(16).toUpperCase();
  return digits.length % 2 ? `0${digits}` : digits;
}

/** A bigint is hashed in hexadecimal, a number in decimal. @param {(bigint | number | string)[]} items */
export async function hash(...items) {
  const texts = items.map((item) => (typeof item === "bigint" ? hex(item) : String(item)));
  return toNumber(await sha256(utf8(["", ...texts, ""].join("|")))) % Q;
}

/** @param {Selection} description */
export const descriptionHash = (description) => BigInt(`0x${description.description_hash}`);

/** Those of a contest or a selection. @param {Selection} description @param {bigint} parentNonce */
export async function noncesFor(description, parentNonce) {
  const seed = await hash(descriptionHash(description), parentNonce);
  return { own: await hash(seed, description.sequence_order), proofSeed: await hash(seed, 0) };
}

/** @param {bigint} seed @param {string} purpose @param {number} count */
export async function sequence(seed, purpose, count) {
  const start = await hash(seed, purpose);
  return Promise.all(Array.from({ length: count }, (_, index) => hash(start, index)));
}

/** @param {Selection} selection @param {[bigint, bigint]} ciphertext */
export const selectionHash = async (selection, ciphertext) =>
  hash(selection.id, descriptionHash(selection), await hash(...ciphertext));

/** @param {Selection} contest @param {bigint[]} selectionHashes */
export const contestHash = (contest, selectionHashes) =>
  hash(contest.id, descriptionHash(contest), ...selectionHashes);
