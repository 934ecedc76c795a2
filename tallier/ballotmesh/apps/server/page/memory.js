// All that the page stores in the browser. None of it is a code, a mark or a nonce.

/** @import { Bytes } from "./bytes.js" */
/** @import { Election } from "./election.js" */
/** @import { SentBallot } from "./sending.js" */

import { toHex } from "./bytes.js";

/**
 * A browser may refuse storage, or have no room. The voter must still be able to vote.
 * @template Value
 * @param {() => Value} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}

/** @param {Bytes} digest */
const linkName = (digest) => `used link ${toHex(digest)}`;

/**
 * No page can take a link out of the browser's history, so this one refuses to follow it again.
 * @param {Bytes} digest A hash of the link's secret.
 */
export function markLinkUsed(digest) {
  ifAllowed(() => localStorage.setItem(linkName(digest), "1"));
}

/** @param {Bytes} digest */
export const isLinkUsed = (digest) => !!ifAllowed(() => localStorage.getItem(linkName(digest)));

/** @param {Election} election */
const ballotName = (election) => `sent ballot ${toHex(election.fingerprint)}`;

/** For this tab only, so that it outlasts a reload. @param {Election} election @param {SentBallot} sent */
export function keepBallot(election, sent) {
  ifAllowed(() => sessionStorage.setItem(ballotName(election), JSON.stringify(sent)));
}

/** @param {Election} election @returns {SentBallot | null} */
export const keptBallot = (election) =>
  JSON.parse(ifAllowed(() => sessionStorage.getItem(ballotName(election))) ?? "null");

/** @param {Election} election */
export function dropBallot(election) {
  ifAllowed(() => sessionStorage.removeItem(ballotName(election)));
}
