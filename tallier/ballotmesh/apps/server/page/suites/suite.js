// The page's half of the group seam. A suite is the module `suites/NAME.js`, which exports a
// `SuiteMaker` as `suiteFor`. It runs in the worker, and nothing else here knows its mathematics.

/** @import { Bytes } from "../bytes.js" */

/**
 * @typedef {object} Selection
 * @property {string} id
 * @property {string} name
 * @property {number} sequence_order
 * @property {string} description_hash In hexadecimal.
 *
 * @typedef {Selection & {label: string, statement?: string}} Choice Its label tells it from a
 *   namesake.
 *
 * @typedef {Selection & {title: string, subtitle?: string, text?: string, rules?: string[],
 *   limit: number, selections: Choice[], placeholders: Choice[]}} Contest Its text is its subtitle
 *   with the line ends kept.
 *
 * @typedef {{id: string, contests: Contest[]}} Style
 *
 * @typedef {Map<string, Set<string>>} Marks The ids that are marked, for each contest's id.
 */

/**
 * Elements are the bytes that they are on the wire.
 * @typedef {object} Context
 * @property {Bytes} jointKey
 * @property {Bytes} extendedHash
 * @property {Bytes} manifestHash
 */

/**
 * @typedef {object} PlainBallot
 * @property {string} id
 * @property {Style} style
 * @property {Marks} marks Never more than a contest's limit.
 * @property {bigint} nonce The master nonce, from 1 to order - 1.
 * @property {Bytes} codeSeed
 * @property {number} timestamp In Unix seconds.
 */

/**
 * @typedef {object} EncryptedBallot
 * @property {Bytes} data What `BallotScheme.check` takes.
 * @property {Bytes} code
 * @property {{pad: Bytes, nonce: bigint}[]} selections The real ones, in the manifest's order.
 */

/** @typedef {(done: number, total: number) => void} Progress */

/**
 * `open` works out the code from the ciphertexts that it opens. It throws unless the nonce opens
 * every one of them.
 * @typedef {object} Suite
 * @property {bigint} order
 * @property {(exponent: bigint) => Bytes} generatorPower
 * @property {(plain: PlainBallot, progress: Progress) => Promise<EncryptedBallot>} encrypt
 * @property {(data: Bytes, style: Style, nonce: bigint, progress: Progress) =>
 *   Promise<{code: Bytes, marks: Marks}>} open
 */

/** @typedef {(context: Context) => Suite} SuiteMaker */

/** @param {string} name @returns {Promise<SuiteMaker>} */
export async function importSuite(name) {
  if (!/^[a-z0-9]+$/.test(name)) throw new Error("no suite has such a name");
  return (await import(`./${name}.js`)).suiteFor;
}
