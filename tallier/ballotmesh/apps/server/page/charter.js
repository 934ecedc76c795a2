// Reads a charter or a panel from the very bytes that its digest is a hash of. docs/protocol.md has
// the layouts.

/** @import { Wording } from "./language/wording.js" */
/** @import { Bytes } from "./bytes.js" */

import { equal, reader, taggedHash, toHex, toNumber } from "./bytes.js";
import { _ } from "./language/phrases.js";

export const DIGEST_BYTES = 32;
const ID_BYTES = 16;
const KEY_BYTES = 32;
const NUMBER_BYTES = 4;
// By their numbers on the wire.
const SUITES = ["", "standard", "p256"];

/**
 * Keys are in hexadecimal, so that terms can be compared as text.
 * @typedef {{suite: string, policy: number, quorum: number, tallierKey: string,
 *   registrarKey: string, fewestBallots: number, mostChallenged: number}} Terms
 * @typedef {{number: number, key: string, name: string}} Member
 * @typedef {ReturnType<typeof readCharter>} Charter
 * @typedef {ReturnType<typeof readPanel>} PanelCharter
 */

/** @param {Bytes} bytes */
export function readCharter(bytes) {
  const fields = fieldsOf(bytes, _("the charter is cut short"));
  const id = fields.take(ID_BYTES);
  // The attempt.
  fields.take(NUMBER_BYTES);
  return {
    id,
    ...readShared(fields),
    manifestDigest: fields.take(DIGEST_BYTES),
    manifestHash: fields.take(DIGEST_BYTES),
  };
}

/** Then the second half of the election's id is a hash of the first. @param {Charter} charter */
export async function choosesReturnCodes({ id }) {
  const half = ID_BYTES / 2;
  const digest = await taggedHash("return codes", id.slice(0, half));
  return equal(id.slice(half), digest.slice(0, half));
}

/** @param {Bytes} bytes */
export function readPanel(bytes) {
  const fields = fieldsOf(bytes, _("the panel is cut short"));
  fields.take(ID_BYTES);
  return { ...readShared(fields), mostPolls: fields.number(), bareQuorum: fields.number() === 1 };
}

/** @param {Bytes} bytes */
export function readSuccession(bytes) {
  const { take, number, sized } = fieldsOf(bytes, _("a succession is cut short"));
  // The founding digest and the step's number, which the previous digest covers.
  take(DIGEST_BYTES + NUMBER_BYTES);
  const previous = take(DIGEST_BYTES);
  /** @type {Member} */
  const successor = {
    number: number(),
    key: toHex(take(KEY_BYTES)),
    name: new TextDecoder().decode(sized()),
  };
  return { previous, successor };
}

/** @param {ReturnType<typeof fieldsOf>} fields */
function readShared({ take, number, sized }) {
  const text = () => new TextDecoder().decode(sized());
  const title = text();
  const [suite, policy, quorum] = [SUITES[number()] ?? "", number(), number()];
  /** @type {Member[]} */
  const roster = [];
  for (let left = number(); left > 0; left--) {
    roster.push({ number: number(), key: toHex(take(KEY_BYTES)), name: text() });
  }
  /** @type {Terms} */
  const terms = {
    suite,
    policy,
    quorum,
    tallierKey: toHex(take(KEY_BYTES)),
    registrarKey: toHex(sized()),
    fewestBallots: number(),
    mostChallenged: number(),
  };
  return { title, roster, terms };
}

/** @param {Bytes} bytes @param {Wording} shortfall */
function fieldsOf(bytes, shortfall) {
  const take = reader(bytes, shortfall);
  const number = () => Number(toNumber(take(NUMBER_BYTES)));
  return { take, number, sized: () => take(number()) };
}
