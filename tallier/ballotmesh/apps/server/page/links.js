// The two links that bring secrets to the page. They follow a "#", which no browser sends on.

/** @import { Bytes } from "./bytes.js" */
/** @import { Election } from "./election.js" */

import {
  concat,
  fromBase64,
  fromHex,
  fromNumber,
  SCALAR_BYTES,
  toBase64,
  toNumber,
} from "./bytes.js";
import { FINGERPRINT_BYTES } from "./fingerprint.js";
import { _, WordedError } from "./language/phrases.js";

const CODE_END = FINGERPRINT_BYTES + SCALAR_BYTES;

/**
 * @typedef {{code: Bytes, nonce: bigint, poll: number}} Opening
 * @typedef {{fingerprint: Bytes | null, votingCode?: string, opening?: Opening,
 *   looksUp?: boolean}} Link
 */

/** For a second device. @param {Election} election @param {{code: Bytes, nonce: bigint}} ballot */
export function checkLink({ fingerprint, number }, { code, nonce }) {
  const text = toBase64(concat([fingerprint, code, fromNumber(nonce, SCALAR_BYTES)]));
  const page = `${location.origin}${location.pathname}`;
  const poll = number ? `poll=${number}&` : "";
  return `${page}#${poll}check=${text.replaceAll("+", "-").replaceAll("/", "_")}`;
}

/**
 * Takes the link out of the address bar, where the next person could find it.
 * @returns {Link}
 */
export function takeLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  // Chromium takes this for a redirect, and leaves the link off its History page.
  if (location.hash) location.replace("#");
  history.replaceState(null, "", location.pathname);
  const [check, votingCode, key] = ["check", "code", "key"].map((name) => link.get(name));
  if (check === null && votingCode === null) {
    return { fingerprint: null, looksUp: link.has("look-up") };
  }
  if (check !== null && /^[\w-]{112}$/.test(check)) {
    const bytes = fromBase64(check);
    const code = bytes.slice(FINGERPRINT_BYTES, CODE_END);
    const opening = {
      code,
      nonce: toNumber(bytes.slice(CODE_END)),
      poll: Number(link.get("poll")),
    };
    return { fingerprint: bytes.slice(0, FINGERPRINT_BYTES), opening };
  }
  if (votingCode !== null && key !== null && /^[0-9a-f]{40}$/i.test(key)) {
    return { fingerprint: fromHex(key), votingCode };
  }
  throw new WordedError(_("the link is cut short; scan it again"));
}
