// A receipt as the voter sees it: the tracking code, and a file to save.

/** @import { Election, Receipt } from "./election.js" */

import { fromBase64 } from "./bytes.js";
import { pgettext } from "./language/phrases.js";
import { plain, sayAs } from "./language/saying.js";
import { find, stamp, trackingList } from "./screen.js";

/** @param {Election} election @param {Receipt} receipt */
export function receiptPart(election, receipt, proxy = 0) {
  const code = fromBase64(receipt.ballot_code);
  const part = stamp("receipt", { words: trackingList(election, code) });
  const words = election.trackingWords(code).join(" ");
  const poll = election.number || undefined;
  const file = JSON.stringify({ ...receipt, poll, tracking_code: words }, null, 1);
  const download = find("a[download]", HTMLAnchorElement, part);
  sayAs(download, "download", () => `${plain(fileName(election.number, proxy))}.json`);
  download.href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
  return part;
}

/** @param {number} poll @param {number} proxy */
function fileName(poll, proxy) {
  if (proxy)
    return pgettext("file name", "ballot-receipt-poll-%(poll)s-proxy-%(proxy)s", { poll, proxy });
  if (poll) return pgettext("file name", "ballot-receipt-poll-%(poll)s", { poll });
  return pgettext("file name", "ballot-receipt");
}

/**
 * For the ballot that the box says was the last with this code. Null unless the box signed it.
 * @param {Election} election
 * @param {Receipt | null} receipt
 */
export async function standingPart(election, receipt, proxy = 0) {
  if (!receipt || !(await election.honours(receipt, fromBase64(receipt.ballot_code)))) return null;
  return stamp("standing", {
    counter: receipt.counter,
    receipt: receiptPart(election, receipt, proxy),
  });
}
