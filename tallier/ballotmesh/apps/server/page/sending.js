// From a signed ballot to the screen that says what became of it. "Cast" takes a receipt that the
// box has signed, and the box's word, just now, that the ballot counts.

/** @import { Election, Receipt } from "./election.js" */
/** @import { CodesShower } from "./return-codes.js" */

import { RefusalError, SilenceError } from "./api.js";
import { fromBase64 } from "./bytes.js";
import { _, ngettext } from "./language/phrases.js";
import { dropBallot, keepBallot, keepReceipt } from "./memory.js";
import { askBeforeLeaving } from "./navigation.js";
import { receiptPart, standingPart } from "./receipt.js";
import { find, pressed, show, showWork, trackingList } from "./screen.js";
import { secondDevice } from "./second-device.js";

/**
 * Bytes are in base64. Only a test has a `nonce`, and a test is never kept.
 * @typedef {object} SentBallot
 * @property {number} poll
 * @property {number} proxy
 * @property {string} data
 * @property {{counter: number, ballot_code: string}} claim
 * @property {string} [nonce]
 * @property {Receipt} [receipt]
 *
 * @typedef {{checkLink: string, showCodes: CodesShower | null}} Checks Each would show the vote.
 */

/**
 * Sends the same ballot until the box says yes or no. It stores a ballot only once, and there is
 * no way back to testing one that it may have stored as cast.
 * @param {Election} election
 * @param {SentBallot} sent
 * @param {Checks | null} checks Null after a reload.
 * @param {() => Promise<string>} rest As `pressed`, for the receipt of a ballot that counts.
 * @returns {Promise<string>} What the voter presses at the end: "finish", "again" or "onward".
 */
export async function sendBallot(election, sent, checks, rest) {
  if (!sent.nonce) keepBallot(election.fingerprint, sent);
  askBeforeLeaving(true);
  for (;;) {
    showWork(_("Sending your ballot"));
    try {
      const { superseded, return_codes, ...receipt } = await receiptFor(election, sent);
      if (sent.nonce) showTested(election, sent, checks?.checkLink ?? null);
      else {
        keepBallot(election.fingerprint, { ...sent, receipt });
        if (election.number) keepReceipt(election.number, sent.proxy, receipt);
        const part = receiptPart(election, receipt, sent.proxy);
        if (!superseded) {
          const checkUntil = Date.now() + 1000 * election.checkWindowS;
          await checks?.showCodes?.(receipt.counter, return_codes);
          showCast(election, receipt, part, checks, checkUntil);
          askBeforeLeaving(false);
          return rest();
        }
        show(superseded, { receipt: part });
      }
      break;
    } catch (error) {
      if (error instanceof RefusalError) {
        await showRefused(election, sent, error);
        break;
      }
      if (!(error instanceof SilenceError)) throw error;
      const slots = { reason: error.wording, words: wordsOf(election, sent) };
      show(sent.nonce ? "test-unconfirmed" : "unconfirmed", slots);
    }
    if ((await pressed()) === "finish") return "finish";
  }
  // After a test, the voter has still not voted.
  askBeforeLeaving(Boolean(sent.nonce));
  return pressed();
}

/** @param {Election} election @param {SentBallot} sent */
async function receiptFor(election, { data, claim, nonce }) {
  const headers = {
    "Ballotmesh-Claim": JSON.stringify(claim),
    ...(nonce && { "Ballotmesh-Nonce": nonce }),
  };
  const answer = /** @type {Receipt & {superseded?: string, return_codes?: unknown}} */ (
    await election.ask("ballot", fromBase64(data), headers)
  );
  const code = fromBase64(claim.ballot_code);
  const isStored = answer?.counter === claim.counter && (await election.honours(answer, code));
  if (isStored && (nonce || (await election.hasLogged(answer)))) return answer;
  throw new SilenceError(_("The answer was not signed by the ballot box."));
}

/** @param {Election} election @param {SentBallot} sent */
const wordsOf = (election, sent) => trackingList(election, fromBase64(sent.claim.ballot_code));

/** @param {Election} election @param {SentBallot} sent @param {string | null} checkLink */
function showTested(election, sent, checkLink) {
  show("tested", { words: wordsOf(election, sent), check: checkLink && secondDevice(checkLink) });
}

/**
 * @param {Election} election
 * @param {Receipt} receipt
 * @param {Node} part
 * @param {Checks | null} checks
 * @param {number} checkUntil In Unix milliseconds.
 */
function showCast(election, receipt, part, checks, checkUntil) {
  const leftMs = checkUntil - Date.now();
  show("cast", {
    replaces: receipt.counter > 1 ? "" : null,
    receipt: part,
    "codes-gone": election.hasReturnCodes && !checks ? "" : null,
    minutes: ngettext(
      "For %(num)s minute, another device can fetch your ballot and show what it says.",
      "For %(num)s minutes, another device can fetch your ballot and show what it says.",
      Math.round(leftMs / 60_000),
    ),
    check: checks && secondDevice(checks.checkLink),
  });
  const check = find("main details", Element);
  if (checks) setTimeout(() => check.remove(), leftMs);
  else check.remove();
}

/** @param {Election} election @param {SentBallot} sent @param {RefusalError} refusal */
async function showRefused(election, { receipt, proxy }, { wording, standing }) {
  if (receipt)
    return show("lost", { reason: wording, receipt: receiptPart(election, receipt, proxy) });
  // Or a reload could cast a ballot that the voter was told is not cast.
  dropBallot(election.fingerprint);
  show("refused", { reason: wording, standing: await standingPart(election, standing, proxy) });
}
