// Encrypts one contest with its proofs, as the JSON of electionguard 1.4.0.

/** @import { Contest, Selection } from "../suite.js" */
/** @import { FixedBase } from "./powers.js" */

import { G, P, Q } from "./constants.js";
import {
  contestHash,
  descriptionHash,
  hash,
  hex,
  noncesFor,
  selectionHash,
  sequence,
} from "./hashing.js";

/** @typedef {[pad: bigint, data: bigint]} Ciphertext */
/** @typedef {{generator: FixedBase, key: FixedBase, extendedHash: bigint}} Keys */

/** @param {Keys} keys @param {bigint} nonce @returns {Ciphertext} */
export const encryptZero = (keys, nonce) => [keys.generator.power(nonce), keys.key.power(nonce)];

/** @param {Ciphertext} ciphertext @param {bigint} factor @returns {Ciphertext} */
export const times = ([pad, data], factor) => [pad, (data * factor) % P];

/**
 * @param {Keys} keys
 * @param {Contest} contest
 * @param {Set<string>} marks
 * @param {bigint} ballotNonce
 * @param {() => void} advance Called after each selection.
 */
export async function encryptContest(keys, contest, marks, ballotNonce, advance) {
  const votes = [
    ...contest.selections.map(({ id }) => marks.has(id)),
    ...contest.placeholders.map((_, index) => index < contest.limit - marks.size),
  ];
  const nonces = await noncesFor(contest, ballotNonce);
  const selections = [];
  for (const [index, selection] of [...contest.selections, ...contest.placeholders].entries()) {
    const isPlaceholder = index >= contest.selections.length;
    selections.push(
      await encryptSelection(keys, selection, isPlaceholder, votes[index], nonces.own),
    );
    advance();
  }
  /** @type {Ciphertext} */
  const total = [
    selections.reduce((product, { ciphertext }) => (product * ciphertext[0]) % P, 1n),
    selections.reduce((product, { ciphertext }) => (product * ciphertext[1]) % P, 1n),
  ];
  const totalNonce = selections.reduce((sum, { nonce }) => sum + nonce, 0n);
  const ownHash = await contestHash(
    contest,
    selections.map((selection) => selection.hash),
  );
  const json = {
    ...descriptionJson(contest),
    ballot_selections: selections.map((selection) => selection.json),
    ciphertext_accumulation: pairJson(total),
    crypto_hash: hex(ownHash),
    nonce: null,
    proof: await proveLimit(keys, contest.limit, total, totalNonce, nonces.proofSeed),
    // No proof covers it, so the record leaves out a remote ballot's.
    extended_data: null,
  };
  return { json, hash: ownHash, real: selections.slice(0, contest.selections.length) };
}

/**
 * @param {Keys} keys
 * @param {number} limit
 * @param {Ciphertext} total
 * @param {bigint} totalNonce
 * @param {bigint} proofSeed
 */
async function proveLimit(keys, limit, total, totalNonce, proofSeed) {
  const [blind] = await sequence(proofSeed, "constant-chaum-pedersen-proof", 1);
  const commitments = encryptZero(keys, blind);
  const challenge = await hash(keys.extendedHash, ...total, ...commitments);
  return {
    ...pairJson(commitments),
    challenge: hex(challenge),
    response: hex((blind + challenge * totalNonce) % Q),
    constant: limit,
    usage: "Prove value within selection's limit",
  };
}

/**
 * Knowing the nonce, the false branch too needs no power of the ciphertext.
 * @param {Keys} keys
 * @param {Selection} selection
 * @param {boolean} isPlaceholder
 * @param {boolean} vote
 * @param {bigint} contestNonce
 */
async function encryptSelection(keys, selection, isPlaceholder, vote, contestNonce) {
  const { own: nonce, proofSeed } = await noncesFor(selection, contestNonce);
  const [offset, falseBlind, trueBlind] = await sequence(
    proofSeed,
    "disjoint-chaum-pedersen-proof",
    3,
  );
  const ciphertext = times(encryptZero(keys, nonce), vote ? G : 1n);
  const feigned = {
    commitments: times(encryptZero(keys, falseBlind), keys.generator.power(offset)),
    challenge: vote ? (Q - offset) % Q : offset,
    blind: falseBlind,
  };
  const proven = { commitments: encryptZero(keys, trueBlind), challenge: 0n, blind: trueBlind };
  const [zero, one] = vote ? [feigned, proven] : [proven, feigned];
  const challenge = await hash(
    keys.extendedHash,
    ...ciphertext,
    ...zero.commitments,
    ...one.commitments,
  );
  proven.challenge = (challenge + Q - feigned.challenge) % Q;

  const ownHash = await selectionHash(selection, ciphertext);
  const json = {
    ...descriptionJson(selection),
    ciphertext: pairJson(ciphertext),
    crypto_hash: hex(ownHash),
    is_placeholder_selection: isPlaceholder,
    nonce: null,
    proof: {
      ...pairJson(zero.commitments, "proof_zero_"),
      ...pairJson(one.commitments, "proof_one_"),
      proof_zero_challenge: hex(zero.challenge),
      proof_one_challenge: hex(one.challenge),
      challenge: hex(challenge),
      proof_zero_response: hex((zero.blind + zero.challenge * nonce) % Q),
      proof_one_response: hex((one.blind + one.challenge * nonce) % Q),
      usage: "Prove selection's value (0 or 1)",
    },
  };
  return { json, hash: ownHash, ciphertext, nonce };
}

/** @param {Selection} description */
const descriptionJson = (description) => ({
  object_id: description.id,
  sequence_order: description.sequence_order,
  description_hash: hex(descriptionHash(description)),
});

/** @param {Ciphertext} pair */
const pairJson = ([pad, data], prefix = "") => ({
  [`${prefix}pad`]: hex(pad),
  [`${prefix}data`]: hex(data),
});
