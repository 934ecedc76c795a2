// The election's keys. The server's word is not taken for them: they must hash to the fingerprint.

/** @import { Bytes } from "./bytes.js" */

import { ask } from "./api.js";
import { equal, fromBase64, taggedHash, toHex, toNumber } from "./bytes.js";

export const FINGERPRINT_BYTES = 20;
const KEY_BYTES = 32;
// The charter ends with the tallier's key, the registrar's with its length, two numbers, and two
// hashes of the manifest.
const TALLIER_KEY_FROM_END = KEY_BYTES + (4 + KEY_BYTES) + 2 * 4 + 2 * 32;
const TRACKING_WORDS = 16;
const WORD_BITS = 11n;

/**
 * @typedef {Record<"title" | "suite" | "charter" | "transcript" | "extended_hash" | "joint_key" |
 *   "code_seed", string> & {opens_at: number | null, closes_at: number | null,
 *   check_window_s: number, words: string[]}} Description
 * @typedef {{counter: number, ballot_code: string, signature: string}} Receipt
 */

export class Election {
  #tallierKey;
  #words;

  /** @param {Description} description @param {Bytes} keyDigest */
  constructor(description, keyDigest) {
    const charter = fromBase64(description.charter);
    this.title = description.title;
    this.suite = description.suite;
    this.opensAt = description.opens_at;
    this.closesAt = description.closes_at;
    this.checkWindowS = description.check_window_s;
    this.codeSeed = fromBase64(description.code_seed);
    this.keyDigest = keyDigest;
    this.fingerprint = keyDigest.slice(0, FINGERPRINT_BYTES);
    this.context = {
      jointKey: fromBase64(description.joint_key),
      extendedHash: fromBase64(description.extended_hash),
      manifestHash: charter.slice(-32),
    };
    this.#tallierKey = charter.slice(-TALLIER_KEY_FROM_END).slice(0, KEY_BYTES);
    this.#words = description.words;
  }

  /** @param {Bytes | null} pinned The fingerprint from the voter's link, if they followed one. */
  static async fetch(pinned) {
    const description = /** @type {Description} */ (await ask("election"));
    const { charter, transcript, extended_hash, joint_key } = description;
    const digests = [await taggedHash("charter", fromBase64(charter))];
    digests.push(fromBase64(transcript), fromBase64(extended_hash));
    // At any other width, the same bytes could be cut into a different key.
    if (digests.some((digest) => digest.length !== 32)) throw new Error("the key is damaged");
    const election = new Election(
      description,
      await taggedHash("key", ...digests, fromBase64(joint_key)),
    );
    if (pinned && !equal(pinned, election.fingerprint)) {
      throw new Error("this server's key is not the one in your letter");
    }
    return election;
  }

  get fingerprintText() {
    return toHex(this.fingerprint)
      .toUpperCase()
      .replace(/(.{4})(?!$)/g, "$1-");
  }

  /** @param {Bytes} code */
  trackingWords(code) {
    const number = toNumber(code);
    return Array.from({ length: TRACKING_WORDS }, (_, index) => {
      const shift = BigInt(8 * code.length) - BigInt(index + 1) * WORD_BITS;
      return this.#words[Number(BigInt.asUintN(Number(WORD_BITS), number >> shift))];
    });
  }

  /** Whether the ballot box signed it, for that ballot. @param {Receipt} receipt @param {Bytes} code */
  async honours(receipt, code) {
    try {
      const { subtle } = crypto;
      const key = await subtle.importKey("raw", this.#tallierKey, "Ed25519", false, ["verify"]);
      const digest = await taggedHash("receipt", this.keyDigest, receipt.counter, code);
      const isSigned = await subtle.verify("Ed25519", key, fromBase64(receipt.signature), digest);
      return isSigned && equal(fromBase64(receipt.ballot_code), code);
    } catch {
      return false;
    }
  }
}
