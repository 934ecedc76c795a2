// A voter's way from signing in to a signed ballot, as often as they wish.

/** @import { Credential } from "./credential.js" */
/** @import { Election } from "./election.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Voter } from "./signing-in.js" */
/** @import { EncryptedBallot, Votes } from "./suites/suite.js" */

import { RefusalError, SilenceError } from "./api.js";
import { fromNumber, randomBytes, SCALAR_BYTES, taggedHash, toBase64, toHex } from "./bytes.js";
import { figure } from "./language/formats.js";
import { _, WordedError } from "./language/phrases.js";
import { checkLink } from "./links.js";
import { dropBallot } from "./memory.js";
import {
  askBeforeLeaving,
  currentDepth,
  dropSteps,
  pressedOrBack,
  stepForward,
} from "./navigation.js";
import { ballotPaper, blankVotes } from "./paper.js";
import { standingPart } from "./receipt.js";
import { codesShower, numberPart, outlookPart } from "./return-codes.js";
import { choicesList, pressed, show, showWork, trackingList } from "./screen.js";
import { sendBallot } from "./sending.js";
import { hoursOf } from "./signing-in.js";

/**
 * @typedef {EncryptedBallot & {nonce: bigint}} Ballot
 *
 * @typedef {object} Vote One vote that a credential holds.
 * @property {Credential} credential
 * @property {number} proxy 0 for the voter's own.
 * @property {() => Promise<Voter>} lookUp
 * @property {() => void} noteCasting
 * @property {() => Promise<string>} ending The screen to show, if the page hears that the poll ended.
 * @property {() => Promise<string>} rest As `pressed`, on a screen where nothing is left to do.
 */

const CHALLENGE_COUNTER = 0;
const MOST_COUNTER = 2 ** 32 - 1;
const DAY_S = 24 * 60 * 60;
const ID_BYTES = 16;
const LEAVING = ["finish", "onward"];
// Depths in the tab's history. The review lies between them.
const MARKING = 0;
const DECIDING = 2;

export class Visit {
  #election;
  #engine;
  #vote;

  /** @param {Election} election @param {Engine} engine @param {Vote} vote */
  constructor(election, engine, vote) {
    this.#election = election;
    this.#engine = engine;
    this.#vote = vote;
  }

  /** Returns "finish" or "onward". @param {Voter | null} known If the box has just been asked. */
  async run(known) {
    let voter = known ?? (await this.#lookUp());
    while (typeof voter !== "string") {
      const choice = await this.#oneBallot(voter);
      voter = choice === "again" ? await this.#lookUp() : choice;
    }
    return voter;
  }

  /** Returns what the voter presses at the end. @param {Voter} voter */
  async #oneBallot(voter) {
    const [election, vote] = [this.#election, this.#vote];
    // Or a reload would say "cast" of the ballot before, while this one is not.
    dropBallot(election.fingerprint);
    askBeforeLeaving(true);
    const decision = await this.#decide(voter);
    if (typeof decision === "string") return this.#leave(voter, decision);
    const { ballot, marks, isCast } = decision;
    showWork(_("Sending your ballot"));
    dropSteps();
    if (isCast) vote.noteCasting();
    const sent = {
      poll: election.number,
      proxy: vote.proxy,
      data: toBase64(ballot.data),
      claim: await this.#claim(ballot, voter.grant, isCast ? counterOf(voter) : CHALLENGE_COUNTER),
      ...(!isCast && { nonce: toBase64(fromNumber(ballot.nonce, SCALAR_BYTES)) }),
    };
    const showCodes = codesShower(election, this.#engine, voter, {
      marks,
      selections: ballot.selections,
    });
    return sendBallot(
      election,
      sent,
      { checkLink: checkLink(election, ballot), showCodes },
      vote.rest,
    );
  }

  /** With nothing cast. @param {Voter} voter @param {string} why A press, or how the poll ended. */
  #leave({ cast }, why) {
    dropSteps();
    askBeforeLeaving(false);
    if (LEAVING.includes(why)) return why;
    if (cast === 0) show(why, { "has-voted": null });
    else show(why, why === "poll-withdrawn" ? { "has-not-voted": null } : {});
    return this.#vote.rest();
  }

  /** Back leads from each of these screens to the one before. @param {Voter} voter */
  async #decide(voter) {
    const [votes, ending] = [blankVotes(voter.style), this.#vote.ending()];
    for (;;) {
      if (currentDepth() === MARKING) {
        await this.#showPaper(voter, votes);
        const marked = await Promise.race([ending, pressed()]);
        if (marked !== "review") return marked;
        stepForward();
      }
      show("review", { choices: choicesList(voter.style, votes) });
      const reviewed = await Promise.race([ending, pressedOrBack()]);
      if (reviewed === "back") continue;
      if (reviewed !== "encrypt") return reviewed;
      stepForward();
      const ballot = await this.#encrypt(voter, votes);
      if (currentDepth() !== DECIDING) continue;
      // The voter sees the code first, so the page cannot know whether it will be tested.
      show("deciding", {
        outlook: outlookPart(this.#election, voter),
        words: trackingList(this.#election, ballot.code),
      });
      const choice = await Promise.race([ending, pressedOrBack()]);
      if (choice === "cast" || choice === "test") {
        return { ballot, marks: votes.marks, isCast: choice === "cast" };
      }
      if (choice !== "back") return choice;
    }
  }

  /** @param {Voter} voter @param {Votes} votes */
  async #showPaper(voter, votes) {
    const { style, cast, standing, closesAt, replaces, weight } = voter;
    show("marking", {
      hours: hoursOf({ opensAt: null, closesAt }),
      weight: weight
        ? _("This ballot has the weight %(weight)s.", { weight: figure(weight) })
        : null,
      "has-voted": cast > 0 ? "" : null,
      replaces: replaces && !cast ? "" : null,
      number: numberPart(this.#election, voter),
      outlook: outlookPart(this.#election, voter),
      standing: await standingPart(this.#election, standing, this.#vote.proxy),
      contests: ballotPaper(style, votes),
    });
  }

  /** @param {Voter} voter @param {Votes} votes @returns {Promise<Ballot>} */
  #encrypt({ style, now }, votes) {
    const progress = showWork(
      _("Encrypting your ballot"),
      _("It is not cast yet. Keep this page open."),
    );
    const id = `remote-${toHex(randomBytes(ID_BYTES))}`;
    // Noon, UTC. A test ballot is published, and its time would point to its voter's real one.
    const timestamp = (Math.floor(now() / DAY_S) + 0.5) * DAY_S;
    const plain = { id, style, ...votes, codeSeed: this.#election.codeSeed, timestamp };
    return this.#engine.run("encrypt", plain, progress);
  }

  /**
   * The key's digest covers the poll's number, its wording and its panel.
   * @param {Ballot} ballot
   * @param {number | undefined} grant
   * @param {number} counter
   */
  async #claim({ code, selections }, grant, counter) {
    const [{ publicKey, sign }, { keyDigest }] = [this.#vote.credential, this.#election];
    const binding = await (grant
      ? taggedHash("granted claim", keyDigest, publicKey, grant, counter, code)
      : taggedHash("claim", keyDigest, publicKey, counter, code));
    const proof = await this.#engine.run("prove", { selections, binding });
    return {
      credential: toBase64(publicKey),
      ...(grant && { grant }),
      counter,
      ballot_code: toBase64(code),
      nonce_proof: toBase64(proof),
      signature: toBase64(await sign(await taggedHash("proven claim", binding, proof))),
    };
  }

  /**
   * Another device may have cast with this code meanwhile, or the poll may have closed.
   * @returns {Promise<Voter | string>} What the voter presses, if they give up.
   */
  async #lookUp() {
    askBeforeLeaving(false);
    for (;;) {
      showWork(_("Fetching your ballot paper"));
      try {
        return await this.#vote.lookUp();
      } catch (error) {
        if (!(error instanceof RefusalError || error instanceof SilenceError)) throw error;
        const receipt = error instanceof RefusalError ? error.standing : null;
        const standing = await standingPart(this.#election, receipt, this.#vote.proxy);
        show("no-new-ballot", { reason: error.wording, standing });
      }
      const choice = await pressed();
      if (LEAVING.includes(choice)) return choice;
    }
  }
}

/** Under a test's counter, the receipt would not show that it was cast. @param {Voter} voter */
function counterOf({ cast }) {
  if (!(Number.isInteger(cast) && cast >= 0 && cast < MOST_COUNTER)) {
    throw new WordedError(_("the ballot box gave an impossible number of earlier ballots"));
  }
  return cast + 1;
}
