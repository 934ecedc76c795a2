// The sealed note that electionguard 1.4.0 puts on every contest. Nobody ever opens it.

/** @import { Bytes } from "../../bytes.js" */

import { concat, fromHex, fromNumber, toNumber, utf8 } from "../../bytes.js";
import { hash, hex } from "./hashing.js";

const DATA_BYTES = 512;
const BLOCK_BYTES = 32;

/**
 * @param {number} marks
 * @param {number} limit
 * @param {[bigint, bigint]} blinding An encryption of zero that serves nothing else.
 * @param {bigint} extendedHash
 */
export async function sealContestData(marks, limit, blinding, extendedHash) {
  const error = marks === 0 ? '"nullvote"' : marks < limit ? '"undervote"' : "null";
  const text = utf8(`{"error": ${error}, "error_data": null, "write_ins": null}`);
  const padding = DATA_BYTES - 2 - text.length;
  const block = concat([fromNumber(BigInt(padding), 2), text, new Uint8Array(padding)]);

  const sessionKey = shortest(await hash(...blinding));
  const suffix = concat([shortest(extendedHash), littleEndian(8 * DATA_BYTES)]);
  const [macKey, ...stream] = await Promise.all(
    Array.from({ length: 1 + DATA_BYTES / BLOCK_BYTES }, (_, index) =>
      hmac(sessionKey, concat([littleEndian(index), suffix])),
    ),
  );
  const data = toNumber(block) ^ toNumber(concat(stream));
  const mac = await hmac(macKey, concat([shortest(blinding[0]), fromNumber(data, DATA_BYTES)]));
  return { pad: hex(blinding[0]), data: hex(data), mac: hex(toNumber(mac)) };
}

/** @param {bigint} number */
const shortest = (number) => fromHex(hex(number));

/** @param {number} number */
const littleEndian = (number) => fromNumber(BigInt(number), 4).reverse();

/** @param {Bytes} secret @param {Bytes} message */
async function hmac(secret, message) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", secret, algorithm, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, message));
}
