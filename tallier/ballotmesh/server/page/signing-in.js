// From a code, typed or in a link, to a voter whom the ballot box knows.

/** @import { Credential } from "./credential.js" */
/** @import { Election } from "./election.js" */
/** @import { Style } from "./suites/suite.js" */

import { ask, RefusalError, SilenceError } from "./api.js";
import { toBase64, utf8 } from "./bytes.js";
import { credentialFor, MistypedError } from "./credential.js";
import { find, pressed, show } from "./screen.js";

/**
 * @typedef {object} Voter
 * @property {Credential} credential
 * @property {Style} style
 * @property {number} cast How many ballots this credential has cast.
 * @property {() => number} now By the ballot box's clock, in Unix seconds.
 */

/** @param {Credential} credential @returns {Promise<Voter>} */
export async function lookUp(credential) {
  const body = utf8(JSON.stringify({ credential: toBase64(credential.publicKey) }));
  const answer = /** @type {{style: Style, cast: number, time: number}} */ (
    await ask("voter", body)
  );
  const aheadS = answer.time - Date.now() / 1000;
  const now = () => Math.round(Date.now() / 1000 + aheadS);
  return { credential, style: answer.style, cast: answer.cast, now };
}

/**
 * A link has pinned the key already. A voter who types the code compares the key by eye.
 * @param {Election} election
 * @param {string | undefined} linkedCode
 */
export async function signIn(election, linkedCode) {
  show("signing-in", {
    hours: hoursOf(election),
    key: election.fingerprintText,
    ...(linkedCode !== undefined && { compare: null }),
  });
  const [input, notice] = [find("#code", HTMLInputElement), find("#code-notice", Element)];
  input.value = linkedCode ?? "";
  if (linkedCode === undefined) await pressed();
  for (;;) {
    notice.textContent = "";
    try {
      return await lookUp(await credentialFor(input.value, election.fingerprint));
    } catch (error) {
      const isMistyped = error instanceof MistypedError;
      if (!(isMistyped || error instanceof RefusalError || error instanceof SilenceError))
        throw error;
      notice.textContent = error.message;
      input.ariaInvalid = String(isMistyped);
    }
    await pressed();
  }
}

/** @param {Election} election */
function hoursOf({ opensAt, closesAt }) {
  /** @param {string} verb @param {number | null} seconds */
  const sentence = (verb, seconds) => {
    const format = new Intl.DateTimeFormat(undefined, { dateStyle: "long", timeStyle: "short" });
    return seconds === null ? "" : `Voting ${verb}: ${format.format(1000 * seconds)}. `;
  };
  return sentence("opens", opensAt) + sentence("closes", closesAt) || null;
}
