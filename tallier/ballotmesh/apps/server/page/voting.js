// A voter's way from signing in to a signed ballot, as often as they wish.

/** @import { Credential } from "./credential.js" */
/** @import { Election } from "./election.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Voter } from "./signing-in.js" */
/** @import { EncryptedBallot, Marks } from "./suites/suite.js" */

import { RefusalError, SilenceError } from "./api.js";
import { fromNumber, randomBytes, SCALAR_BYTES, taggedHash, toBase64, toHex } from "./bytes.js";
import { checkLink } from "./links.js";
import { dropBallot, markLinkUsed } from "./memory.js";
import {
  askBeforeLeaving,
  currentDepth,
  dropSteps,
  pressedOrBack,
  stepForward,
} from "./navigation.js";
import { ballotPaper, blankMarks } from "./paper.js";
import { standingPart } from "./receipt.js";
import { choicesList, pressed, show, showWork, trackingList } from "./screen.js";
import { sendBallot } from "./sending.js";
import { hoursOf, lookUp } from "./signing-in.js";

/** @typedef {EncryptedBallot & {nonce: bigint}} Ballot */

const CHALLENGE_COUNTER = 0;
const ID_BYTES = 16;
// Depths in the tab's history. The review lies between them.
const MARKING = 0;
const DECIDING = 2;

export class Visit {
  #election;
  #engine;
  #credential;

  /** @param {Election} election @param {Engine} engine @param {Credential} credential */
  constructor(election, engine, credential) {
    this.#election = election;
    this.#engine = engine;
    this.#credential = credential;
  }

  /** Returns when the voter is finished. @param {Voter | null} known If signing in has asked. */
  async run(known) {
    let voter = known ?? (await this.#lookUp());
    while (voter && (await this.#oneBallot(voter)) !== "finish") voter = await this.#lookUp();
    markLinkUsed(this.#credential.linkDigest);
  }

  /** Returns what the voter presses at the end. @param {Voter} voter */
  async #oneBallot(voter) {
    // Or a reload would say "cast" of the ballot before, while this one is not.
    dropBallot(this.#election);
    askBeforeLeaving(true);
    const decision = await this.#decide(voter);
    if (!decision) return "finish";
    const { ballot, isCast } = decision;
    showWork("Sending your ballot", "Wait for the ballot box to answer.");
    dropSteps();
    // Many voters will close the tab without pressing Finish.
    if (isCast) markLinkUsed(this.#credential.linkDigest);
    const sent = {
      data: toBase64(ballot.data),
      claim: await this.#claim(ballot, isCast ? voter.cast + 1 : CHALLENGE_COUNTER),
      ...(!isCast && { nonce: toBase64(fromNumber(ballot.nonce, SCALAR_BYTES)) }),
    };
    return sendBallot(this.#election, sent, checkLink(this.#election.fingerprint, ballot));
  }

  /** Back leads from each of these screens to the one before. @param {Voter} voter */
  async #decide(voter) {
    const marks = blankMarks(voter.style);
    for (;;) {
      if (currentDepth() === MARKING) {
        await this.#showPaper(voter, marks);
        if ((await pressed()) === "finish") return null;
        stepForward();
      }
      show("review", { choices: choicesList(voter.style, marks) });
      if ((await pressedOrBack()) === "back") continue;
      stepForward();
      const ballot = await this.#encrypt(voter, marks);
      if (currentDepth() !== DECIDING) continue;
      // The voter sees the code first, so the page cannot know whether it will be tested.
      show("deciding", { words: trackingList(this.#election, ballot.code) });
      const choice = await pressedOrBack();
      if (choice !== "back") return { ballot, isCast: choice === "cast" };
    }
  }

  /** @param {Voter} voter @param {Marks} marks */
  async #showPaper({ style, cast, standing }, marks) {
    show("marking", {
      hours: hoursOf({ opensAt: null, closesAt: this.#election.closesAt }),
      "has-voted": cast > 0 ? "" : null,
      standing: await standingPart(this.#election, standing),
      contests: ballotPaper(style, marks),
    });
  }

  /** @param {Voter} voter @param {Marks} marks @returns {Promise<Ballot>} */
  #encrypt({ style, now }, marks) {
    const progress = showWork("Encrypting your ballot", "It is not cast yet. Keep this page open.");
    const id = `remote-${toHex(randomBytes(ID_BYTES))}`;
    const plain = { id, style, marks, codeSeed: this.#election.codeSeed, timestamp: now() };
    return this.#engine.run("encrypt", plain, progress);
  }

  /** @param {Ballot} ballot @param {number} counter */
  async #claim({ code, selections }, counter) {
    const { publicKey, sign } = this.#credential;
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

  /**
   * Another device may have cast with this code meanwhile, or the poll may have closed.
   * @returns {Promise<Voter | null>} Null if the voter gives up.
   */
  async #lookUp() {
    askBeforeLeaving(false);
    do {
      showWork("Fetching your ballot paper", "Wait for the ballot box to answer.");
      try {
        return await lookUp(this.#credential);
      } catch (error) {
        if (!(error instanceof RefusalError || error instanceof SilenceError)) throw error;
        const receipt = error instanceof RefusalError ? error.standing : null;
        const standing = await standingPart(this.#election, receipt);
        show("no-new-ballot", { reason: error.message, standing });
      }
    } while ((await pressed()) !== "finish");
    return null;
  }
}
