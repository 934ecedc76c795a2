// ElectionGuard 1.x ballots. Given one nonce, they are the very ballots that the tallier makes.

/** @import { Bytes } from "../bytes.js" */
/** @import { Ciphertext, Keys } from "./standard/contest.js" */
/** @import * as Seam from "./suite.js" */

import { fromNumber, SCALAR_BYTES, toNumber, utf8 } from "../bytes.js";
import { _, WordedError } from "../language/phrases.js";
import { ELEMENT_BYTES, G, P, Q } from "./standard/constants.js";
import { encryptContest, encryptZero, times } from "./standard/contest.js";
import { contestHash, hash, hex, noncesFor, selectionHash } from "./standard/hashing.js";
import { FixedBase } from "./standard/powers.js";

/**
 * As much of a ballot's JSON as opening it reads.
 * @typedef {{object_id: string, ciphertext: {pad: string, data: string}}} StoredSelection
 * @typedef {{object_id: string, ballot_selections: StoredSelection[]}} StoredContest
 * @typedef {{object_id: string, code_seed: string, timestamp: number, contests: StoredContest[]}} Stored
 */

const POWERS_FOR_EACH_SELECTION = 4;

/** @type {Seam.SuiteMaker} */
export const suiteFor = (context) => new StandardSuite(context);

/** @implements {Seam.Suite} */
class StandardSuite {
  order = Q;
  #context;
  #manifestHash;
  /** @type {Keys | undefined} */
  #tables;

  /** @param {Seam.Context} context */
  constructor(context) {
    this.#context = context;
    this.#manifestHash = toNumber(context.manifestHash);
  }

  /** @param {bigint} exponent */
  generatorPower(exponent) {
    return fromNumber(this.#keys(0).generator.power(exponent), ELEMENT_BYTES);
  }

  /** @param {Bytes} element */
  powersOf(element) {
    const base = toNumber(element);
    const isInRange = element.length === ELEMENT_BYTES && base > 1n && base < P;
    const powers = new FixedBase(base % P, 0);
    if (!isInRange || powers.power(Q) !== 1n) throw new Error("that is no element of the group");
    return (/** @type {bigint} */ exponent) => fromNumber(powers.power(exponent), ELEMENT_BYTES);
  }

  /** @param {Seam.PlainBallot} plain @param {Seam.Progress} progress */
  async encrypt({ id, style, marks, nonce, codeSeed, timestamp }, progress) {
    const { keys, advance } = this.#begin(style, progress);
    const root = await hash(this.#manifestHash, id, nonce);
    const contests = [];
    for (const contest of style.contests) {
      const marked = marks.get(contest.id) ?? new Set();
      contests.push(await encryptContest(keys, contest, marked, root, advance));
    }
    const ownHash = await hash(id, this.#manifestHash, ...contests.map((contest) => contest.hash));
    const code = await hash(toNumber(codeSeed), timestamp, ownHash);
    const json = {
      object_id: id,
      style_id: style.id,
      manifest_hash: hex(this.#manifestHash),
      code_seed: hex(toNumber(codeSeed)),
      contests: contests.map((contest) => contest.json),
      code: hex(code),
      timestamp,
      crypto_hash: hex(ownHash),
      nonce: null,
    };
    const selections = contests.flatMap(({ json, real }) =>
      real.map(({ ciphertext, nonce }) => ({
        contest: json.object_id,
        pad: fromNumber(ciphertext[0], ELEMENT_BYTES),
        nonce,
      })),
    );
    return { data: utf8(JSON.stringify(json)), code: fromNumber(code, SCALAR_BYTES), selections };
  }

  /**
   * @param {Bytes} data
   * @param {Seam.Style} style
   * @param {bigint} nonce
   * @param {Seam.Progress} progress
   */
  async open(data, style, nonce, progress) {
    /** @type {Stored} */
    const ballot = JSON.parse(new TextDecoder().decode(data));
    const { keys, advance } = this.#begin(style, progress);
    const root = await hash(this.#manifestHash, ballot.object_id, nonce);
    /** @type {Seam.Marks} */
    const marks = new Map();
    const hashes = [];
    for (const contest of style.contests) {
      const stored = entryFor(contest, ballot.contests).ballot_selections;
      const opened = await openContest(keys, contest, stored, root, advance);
      marks.set(contest.id, opened.marks);
      hashes.push(opened.hash);
    }
    const ownHash = await hash(ballot.object_id, this.#manifestHash, ...hashes);
    const code = await hash(BigInt(`0x${ballot.code_seed}`), ballot.timestamp, ownHash);
    return { code: fromNumber(code, SCALAR_BYTES), marks };
  }

  /** @param {Seam.Style} style @param {Seam.Progress} progress */
  #begin(style, progress) {
    const total = style.contests.reduce((sum, c) => sum + c.selections.length + c.limit, 0);
    let done = 0;
    return { keys: this.#keys(total), advance: () => progress(++done, total) };
  }

  /** The first ballot's length settles how large the tables are. @param {number} selections */
  #keys(selections) {
    const uses = POWERS_FOR_EACH_SELECTION * selections;
    this.#tables ??= {
      generator: new FixedBase(G, uses),
      key: new FixedBase(toNumber(this.#context.jointKey), uses),
      extendedHash: toNumber(this.#context.extendedHash),
    };
    return this.#tables;
  }
}

/**
 * @param {Keys} keys
 * @param {Seam.Contest} contest
 * @param {StoredSelection[]} stored
 * @param {bigint} ballotNonce
 * @param {() => void} advance
 */
async function openContest(keys, contest, stored, ballotNonce, advance) {
  const contestNonce = (await noncesFor(contest, ballotNonce)).own;
  /** @type {Set<string>} */
  const marks = new Set();
  const hashes = [];
  for (const selection of [...contest.selections, ...contest.placeholders]) {
    const { pad, data } = entryFor(selection, stored).ciphertext;
    /** @type {Ciphertext} */
    const ciphertext = [BigInt(`0x${pad}`), BigInt(`0x${data}`)];
    const zero = encryptZero(keys, (await noncesFor(selection, contestNonce)).own);
    const isMarked = ciphertext[1] === times(zero, G)[1];
    if (zero[0] === 1n || ciphertext[0] !== zero[0] || !(isMarked || ciphertext[1] === zero[1])) {
      throw new WordedError(_("the link does not open the stored ballot"));
    }
    if (isMarked && contest.selections.includes(selection)) marks.add(selection.id);
    hashes.push(await selectionHash(selection, ciphertext));
    advance();
  }
  return { marks, hash: await contestHash(contest, hashes) };
}

/** @template {{object_id: string}} Entry @param {Seam.Selection} description @param {Entry[]} entries */
function entryFor(description, entries) {
  const entry = entries.find(({ object_id }) => object_id === description.id);
  if (!entry) throw new WordedError(_("the stored ballot is not of this election"));
  return entry;
}
