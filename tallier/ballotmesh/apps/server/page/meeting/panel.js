// The panel that the letter pins, and its polls. A poll's key and wording are taken only with its
// guardians' signatures, on a charter that the panel's boards would have joined.

/** @import { Bytes } from "../bytes.js" */
/** @import { Charter, Member, PanelCharter } from "../charter.js" */
/** @import { KeyDescription, PageDescription } from "../election.js" */
/** @import { SuccessionDescription } from "./successions.js" */
/** @import { Style } from "../suites/suite.js" */

import { ask } from "../api.js";
import { concat, equal, fromBase64, fromHex, sha256, taggedHash } from "../bytes.js";
import { readCharter, readPanel } from "../charter.js";
import { Election, keyDigestOf } from "../election.js";
import { pinnedFingerprint } from "../fingerprint.js";
import { _, WordedError, wordingOf } from "../language/phrases.js";
import { offerLanguages } from "../language/preference.js";
import { signatureHolds } from "../signatures.js";
import { printable } from "../text.js";
import { readManifest } from "./manifest.js";
import { holdersOf } from "./successions.js";

/**
 * @typedef {PageDescription & {panel: string, languages: string[]}} PanelDescription The
 *   languages are only for the menu, until a poll brings its own.
 * @typedef {KeyDescription & {manifest: string, successions?: SuccessionDescription[],
 *   guardians: {panel_number: number, signature: string}[]}} PollDescription
 */

/** The server has offered a poll that is not the panel's. */
export class ForgeryError extends WordedError {}

export class Poll extends Election {
  /** From the signed manifest, by their ids. @type {Map<unknown, Style>} */
  styles = new Map();

  /** An answer only names the style. @param {unknown} id */
  paper(id) {
    const style = this.styles.get(id);
    if (!style)
      throw new WordedError(_("poll %(number)s has no such ballot paper", { number: this.number }));
    return style;
  }
}

export class Panel {
  #description;
  #charter;
  /** @type {Map<number, Poll>} */
  #polls = new Map();

  /** @param {PanelDescription} description @param {Bytes} digest @param {Bytes | null} pinned */
  constructor(description, digest, pinned) {
    this.digest = digest;
    this.fingerprint = pinnedFingerprint(digest, pinned);
    this.#description = description;
    this.#charter = readPanel(fromBase64(description.panel));
    this.title = printable(this.#charter.title);
    this.suite = this.#charter.terms.suite;
  }

  /** @param {PanelDescription} description @param {Bytes | null} pinned */
  static async described(description, pinned) {
    return new Panel(description, await taggedHash("panel", fromBase64(description.panel)), pinned);
  }

  /** A number keeps the first poll that it was seen with. @param {number} number */
  async poll(number) {
    const known = this.#polls.get(number);
    if (known) return known;
    const description = /** @type {PollDescription} */ (await ask(`polls/${number}`));
    const poll = await this.#accept(number, description).catch((error) => {
      throw new ForgeryError(wordingOf(error));
    });
    this.#polls.set(number, poll);
    offerLanguages(poll.languages);
    return poll;
  }

  /** @param {number} number @param {PollDescription} description */
  async #accept(number, description) {
    const bytes = fromBase64(description.charter);
    const charter = readCharter(bytes);
    const seats = description.guardians.map(({ panel_number }) => panel_number);
    const holders = await holdersOf(this.#charter, this.digest, description.successions ?? []);
    requireTerms(this.#charter, charter, number, holders[0]);
    requireGuardians(this.#charter, charter, seats, holders);
    // Made from the pinned panel and the number that the voter is shown, so no other poll fits.
    const own = await taggedHash("charter", bytes);
    const digest = await taggedHash("poll", this.digest, number, own, ...seats);
    const keyDigest = await keyDigestOf(digest, description);
    for (const [index, { key }] of charter.roster.entries()) {
      const signature = fromBase64(description.guardians[index].signature);
      const live = await liveDigest(digest, index + 1, keyDigest);
      if (!(await signatureHolds(signature, fromHex(key), live))) {
        throw new WordedError(_("this meeting's guardians did not sign its key"));
      }
    }
    const manifest = fromBase64(description.manifest);
    if (!equal(await sha256(manifest), charter.manifestDigest)) {
      throw new WordedError(_("its wording is not what its guardians signed"));
    }
    const { titles, styles } = await readManifest(manifest);
    // Nobody signed the panel's description, so none of it may replace what was just checked.
    const { check_window_s, words } = this.#description;
    const whole = {
      ...description,
      check_window_s,
      words,
      titles,
      opens_at: null,
      closes_at: null,
    };
    return Object.assign(new Poll(whole, charter, keyDigest, this.fingerprint), { number, styles });
  }
}

/**
 * @param {PanelCharter} panel
 * @param {Charter} charter
 * @param {number} number
 * @param {Member[]} officers
 */
function requireTerms(panel, charter, number, officers) {
  if (!(Number.isInteger(number) && number >= 1 && number <= panel.mostPolls)) {
    throw new WordedError(_("the meeting may not hold so many polls"));
  }
  const tallierKey = officers.find(({ key }) => key === charter.terms.tallierKey)?.key;
  if (JSON.stringify(charter.terms) !== JSON.stringify({ ...panel.terms, tallierKey })) {
    throw new WordedError(_("its terms are not the meeting's"));
  }
}

/**
 * @param {PanelCharter} panel
 * @param {Charter} charter
 * @param {number[]} seats In the panel.
 * @param {Member[][]} holders Of each seat.
 */
function requireGuardians(panel, { roster, terms }, seats, holders) {
  const areMembers = roster.every(({ number, key, name }, index) => {
    const hasHeld = holders[seats[index]]?.some((one) => one.key === key && one.name === name);
    return number === index + 1 && hasHeld;
  });
  const areDistinct = seats.every((seat, index) => seat > (seats[index - 1] ?? 0));
  if (seats.length !== roster.length || !areMembers || !areDistinct) {
    throw new WordedError(_("its guardians are not this meeting's"));
  }
  // Any two majorities share a board, which joins each number only once.
  const majority = Math.floor(panel.roster.length / 2) + 1;
  if (roster.length < Math.max(majority, terms.quorum + (panel.bareQuorum ? 0 : 1))) {
    throw new WordedError(_("it has too few guardians"));
  }
}

/**
 * Of a guardian's `Live` message, which a board writes in only this way.
 * @param {Bytes} charterDigest
 * @param {number} guardian
 * @param {Bytes} keyDigest
 */
function liveDigest(charterDigest, guardian, keyDigest) {
  /** @param {number} field @param {number} value Below 128. */
  const small = (field, value) => Uint8Array.of(field << 3, value);
  /** @param {number} field @param {Bytes} value */
  const sized = (field, value) => concat([Uint8Array.of((field << 3) | 2, value.length), value]);
  const [version, charter, sender] = [small(1, 1), sized(2, charterDigest), small(3, guardian)];
  return taggedHash("message", version, charter, sender, sized(15, sized(1, keyDigest)));
}
