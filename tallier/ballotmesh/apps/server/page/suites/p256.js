// The compact ballots of docs/p256.md. Given one nonce, they are the very bytes that the tallier
// makes.

/** @import { Bytes } from "../bytes.js" */
/** @import * as Seam from "./suite.js" */

import { answerSize, isMixed, packAnswer, unpackAnswer } from "../answers.js";
import {
  concat,
  equal,
  fromNumber,
  reader,
  SCALAR_BYTES,
  taggedHash,
  toNumber,
  utf8,
} from "../bytes.js";
import { _, WordedError } from "../language/phrases.js";
import { Point } from "../libraries/p256.js";
import { embed, extract, pointsFor } from "./p256-points.js";

/** @typedef {{vote: number, nonce: bigint, ciphertext: Bytes}} Unproven An answer's points have no vote. */

const ORDER = Point.Fn.ORDER;
const MINUS_GENERATOR = Point.BASE.negate();
const POINT_BYTES = 33;
const SELECTION_BYTES = 2 * POINT_BYTES + 4 * SCALAR_BYTES;
const NUMBER_BYTES = 4;
const ELECTION_BYTES = 8;
const TIMESTAMP_BYTES = 8;
const KEY_WINDOW_BITS = 6;
// Its kind, its version, and no state.
const HEADER = utf8("BMb\x01\x00");

/** @type {Seam.SuiteMaker} */
export const suiteFor = (context) => new P256Suite(context);

/** @implements {Seam.Suite} */
class P256Suite {
  order = ORDER;
  #context;
  #key;

  /** @param {Seam.Context} context */
  constructor(context) {
    this.#context = context;
    this.#key = Point.fromBytes(context.jointKey).precompute(KEY_WINDOW_BITS);
  }

  /** @param {bigint} exponent */
  generatorPower(exponent) {
    return Point.BASE.multiply(exponent).toBytes(true);
  }

  /** @param {Bytes} element */
  powersOf(element) {
    const point = Point.fromBytes(element);
    return (/** @type {bigint} */ exponent) => point.multiply(exponent).toBytes(true);
  }

  /** @param {Seam.PlainBallot} plain @param {Seam.Progress} progress */
  async encrypt({ id, style, marks, answers, nonce, codeSeed, timestamp }, progress) {
    const advance = counter(2 * selectionsOn(style), progress);
    const seed = await this.#seed(sized(id), nonce);
    /** @type {Unproven[][]} */
    const contests = [];
    for (const [at, contest] of style.contests.entries()) {
      const unproven = [];
      const plain = isMixed(contest)
        ? embed(packAnswer(contest, answers?.get(contest.id) ?? []))
        : votesIn(contest, marks.get(contest.id));
      for (const [number, one] of plain.entries()) {
        const own = await secret("p256 nonce", seed, at, number);
        const [vote, point] = typeof one === "number" ? [one, multipleOf(BigInt(one))] : [0, one];
        unproven.push({ vote, nonce: own, ciphertext: this.#encrypt(point, own) });
        advance();
      }
      contests.push(unproven);
    }
    const ids = concat([sized(id), sized(style.id)]);
    const ciphertexts = contests.flat().map(({ ciphertext }) => ciphertext);
    const ownHash = await this.#ballotHash(ids, ciphertexts);
    const link = concat([codeSeed, fromNumber(BigInt(timestamp), TIMESTAMP_BYTES)]);

    const parts = [HEADER, this.#context.extendedHash.slice(0, ELECTION_BYTES), ids, link];
    for (const [at, unproven] of contests.entries()) {
      if (isMixed(style.contests[at])) {
        parts.push(...unproven.map(({ ciphertext }) => ciphertext));
        parts.push(await this.#proveAnswer(unproven, seed, [ownHash, at], advance));
        continue;
      }
      for (const [number, selection] of unproven.entries()) {
        parts.push(selection.ciphertext, await this.#prove(selection, seed, [ownHash, at, number]));
        advance();
      }
      parts.push(scalarBytes(unproven.reduce((sum, selection) => sum + selection.nonce, 0n)));
    }
    const selections = style.contests.flatMap((contest, at) =>
      (isMixed(contest) ? contests[at] : contests[at].slice(0, contest.selections.length)).map(
        ({ ciphertext, nonce }) => ({
          contest: contest.id,
          pad: ciphertext.slice(0, POINT_BYTES),
          nonce,
        }),
      ),
    );
    return { data: concat(parts), code: await taggedHash("p256 code", link, ownHash), selections };
  }

  /**
   * @param {Bytes} data
   * @param {Seam.Style} style
   * @param {bigint} nonce
   * @param {Seam.Progress} progress
   */
  async open(data, style, nonce, progress) {
    const advance = counter(selectionsOn(style), progress);
    const take = reader(data, _("the stored ballot is cut short"));
    const takeSized = () => {
      const size = take(NUMBER_BYTES);
      return concat([size, take(Number(toNumber(size)))]);
    };
    take(HEADER.length + ELECTION_BYTES);
    const id = takeSized();
    if (!equal(takeSized(), sized(style.id)))
      throw new WordedError(_("the ballot is of another style"));
    const link = take(SCALAR_BYTES + TIMESTAMP_BYTES);
    const seed = await this.#seed(id, nonce);

    /** @type {Seam.Marks} */
    const marks = new Map();
    const answers = new Map();
    const ciphertexts = [];
    for (const [at, contest] of style.contests.entries()) {
      if (isMixed(contest)) {
        const points = [];
        for (let number = 0; number < ciphertextsIn(contest); number++) {
          const ciphertext = take(2 * POINT_BYTES);
          points.push(this.#pointIn(ciphertext, await secret("p256 nonce", seed, at, number)));
          ciphertexts.push(ciphertext);
          advance();
        }
        take((1 + points.length) * SCALAR_BYTES);
        const packed = extract(points, answerSize(contest));
        answers.set(contest.id, packed && unpackAnswer(contest, packed));
        continue;
      }
      const marked = new Set();
      for (let number = 0; number < ciphertextsIn(contest); number++) {
        const ciphertext = take(SELECTION_BYTES).slice(0, 2 * POINT_BYTES);
        const vote = this.#voteIn(ciphertext, await secret("p256 nonce", seed, at, number));
        if (vote && number < contest.selections.length) marked.add(contest.selections[number].id);
        ciphertexts.push(ciphertext);
        advance();
      }
      take(SCALAR_BYTES);
      marks.set(contest.id, marked);
    }
    const ownHash = await this.#ballotHash(concat([id, sized(style.id)]), ciphertexts);
    return { code: await taggedHash("p256 code", link, ownHash), marks, answers };
  }

  /** @param {Bytes} sizedId @param {bigint} nonce */
  #seed(sizedId, nonce) {
    return taggedHash("p256 seed", this.#context.extendedHash, sizedId, scalarBytes(nonce));
  }

  /** @param {Bytes} ids @param {Bytes[]} ciphertexts */
  #ballotHash(ids, ciphertexts) {
    const { extendedHash, jointKey } = this.#context;
    return taggedHash("p256 ballot", extendedHash, jointKey, ids, concat(ciphertexts));
  }

  /** @param {Point} point @param {bigint} nonce */
  #encrypt(point, nonce) {
    const data = this.#key.multiply(nonce).add(point);
    return concat([this.generatorPower(nonce), data.toBytes(true)]);
  }

  /** @param {Bytes} ciphertext @param {bigint} nonce */
  #pointIn(ciphertext, nonce) {
    if (!equal(ciphertext.slice(0, POINT_BYTES), this.generatorPower(nonce))) {
      throw new WordedError(_("the link does not open the stored ballot"));
    }
    return Point.fromBytes(ciphertext.slice(POINT_BYTES)).add(this.#key.multiply(nonce).negate());
  }

  /**
   * That the voter knows every point's nonce, so that nobody else can cast a copy.
   * @param {Unproven[]} points
   * @param {Bytes} seed
   * @param {[ballotHash: Bytes, contest: number]} place
   * @param {() => void} advance
   */
  async #proveAnswer(points, seed, place, advance) {
    const blinds = await Promise.all(
      points.map((_, number) => secret("p256 answer nonce", seed, ...place, number)),
    );
    const commitments = blinds.map((blind) => {
      advance();
      return this.generatorPower(blind);
    });
    const challenge = toNumber(await taggedHash("p256 answer", ...place, ...commitments));
    const responses = points.map(({ nonce }, number) => blinds[number] + challenge * nonce);
    return concat([challenge, ...responses].map(scalarBytes));
  }

  /** @param {Bytes} ciphertext @param {bigint} nonce */
  #voteIn(ciphertext, nonce) {
    const blinding = this.#key.multiply(nonce);
    const pad = this.generatorPower(nonce);
    const vote = [blinding, blinding.add(Point.BASE)]
      .map((data) => equal(concat([pad, data.toBytes(true)]), ciphertext))
      .indexOf(true);
    if (vote < 0) throw new WordedError(_("the link does not open the stored ballot"));
    return vote;
  }

  /**
   * The commitments of the branch "it is j" are an encryption of (j - vote) * its challenge.
   * @param {Unproven} selection
   * @param {Bytes} seed
   * @param {[ballotHash: Bytes, contest: number, selection: number]} place
   */
  async #prove({ vote, nonce }, seed, place) {
    const [falseChallenge, ...branchNonces] = await Promise.all(
      [0, 1, 2].map((use) => secret("p256 proof", seed, ...place, use)),
    );
    const commitments = branchNonces.map((own, branch) =>
      this.#encrypt(multipleOf(BigInt(branch - vote) * falseChallenge), own),
    );
    const challenge = toNumber(await taggedHash("p256 selection", ...place, ...commitments));
    const challenges = [challenge - falseChallenge, falseChallenge];
    const proof = branchNonces.flatMap((own, branch) => {
      const part = challenges[branch ^ vote];
      return [part, own + part * nonce];
    });
    return concat(proof.map(scalarBytes));
  }
}

/** @param {bigint} number */
const reduce = (number) => ((number % ORDER) + ORDER) % ORDER;

/**
 * The library multiplies by no zero, and a branch around it would time the vote.
 * @param {bigint} count
 */
const multipleOf = (count) => Point.BASE.multiply(reduce(count + 1n)).add(MINUS_GENERATOR);

/** @param {bigint} number */
const scalarBytes = (number) => fromNumber(reduce(number), SCALAR_BYTES);

/** @param {string} text */
const sized = (text) => concat([fromNumber(BigInt(utf8(text).length), NUMBER_BYTES), utf8(text)]);

/** @param {string} tag @param {(Bytes | number)[]} parts */
async function secret(tag, ...parts) {
  const halves = await Promise.all([0, 1].map((half) => taggedHash(tag, ...parts, half)));
  return toNumber(concat(halves)) % ORDER;
}

/** The placeholders take up the unused votes. @param {Seam.Contest} contest */
function votesIn(contest, marked = new Set()) {
  const unused = contest.limit - marked.size;
  return [
    ...contest.selections.map(({ id }) => Number(marked.has(id))),
    ...contest.placeholders.map((_, index) => Number(index < unused)),
  ];
}

/** @param {Seam.Contest} contest */
const ciphertextsIn = (contest) =>
  isMixed(contest) ? pointsFor(answerSize(contest)) : contest.selections.length + contest.limit;

/** @param {Seam.Style} style */
const selectionsOn = (style) =>
  style.contests.reduce((sum, contest) => sum + ciphertextsIn(contest), 0);

/** @param {number} total @param {Seam.Progress} progress */
function counter(total, progress) {
  let done = 0;
  return () => progress(++done, total);
}
