// From a code, typed or in a link, to a voter whom the ballot box knows.

/** @import { Credential } from "./credential.js" */
/** @import { Election, Receipt } from "./election.js" */
/** @import { Style } from "./suites/suite.js" */

import { ask, RefusalError, SilenceError } from "./api.js";
import { toBase64, utf8 } from "./bytes.js";
import { credentialFor, MistypedError } from "./credential.js";
import { isLinkUsed } from "./memory.js";
import { find, pressed, show } from "./screen.js";

/**
 * @typedef {object} Voter
 * @property {Style} style
 * @property {number} cast How many ballots this credential has cast.
 * @property {Receipt | null} standing For the last of them.
 * @property {() => number} now By the ballot box's clock, in Unix seconds.
 */

/** @param {Credential} credential @returns {Promise<Voter>} */
export async function lookUp(credential) {
  const body = utf8(JSON.stringify({ credential: toBase64(credential.publicKey) }));
  const answer = /** @type {Omit<Voter, "now"> & {time: number}} */ (await ask("voter", body));
  const aheadS = answer.time - Date.now() / 1000;
  const now = () => Math.round(Date.now() / 1000 + aheadS);
  return { ...answer, now };
}

/**
 * A link has pinned the key already. A voter who types the code compares the key by eye.
 * @param {Election} election
 * @param {string | undefined} linkedCode
 * @returns {Promise<{credential: Credential, voter: Voter | null}>}
 */
export async function signIn(election, linkedCode) {
  let trouble = "";
  if (linkedCode !== undefined) {
    try {
      const credential = await credentialFor(linkedCode, election.fingerprint);
      if (!isLinkUsed(credential.linkDigest)) return { credential, voter: null };
    } catch (error) {
      if (!(error instanceof MistypedError)) throw error;
      trouble = "The link is damaged. Type the code from your letter.";
    }
  }
  show("signing-in", {
    hours: hoursOf(election),
    "used-link": linkedCode === undefined || trouble ? null : "",
    key: election.fingerprintText,
    ...(linkedCode !== undefined && { compare: null }),
  });
  find("#code-notice", Element).textContent = trouble;
  return typedCode(election);
}

/** @param {Election} election */
async function typedCode(election) {
  const [input, notice] = [find("#code", HTMLInputElement), find("#code-notice", Element)];
  for (;;) {
    await pressed();
    notice.textContent = "";
    try {
      const credential = await credentialFor(input.value, election.fingerprint);
      return { credential, voter: await lookUp(credential).catch(unlessClosed) };
    } catch (error) {
      const isMistyped = error instanceof MistypedError;
      if (!(isMistyped || error instanceof RefusalError || error instanceof SilenceError))
        throw error;
      notice.textContent = error.message;
      input.ariaInvalid = String(isMistyped);
    }
  }
}

/** A voter who has a ballot that stands is shown its receipt on the next screen. @param {unknown} error */
function unlessClosed(error) {
  if (error instanceof RefusalError && error.standing) return null;
  throw error;
}

/** @param {Pick<Election, "opensAt" | "closesAt">} hours */
export function hoursOf({ opensAt, closesAt }) {
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "long",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  /** @param {string} verb @param {number | null} seconds */
  const sentence = (verb, seconds) =>
    seconds === null ? "" : `Voting ${verb}: ${format.format(1000 * seconds)}. `;
  return sentence("opens", opensAt) + sentence("closes", closesAt) || null;
}
