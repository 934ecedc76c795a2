// A lone election, or one poll of a meeting. The server's word is not taken for its keys.

/** @import { Versions } from "./ballot-texts.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Charter } from "./charter.js" */
/** @import { Style } from "./suites/suite.js" */

import { ask } from "./api.js";
import { inVersions } from "./ballot-texts.js";
import { equal, fromBase64, fromHex, fromNumber, taggedHash, toNumber } from "./bytes.js";
import { choosesReturnCodes, DIGEST_BYTES, readCharter } from "./charter.js";
import { pinnedFingerprint } from "./fingerprint.js";
import { _, WordedError } from "./language/phrases.js";
import { signatureHolds } from "./signatures.js";

export const TRACKING_WORDS = 16;
export const WORD_BITS = 11n;
const ERA_BYTES = 8;
const MOST_ERA = 253_402_300_799_000;
const MOST_POSITION = 2 ** 32 - 1;

/**
 * @typedef {Record<"charter" | "transcript" | "extended_hash" | "joint_key" | "code_seed",
 *   string>} KeyDescription
 * @typedef {{check_window_s: number, words: string[]}} PageDescription
 * @typedef {KeyDescription & PageDescription & {titles: Versions, opens_at: number | null,
 *   closes_at: number | null}} Description
 * @typedef {{counter: number, ballot_code: string, signature: string, position?: number,
 *   head?: {link: string, era: number, signature: string}}} Receipt
 */

/** @param {Bytes} charterDigest @param {KeyDescription} description */
export function keyDigestOf(charterDigest, { transcript, extended_hash, joint_key }) {
  const digests = [charterDigest, fromBase64(transcript), fromBase64(extended_hash)];
  // At any other width, the same bytes could be cut into a different key.
  if (digests.some(({ length }) => length !== DIGEST_BYTES))
    throw new WordedError(_("the key is damaged"));
  return taggedHash("key", ...digests, fromBase64(joint_key));
}

export class Election {
  /** A poll's number. A lone election has none. */
  number = 0;
  hasReturnCodes = false;
  #tallierKey;
  #words;

  /**
   * @param {Description} description
   * @param {Charter} charter
   * @param {Bytes} keyDigest
   * @param {Bytes} fingerprint The one in the letters.
   */
  constructor(description, charter, keyDigest, fingerprint) {
    this.title = inVersions(description.titles);
    this.languages = description.titles.map(([language]) => language);
    this.suite = charter.terms.suite;
    this.opensAt = description.opens_at;
    this.closesAt = description.closes_at;
    this.checkWindowS = description.check_window_s;
    this.codeSeed = fromBase64(description.code_seed);
    this.keyDigest = keyDigest;
    this.fingerprint = fingerprint;
    this.context = {
      jointKey: fromBase64(description.joint_key),
      extendedHash: fromBase64(description.extended_hash),
      manifestHash: charter.manifestHash,
    };
    this.#tallierKey = fromHex(charter.terms.tallierKey);
    this.#words = description.words;
  }

  /** @param {Description} description @param {Bytes | null} pinned From the voter's link. */
  static async lone(description, pinned) {
    const bytes = fromBase64(description.charter);
    const keyDigest = await keyDigestOf(await taggedHash("charter", bytes), description);
    const fingerprint = pinnedFingerprint(keyDigest, pinned);
    const charter = readCharter(bytes);
    const election = new Election(description, charter, keyDigest, fingerprint);
    election.hasReturnCodes = await choosesReturnCodes(charter);
    return election;
  }

  /** Asks its own ballot box. @type {typeof ask} */
  ask(route, body, headers) {
    return ask(this.number ? `polls/${this.number}/${route}` : route, body, headers);
  }

  /** The ballot paper that an answer gives. @param {unknown} style */
  paper(style) {
    return /** @type {Style} */ (style);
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
      const digest = await taggedHash("receipt", this.keyDigest, receipt.counter, code);
      const isSigned = await signatureHolds(
        fromBase64(receipt.signature),
        this.#tallierKey,
        digest,
      );
      return isSigned && equal(fromBase64(receipt.ballot_code), code);
    } catch {
      return false;
    }
  }

  /** Whether it also signed a head of its log that ends with that ballot. @param {Receipt} receipt */
  async hasLogged({ ballot_code, position, head }) {
    try {
      if (!(head && typeof position === "number" && typeof head.era === "number")) return false;
      const [link, era] = [fromBase64(head.link), fromNumber(BigInt(head.era), ERA_BYTES)];
      const digest = await taggedHash("log", link, position, fromBase64(ballot_code));
      const signed = await taggedHash("log head", this.keyDigest, position, digest, era);
      const isSigned = await signatureHolds(fromBase64(head.signature), this.#tallierKey, signed);
      // An audit could not read a receipt with anything out of range.
      const fits = position > 0 && position <= MOST_POSITION && head.era <= MOST_ERA;
      return isSigned && fits && link.length === DIGEST_BYTES;
    } catch {
      return false;
    }
  }
}
