// What a letter pins: the first bytes of the digest of a lone election's key, or of a panel.

/** @import { Bytes } from "./bytes.js" */

import { equal, toHex } from "./bytes.js";
import { _, WordedError } from "./language/phrases.js";

export const FINGERPRINT_BYTES = 20;

/** @param {Bytes} digest @param {Bytes | null} pinned Null if the voter compares it by eye. */
export function pinnedFingerprint(digest, pinned) {
  const fingerprint = digest.slice(0, FINGERPRINT_BYTES);
  if (pinned && !equal(pinned, fingerprint)) {
    throw new WordedError(_("this server's key is not the one in your letter"));
  }
  return fingerprint;
}

/** @param {Bytes} fingerprint */
export const fingerprintText = (fingerprint) =>
  toHex(fingerprint)
    .toUpperCase()
    .replace(/(.{4})(?!$)/g, "$1-");
