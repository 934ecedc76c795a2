// The proof that the voter knows the ballot's nonces. roll/nonce_proof.py explains and checks it.

/** @import { Bytes } from "./bytes.js" */
/** @import { EncryptedBallot, Suite } from "./suites/suite.js" */

import { concat, fromNumber, randomScalar, SCALAR_BYTES, taggedHash, toNumber } from "./bytes.js";

const WEIGHT_BYTES = 16;

/** @param {Bytes} digest */
const short = (digest) => toNumber(digest.slice(0, WEIGHT_BYTES));

/** @param {Suite} suite @param {EncryptedBallot["selections"]} selections @param {Bytes} binding */
export async function proveNonces(suite, selections, binding) {
  const seed = await taggedHash("pads", concat(selections.map(({ pad }) => pad)));
  let secret = 0n;
  for (const [index, { nonce }] of selections.entries()) {
    secret = (secret + short(await taggedHash("pad weight", seed, index)) * nonce) % suite.order;
  }
  const blind = randomScalar(suite.order);
  const [folded, commitment] = [suite.generatorPower(secret), suite.generatorPower(blind)];
  const challenge = short(await taggedHash("nonce proof", binding, folded, commitment));
  const response = (blind + challenge * secret) % suite.order;
  return concat([fromNumber(challenge, SCALAR_BYTES), fromNumber(response, SCALAR_BYTES)]);
}
