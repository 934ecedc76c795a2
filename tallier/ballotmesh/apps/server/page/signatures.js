// Ed25519, which many phones' WebCrypto lacks. So every browser uses the library, and WebCrypto
// serves only an installation that was built without npm.

/** @import { Bytes } from "./bytes.js" */
/** @typedef {{publicKey: Bytes, sign: (digest: Bytes) => Promise<Bytes>}} Signer */

import { concat, equal, fromBase64, fromHex, toNumber } from "./bytes.js";

const POINT_BYTES = 32;
// WebCrypto takes a seed only inside PKCS #8 (RFC 8410).
const SEED_PREFIX = fromHex("302e020100300506032b657004220420");

// Not awaited here: Safari mishandles such a module when several others import it.
const loading = import("./libraries/ed25519.js").catch(() => null);

export async function canSign() {
  try {
    return Boolean(
      (await loading) ?? (await crypto.subtle.generateKey("Ed25519", false, ["sign"])),
    );
  } catch {
    return false;
  }
}

/** @param {Bytes} seed @returns {Promise<Signer>} */
export async function signerFrom(seed) {
  const library = await loading;
  if (library) {
    const sign = async (/** @type {Bytes} */ digest) => library.sign(digest, seed);
    return { publicKey: library.getPublicKey(seed), sign };
  }
  const { subtle } = crypto;
  const wrapped = concat([SEED_PREFIX, seed]);
  const key = await subtle.importKey("pkcs8", wrapped, "Ed25519", true, ["sign"]);
  return {
    publicKey: fromBase64((await subtle.exportKey("jwk", key)).x ?? ""),
    sign: async (digest) => new Uint8Array(await subtle.sign("Ed25519", key, digest)),
  };
}

/**
 * By OpenSSL's equation, R = sB - kA, which an audit will use. The library's own `verify` clears
 * the cofactor, so a ballot box could give a receipt that passed here and proved nothing later.
 * @param {Bytes} signature @param {Bytes} publicKey @param {Bytes} digest
 */
export async function signatureHolds(signature, publicKey, digest) {
  if (signature.length !== 2 * POINT_BYTES) return false;
  const [library, { subtle }] = [await loading, crypto];
  try {
    if (!library) {
      const key = await subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
      return await subtle.verify("Ed25519", key, signature, digest);
    }
    const { Point } = library;
    const commitment = signature.slice(0, POINT_BYTES);
    const hash = await subtle.digest("SHA-512", concat([commitment, publicKey, digest]));
    const challenge = littleEndian(new Uint8Array(hash)) % Point.Fn.ORDER;
    const response = Point.BASE.multiplyUnsafe(littleEndian(signature.slice(POINT_BYTES)));
    const expected = response.subtract(Point.fromBytes(publicKey, true).multiplyUnsafe(challenge));
    return equal(expected.toBytes(), commitment);
  } catch {
    // The key is no point, or the response is out of range.
    return false;
  }
}

/** @param {Bytes} bytes */
const littleEndian = (bytes) => toNumber(bytes.slice().reverse());
