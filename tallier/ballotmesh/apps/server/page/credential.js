// The voter's code, and the signing key that follows from it. Neither leaves this device.

/** @import { Bytes } from "./bytes.js" */

import { taggedHash, utf8 } from "./bytes.js";
import { _, WordedError } from "./language/phrases.js";
import { signerFrom } from "./signatures.js";

const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CHARACTERS = 20;
// x^5 + x^2 + 1
const FIELD = 0b100101;

/**
 * @typedef {object} Credential
 * @property {Bytes} seed It votes as the code does, in this election or meeting.
 * @property {Bytes} publicKey
 * @property {(digest: Bytes) => Promise<Bytes>} sign
 * @property {Bytes} linkDigest Tells the code again, and matches nothing in the record.
 */

export class MistypedError extends WordedError {}

/** @param {string} typed @param {Bytes} fingerprint @returns {Promise<Credential>} */
export async function credentialFor(typed, fingerprint) {
  return credentialFrom(await taggedHash("credential", fingerprint, utf8(readCode(typed))));
}

/** @param {Bytes} seed @returns {Promise<Credential>} */
export async function credentialFrom(seed) {
  return { seed, ...(await signerFrom(seed)), linkDigest: await taggedHash("used link", seed) };
}

/** @param {string} typed */
function readCode(typed) {
  const code = typed
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/[IL]/g, "1")
    .replaceAll("O", "0");
  if (code.length !== CHARACTERS) {
    throw new MistypedError(
      _("A code has %(needed)s letters and digits, and this has %(typed)s.", {
        needed: CHARACTERS,
        typed: code.length,
      }),
    );
  }
  const values = Array.from(code, (character) => ALPHABET.indexOf(character));
  const remainder = values.reduce((sum, value) => (sum << 1) ^ (sum & 16 ? FIELD : 0) ^ value, 0);
  if (values.includes(-1) || remainder !== 0) {
    throw new MistypedError(_("The code has a typing mistake. Compare it with your letter."));
  }
  return code;
}
