// The page's half of the group seam. A suite is the module `suites/NAME.js`, which exports a
// `SuiteMaker` as `suiteFor`. It runs in the worker, and nothing else here knows its mathematics.

/** @import { Versions } from "../ballot-texts.js" */
/** @import { Bytes } from "../bytes.js" */

import { _, WordedError } from "../language/phrases.js";

/**
 * @typedef {object} Selection
 * @property {string} id
 * @property {string} name
 * @property {number} sequence_order
 * @property {string} description_hash In hexadecimal.
 *
 * @typedef {Selection & {label: string, statement?: string,
 *   translations?: Record<string, Versions>}} Choice Its label tells it from a namesake.
 *
 * @typedef {object} Decision
 * @property {string} method
 * @property {string} [threshold]
 * @property {string[]} [sides] The ids of a motion's For and Against.
 * @property {number | string} [turnout] The least: a number of ballots, or a share.
 *
 * @typedef {Selection & {title: string, subtitle?: string, text?: string, decision?: Decision,
 *   limit: number, selections: Choice[], placeholders: Choice[], ranked_by?: string,
 *   written_names?: number, languages?: string[],
 *   translations?: Record<string, Versions>}} Contest
 *   Its text is its subtitle with the line ends kept. Its texts are in its first language, and
 *   `translations` has those that differ in another.
 *
 * @typedef {{id: string, contests: Contest[]}} Style
 *
 * @typedef {Map<string, Set<string>>} Marks The ids that are marked, for each contest's id.
 *
 * @typedef {{id?: string, name?: string, isLevel: boolean}} Entry A selection's id, or a written
 *   name. It may be level with the entry before it.
 *
 * @typedef {Entry[]} Answer To a mixed contest, with the most preferred first.
 *
 * @typedef {{marks: Marks, answers?: Map<string, Answer | null>}} Votes Null is a spoiled vote.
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
 * @property {Votes["answers"]} [answers] Each is one that its contest allows.
 * @property {bigint} nonce The master nonce, from 1 to order - 1.
 * @property {Bytes} codeSeed
 * @property {number} timestamp In Unix seconds.
 */

/**
 * @typedef {object} EncryptedBallot
 * @property {Bytes} data What `BallotScheme.check` takes.
 * @property {Bytes} code
 * @property {{contest: string, pad: Bytes, nonce: bigint}[]} selections The real ones and the
 *   answers' points, in the manifest's order, each with its contest's id.
 */

/** @typedef {(done: number, total: number) => void} Progress */

/**
 * `open` works out the code from the ciphertexts that it opens. It throws unless the nonce opens
 * every one of them. `powersOf` throws unless it is given an element of the group other than 1.
 * @typedef {object} Suite
 * @property {bigint} order
 * @property {(exponent: bigint) => Bytes} generatorPower
 * @property {(element: Bytes) => (exponent: bigint) => Bytes} powersOf
 * @property {(plain: PlainBallot, progress: Progress) => Promise<EncryptedBallot>} encrypt
 * @property {(data: Bytes, style: Style, nonce: bigint, progress: Progress) =>
 *   Promise<Votes & {code: Bytes}>} open
 */

/** @typedef {(context: Context) => Suite} SuiteMaker */

/** @param {string} name @returns {Promise<SuiteMaker>} */
export async function importSuite(name) {
  if (!/^[a-z0-9]+$/.test(name)) throw new WordedError(_("no suite has such a name"));
  return (await import(`./${name}.js`)).suiteFor;
}
