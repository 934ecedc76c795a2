// A member who is signed in for the whole meeting, and what the ballot box says of them.

/** @import { Refusal } from "../api.js" */
/** @import { Credential } from "../credential.js" */
/** @import { Receipt } from "../election.js" */
/** @import { Voter } from "../signing-in.js" */
/** @import { Panel, Poll } from "./panel.js" */

import { ask, RefusalError } from "../api.js";
import { fromHex, taggedHash, toBase64, toHex } from "../bytes.js";
import { credentialFrom } from "../credential.js";
import { _ } from "../language/phrases.js";
import { isCurrent, keepSignIn, keptSignIn, letLinkLapse, timesForgotten } from "../memory.js";
import { clockOf } from "../signing-in.js";

// Since signing in or last casting. It outlasts any meeting, and not the night.
const SIGN_IN_MS = 12 * 60 * 60 * 1000;

/**
 * @typedef {{group: string, weight: string, is_given: boolean, proxies: number[]}} Standing
 *
 * @typedef {object} Entitlement
 * @property {number} proxy As on the registrar's slip. The member's own vote is 0.
 * @property {number} grant
 * @property {string | null} style
 * @property {string} weight
 * @property {number} cast
 * @property {Receipt | null} standing
 * @property {boolean} replaces
 * @property {Refusal | null} refusal
 *
 * @typedef {{name: string, language: string, decision: string[],
 *   totals: [label: string, figure: string, language: string][]}} Result
 * @typedef {{language: string, contests: Result[], notes: string[]}} Results
 *
 * @typedef {object} Place The member's place in one poll.
 * @property {Entitlement[]} ballots
 * @property {Refusal | null} shut
 * @property {number | null} closes_at
 * @property {{translations: Record<string, Results>} | null} results
 * @property {() => number} now
 */

export class Member {
  #panel;
  #signIn;
  /** @type {{roll: string, standing: Standing} | undefined} */
  #known;

  /** @param {Panel} panel @param {Credential} credential */
  constructor(panel, credential) {
    this.#panel = panel;
    this.credential = credential;
    this.#signIn = {
      fingerprint: toHex(panel.fingerprint),
      seed: toHex(credential.seed),
      linkDigest: toHex(credential.linkDigest),
      timesForgotten: timesForgotten(credential.linkDigest),
      until: Date.now() + SIGN_IN_MS,
    };
  }

  /** Whoever was signed in when this tab was last loaded, if they still are. @param {Panel} panel */
  static async kept(panel) {
    const signIn = keptSignIn();
    if (signIn?.fingerprint !== toHex(panel.fingerprint)) return null;
    const member = new Member(panel, await credentialFrom(fromHex(signIn.seed)));
    member.#signIn = signIn;
    return member;
  }

  get isSignedIn() {
    return isCurrent(this.#signIn);
  }

  keep() {
    keepSignIn(this.#signIn);
  }

  /** The link must work for the next poll too, and so stops only when the sign-in does. */
  noteCasting() {
    this.#signIn.until = Date.now() + SIGN_IN_MS;
    letLinkLapse(this.credential.linkDigest, this.#signIn.until);
    this.keep();
  }

  /** Asks once for each version of the roll. @param {string} roll */
  async standing(roll) {
    if (this.#known?.roll !== roll) {
      const standing = /** @type {Standing} */ (await ask("member", await this.#question()));
      this.#known = { roll, standing };
    }
    return this.#known.standing;
  }

  /** @param {Poll} poll @returns {Promise<Place>} */
  async placeIn(poll) {
    const answer = /** @type {Omit<Place, "now"> & {time: number}} */ (
      await poll.ask("voter", await this.#question())
    );
    return { ...answer, now: clockOf(answer.time) };
  }

  /** Signed, since the first poll's record makes every credential public. */
  async #question() {
    const { publicKey, sign } = this.credential;
    const signature = await sign(await taggedHash("member", this.#panel.digest, publicKey));
    return { credential: toBase64(publicKey), signature: toBase64(signature) };
  }
}

/** One who may cast that ballot now. @param {Poll} poll @param {Place} place @param {number} proxy @returns {Voter} */
export function voterIn(poll, { ballots, shut, closes_at, now }, proxy) {
  const ballot = ballots.find((one) => one.proxy === proxy);
  if (!ballot) {
    throw new RefusalError({ reason: "no-ballot" }, _("You no longer hold this proxy."));
  }
  const refusal = shut ?? ballot.refusal;
  if (refusal) throw new RefusalError({ ...refusal, standing: ballot.standing });
  return { ...ballot, style: poll.paper(ballot.style), closesAt: closes_at, now };
}
