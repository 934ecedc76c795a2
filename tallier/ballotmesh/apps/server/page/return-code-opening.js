// Opens the return codes of what a ballot holds. protocol/return_codes/transfer.py explains how.

/** @import { Contest, EncryptedBallot, Marks, Style, Suite } from "./suites/suite.js" */

import { isMixed } from "./answers.js";
import { fromBase64, taggedHash, toNumber } from "./bytes.js";

const CODES = 10n ** 8n;

/**
 * @typedef {{element: string, sealed: number[]}} Transfer The server's word.
 * @typedef {{style: Style, marks: Marks, selections: EncryptedBallot["selections"]}} Secrets
 *   Only the page that encrypted a ballot has them, and it never stores them.
 * @typedef {object} OpenedContest
 * @property {Contest} contest
 * @property {{id: string, code: number}[]} choices Those that are marked.
 * @property {number | null} count The code of their number, if the card has one.
 */

/**
 * Null if the transfer is malformed, which is settled before any mark is read. After that every
 * row opens to some code, so nothing that the page does can show which rows it opened.
 * @param {Suite} suite
 * @param {Transfer} transfer
 * @param {Secrets} secrets
 */
export async function openReturnCodes(suite, transfer, { style, marks, selections }) {
  const contests = style.contests.filter((contest) => !isMixed(contest));
  const rows = contests.reduce((sum, one) => sum + one.selections.length + countsIn(one), 0);
  const power = powersOfElement(suite, transfer, rows);
  if (!power) return null;
  /** @param {number} row @param {bigint} nonce */
  const open = async (row, nonce) => {
    const pad = toNumber(await taggedHash("return code pad", row, power(nonce))) % CODES;
    return Number((BigInt(transfer.sealed[row]) + CODES - pad) % CODES);
  };

  /** @type {OpenedContest[]} */
  const opened = [];
  let firstRow = 0;
  for (const contest of contests) {
    const nonces = selections.filter((one) => one.contest === contest.id).map(({ nonce }) => nonce);
    const choices = [];
    for (const [at, { id }] of contest.selections.entries()) {
      if (!marks.get(contest.id)?.has(id)) continue;
      choices.push({ id, code: await open(firstRow + at, nonces[at]) });
    }
    const total = nonces.reduce((sum, nonce) => sum + nonce) % suite.order;
    const countRow = firstRow + nonces.length + choices.length;
    const count = choices.length < countsIn(contest) ? await open(countRow, total) : null;
    opened.push({ contest, choices, count });
    firstRow += nonces.length + countsIn(contest);
  }
  return opened;
}

/** How many numbers of marks have a code, from 0. Where only one is valid, its choice's code serves.
 * @param {Contest} contest
 */
function countsIn({ limit, selections }) {
  const most = Math.min(limit, selections.length);
  return most > 1 ? most + 1 : 1;
}

/** @param {Suite} suite @param {Transfer} transfer @param {number} rows */
function powersOfElement(suite, { element, sealed }, rows) {
  /** @param {number} code */
  const isCode = (code) => Number.isInteger(code) && code >= 0 && code < CODES;
  if (!Array.isArray(sealed) || sealed.length !== rows || !sealed.every(isCode)) return null;
  try {
    return suite.powersOf(fromBase64(element));
  } catch {
    return null;
  }
}
