// A voter's way from marks to a receipt. Only a receipt that the box has signed means "cast".

/** @import { Election, Receipt } from "./election.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Voter } from "./signing-in.js" */
/** @import { EncryptedBallot } from "./suites/suite.js" */

import { ask, RefusalError, SilenceError } from "./api.js";
import { fromNumber, randomBytes, SCALAR_BYTES, taggedHash, toBase64, toHex } from "./bytes.js";
import { checkLink } from "./links.js";
import { markBallot } from "./paper.js";
import { find, pressed, secondDevice, show, showWork, trackingList } from "./screen.js";
import { lookUp } from "./signing-in.js";

/** @typedef {EncryptedBallot & {nonce: bigint}} Ballot */

const CHALLENGE_COUNTER = 0;
const ID_BYTES = 16;

/** @param {BeforeUnloadEvent} event */
const askBeforeLeaving = (event) => event.preventDefault();

export class Visit {
  #election;
  #engine;
  #voter;

  /** @param {Election} election @param {Engine} engine @param {Voter} voter */
  constructor(election, engine, voter) {
    this.#election = election;
    this.#engine = engine;
    this.#voter = voter;
  }

  /** Returns when the voter is finished. */
  async run() {
    for (;;) {
      addEventListener("beforeunload", askBeforeLeaving);
      await this.#oneBallot();
      if ((await pressed()) === "finish") return;
      await this.#refresh();
    }
  }

  /** Ends on the screen that says what became of it. */
  async #oneBallot() {
    const ballot = await this.#encrypt();
    // The voter sees the code first, so the page cannot know whether it will be tested.
    show("deciding", { words: trackingList(this.#election, ballot.code) });
    const isCast = (await pressed()) === "cast";
    try {
      const receipt = await this.#send(ballot, isCast ? this.#voter.cast + 1 : CHALLENGE_COUNTER);
      if (isCast) this.#showCast(ballot, receipt);
      else show("tested", this.#waysToCheck(ballot));
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      show("refused", { reason: error.message });
    }
  }

  /** @returns {Promise<Ballot>} */
  async #encrypt() {
    const { style, cast, now } = this.#voter;
    const marks = await markBallot(style, cast > 0);
    const progress = showWork("Encrypting your ballot", "It is not cast yet. Keep this page open.");
    const id = `remote-${toHex(randomBytes(ID_BYTES))}`;
    const plain = { id, style, marks, codeSeed: this.#election.codeSeed, timestamp: now() };
    return this.#engine.run("encrypt", plain, progress);
  }

  /**
   * Sends the same ballot until the box says yes or no. It stores a ballot only once, and there is
   * no way back to testing one that it may have stored as cast.
   * @param {Ballot} ballot
   * @param {number} counter
   */
  async #send(ballot, counter) {
    const isCast = counter !== CHALLENGE_COUNTER;
    const showSending = () => showWork("Sending your ballot", "Wait for the ballot box to answer.");
    showSending();
    const headers = {
      "Ballotmesh-Claim": JSON.stringify(await this.#claim(ballot, counter)),
      ...(!isCast && { "Ballotmesh-Nonce": toBase64(fromNumber(ballot.nonce, SCALAR_BYTES)) }),
    };
    for (;;) {
      try {
        const receipt = /** @type {Receipt} */ (await ask("ballot", ballot.data, headers));
        if (receipt?.counter === counter && (await this.#election.honours(receipt, ballot.code))) {
          return receipt;
        }
        throw new SilenceError("The answer was not signed by the ballot box.");
      } catch (error) {
        if (!(error instanceof SilenceError)) throw error;
        show(isCast ? "unconfirmed" : "test-unconfirmed", { reason: error.message });
      }
      await pressed();
      showSending();
    }
  }

  /** @param {Ballot} ballot @param {number} counter */
  async #claim({ code, selections }, counter) {
    const { publicKey, sign } = this.#voter.credential;
    const binding = await taggedHash("claim", this.#election.keyDigest, publicKey, counter, code);
    const proof = await this.#engine.run("prove", { selections, binding });
    return {
      credential: toBase64(publicKey),
      counter,
      ballot_code: toBase64(code),
      nonce_proof: toBase64(proof),
      signature: toBase64(await sign(await taggedHash("proven claim", binding, proof))),
    };
  }

  /** @param {Ballot} ballot @param {Receipt} receipt */
  #showCast(ballot, receipt) {
    removeEventListener("beforeunload", askBeforeLeaving);
    this.#voter.cast = receipt.counter;
    const { checkWindowS } = this.#election;
    show("cast", {
      ...this.#waysToCheck(ballot),
      replaces: receipt.counter > 1 ? "" : null,
      minutes: String(Math.round(checkWindowS / 60)),
    });
    const words = this.#election.trackingWords(ballot.code).join(" ");
    const file = JSON.stringify({ ...receipt, tracking_code: words }, null, 1);
    const download = find("a[download]", HTMLAnchorElement);
    download.href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
    const check = find("main details", Element);
    setTimeout(() => check.remove(), 1000 * checkWindowS);
  }

  /** @param {Ballot} ballot */
  #waysToCheck(ballot) {
    return {
      words: trackingList(this.#election, ballot.code),
      check: secondDevice(checkLink(this.#election.fingerprint, ballot)),
    };
  }

  /** Another device may have cast with this code meanwhile, or the poll may have closed. */
  async #refresh() {
    for (;;) {
      try {
        this.#voter = await lookUp(this.#voter.credential);
        return;
      } catch (error) {
        if (!(error instanceof RefusalError || error instanceof SilenceError)) throw error;
        removeEventListener("beforeunload", askBeforeLeaving);
        show("no-new-ballot", { reason: error.message });
        await pressed();
      }
    }
  }
}
