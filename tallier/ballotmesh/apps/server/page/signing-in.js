// From a code, typed or in a link, to a voter whom the ballot box knows.

/** @import { Wording } from "./language/wording.js" */
/** @import { Refusal } from "./api.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Credential } from "./credential.js" */
/** @import { Election, Receipt } from "./election.js" */
/** @import { Style } from "./suites/suite.js" */

import { RefusalError, SilenceError } from "./api.js";
import { toBase64 } from "./bytes.js";
import { credentialFor, MistypedError } from "./credential.js";
import { fingerprintText } from "./fingerprint.js";
import { moment } from "./language/formats.js";
import { _ } from "./language/phrases.js";
import { say } from "./language/saying.js";
import { isLinkUsed } from "./memory.js";
import { find, holdBack, pressed, show } from "./screen.js";

/**
 * @typedef {object} Voter
 * @property {Style} style
 * @property {number} cast How many ballots this credential has cast for this vote.
 * @property {Receipt | null} standing For the last of them.
 * @property {number | null} closesAt
 * @property {() => number} now By the ballot box's clock, in Unix seconds.
 * @property {number} [grant] The roll's amendment under which the vote is held, if it was moved.
 * @property {boolean} [replaces] Whoever held the vote before has cast a ballot.
 * @property {string} [weight]
 * @property {{column: number} | Refusal} [return_codes] For the next ballot.
 */

/** In a lone election. @param {Election} election @param {Credential} credential @returns {Promise<Voter>} */
export async function lookUp(election, credential) {
  const answer = /** @type {Omit<Voter, "now"> & {time: number}} */ (
    await election.ask("voter", { credential: toBase64(credential.publicKey) })
  );
  return { ...answer, closesAt: election.closesAt, now: clockOf(answer.time) };
}

/** @param {number} time What the ballot box has just said. */
export function clockOf(time) {
  const aheadS = time - Date.now() / 1000;
  return () => Math.round(Date.now() / 1000 + aheadS);
}

/**
 * A link has pinned the key already. A voter who types the code compares the key by eye.
 * @template Answer
 * @param {Bytes} fingerprint
 * @param {Wording | null} hours
 * @param {string | undefined} linkedCode
 * @param {(typed: Credential) => Promise<Answer>} askAbout Its refusal is shown beside the code.
 * @returns {Promise<{credential: Credential, answer: Answer | null}>}
 */
export async function signIn(fingerprint, hours, linkedCode, askAbout) {
  /** @type {Wording} */
  let trouble = "";
  if (linkedCode !== undefined) {
    try {
      const credential = await credentialFor(linkedCode, fingerprint);
      if (!isLinkUsed(credential.linkDigest)) return { credential, answer: null };
    } catch (error) {
      if (!(error instanceof MistypedError)) throw error;
      trouble = _("The link is damaged. Type the code from your letter.");
    }
  }
  show("signing-in", {
    hours,
    "used-link": linkedCode === undefined || trouble ? null : "",
    key: fingerprintText(fingerprint),
    ...(linkedCode !== undefined && { compare: null }),
  });
  say(find("#code-notice", Element), trouble);
  if (linkedCode === undefined) {
    const box = find("[type=checkbox]", HTMLInputElement);
    holdBack(box, () => (box.checked ? "" : _("Compare the key with your letter, and tick this.")));
  }
  return typedCode(fingerprint, askAbout);
}

/** @template Answer @param {Bytes} fingerprint @param {(typed: Credential) => Promise<Answer>} askAbout */
async function typedCode(fingerprint, askAbout) {
  const [input, notice] = [find("#code", HTMLInputElement), find("#code-notice", Element)];
  for (;;) {
    await pressed();
    say(notice, "");
    try {
      const credential = await credentialFor(input.value, fingerprint);
      return { credential, answer: await askAbout(credential) };
    } catch (error) {
      const isMistyped = error instanceof MistypedError;
      if (!(isMistyped || error instanceof RefusalError || error instanceof SilenceError))
        throw error;
      say(notice, error.wording);
      input.setAttribute("aria-invalid", String(isMistyped));
    }
  }
}

/** A voter who has a ballot that stands is shown its receipt on the next screen. @param {unknown} error */
export function unlessClosed(error) {
  if (error instanceof RefusalError && error.standing) return null;
  throw error;
}

/** @param {Pick<Election, "opensAt" | "closesAt">} hours */
export function hoursOf({ opensAt, closesAt }) {
  const sentences = [
    opensAt === null ? "" : _("Voting opens: %(when)s.", { when: moment(opensAt) }),
    closesAt === null ? "" : _("Voting closes: %(when)s.", { when: moment(closesAt) }),
  ];
  return sentences.some(Boolean) ? sentences : null;
}
