// All that the page stores in the browser. None of it is a code, a mark or a nonce. The one secret
// is a meeting's sign-in, which the tab keeps and the browser's other tabs cannot read.

/** @import { Bytes } from "./bytes.js" */
/** @import { Receipt } from "./election.js" */
/** @import { SentBallot } from "./sending.js" */

import { fromHex, toHex } from "./bytes.js";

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

/** @param {string} name */
const fromTab = (name) => JSON.parse(ifAllowed(() => sessionStorage.getItem(name)) ?? "null");

/** For this tab only, so that it outlasts a reload. @param {string} name @param {unknown} value */
function keepInTab(name, value) {
  ifAllowed(() => sessionStorage.setItem(name, JSON.stringify(value)));
}

/** @param {string} kind @param {Bytes} digest */
const linkNote = (kind, digest) =>
  Number(ifAllowed(() => localStorage.getItem(`${kind} ${toHex(digest)}`)));

/** @param {string} kind @param {Bytes} digest @param {number} value */
function noteLink(kind, digest, value) {
  ifAllowed(() => localStorage.setItem(`${kind} ${toHex(digest)}`, String(value)));
}

/** Another tab that is signed in sees this rise. @param {Bytes} digest */
export const timesForgotten = (digest) => linkNote("used link", digest);

/**
 * No page can take a link out of the browser's history, so this one refuses to follow it again.
 * @param {Bytes} digest A hash of the link's secret.
 */
export function markLinkUsed(digest) {
  noteLink("used link", digest, timesForgotten(digest) + 1);
}

/** @param {Bytes} digest @param {number} at In Unix milliseconds. */
export function letLinkLapse(digest, at) {
  noteLink("lapsing link", digest, at);
}

/** @param {Bytes} digest */
export const isLinkUsed = (digest) =>
  timesForgotten(digest) > 0 || (linkNote("lapsing link", digest) || Infinity) <= Date.now();

/** @param {Bytes} fingerprint */
const ballotName = (fingerprint) => `sent ballot ${toHex(fingerprint)}`;

/** @param {Bytes} fingerprint @param {SentBallot} sent */
export function keepBallot(fingerprint, sent) {
  keepInTab(ballotName(fingerprint), sent);
}

/** @param {Bytes} fingerprint @returns {SentBallot | null} */
export const keptBallot = (fingerprint) => fromTab(ballotName(fingerprint));

/** @param {Bytes} fingerprint */
export function dropBallot(fingerprint) {
  ifAllowed(() => sessionStorage.removeItem(ballotName(fingerprint)));
}

/**
 * Bytes are in hexadecimal.
 * @typedef {{fingerprint: string, seed: string, linkDigest: string, timesForgotten: number,
 *   until: number}} SignIn
 */

/** @param {SignIn} signIn */
export function keepSignIn(signIn) {
  keepInTab("sign-in", signIn);
}

/** One that has ended is erased here, with its receipts. @returns {SignIn | null} */
export function keptSignIn() {
  const signIn = fromTab("sign-in");
  if (!signIn || isCurrent(signIn)) return signIn;
  forgetAll();
  return null;
}

/** Not once the code has been forgotten in any tab. @param {SignIn} signIn */
export const isCurrent = (signIn) =>
  timesForgotten(fromHex(signIn.linkDigest)) <= signIn.timesForgotten && Date.now() < signIn.until;

/** The last of each vote. @param {number} poll @returns {{proxy: number, receipt: Receipt}[]} */
export const keptReceipts = (poll) => fromTab(`receipts ${poll}`) ?? [];

/** @param {number} poll @param {number} proxy @param {Receipt} receipt */
export function keepReceipt(poll, proxy, receipt) {
  const others = keptReceipts(poll).filter((kept) => kept.proxy !== proxy);
  keepInTab(`receipts ${poll}`, [...others, { proxy, receipt }]);
}

/** Null goes back to the browser's. @param {string | null} tag */
export function keepLanguage(tag) {
  if (tag) keepInTab("language", tag);
  else ifAllowed(() => sessionStorage.removeItem("language"));
}

/** @returns {string | null} */
export function keptLanguage() {
  // A sign-in that has ended takes it along.
  keptSignIn();
  return fromTab("language");
}

export function forgetAll() {
  ifAllowed(() => sessionStorage.clear());
}
