// Who has held each number of the panel. A spare counts only with a quorum of holders' signatures.

/** @import { Bytes } from "../bytes.js" */
/** @import { PanelCharter } from "../charter.js" */

import { equal, fromBase64, fromHex, taggedHash } from "../bytes.js";
import { readSuccession } from "../charter.js";
import { _, WordedError } from "../language/phrases.js";
import { signatureHolds } from "../signatures.js";

/**
 * @typedef {{succession: string,
 *   approvals: {guardian: number, signature: string}[]}} SuccessionDescription
 */

/**
 * By number, with the officer's keys first. The last of each is the present one.
 * @param {PanelCharter} panel
 * @param {Bytes} panelDigest
 * @param {SuccessionDescription[]} successions
 */
export async function holdersOf(panel, panelDigest, successions) {
  const officer = { number: 0, key: panel.terms.tallierKey, name: "" };
  const holders = [officer, ...panel.roster].map((member) => [member]);
  let last = panelDigest;
  for (const { succession, approvals } of successions) {
    const bytes = fromBase64(succession);
    const { previous, successor } = readSuccession(bytes);
    const digest = await taggedHash("succession", bytes);
    const approvers = new Set();
    for (const { guardian, signature } of approvals) {
      const maySay = Number.isInteger(guardian) && guardian > 0 && guardian !== successor.number;
      const key = maySay && holders[guardian]?.at(-1)?.key;
      const approval = await taggedHash("succession approval", digest, guardian);
      if (key && (await signatureHolds(fromBase64(signature), fromHex(key), approval))) {
        approvers.add(guardian);
      }
    }
    if (!equal(previous, last) || approvers.size < panel.terms.quorum) {
      throw new WordedError(_("this meeting's guardians did not approve a change among them"));
    }
    holders[successor.number].push(successor);
    last = digest;
  }
  return holders;
}
