// What the page says, in no language yet. A phrase is plain data, so the worker can send one, and
// it is put into words when it is shown and again whenever the voter changes language.

/** @import { Phrase, Values, Wording } from "./wording.js" */

/** @param {string} message @param {Values} values @returns {Phrase} */
export function _(message, values = {}) {
  return { message, values };
}

/** @param {string} context @param {string} message @param {Values} values @returns {Phrase} */
export function pgettext(context, message, values = {}) {
  return { context, message, values };
}

/**
 * `num` is the count.
 * @param {string} message
 * @param {string} plural
 * @param {number} count
 * @param {Values} values
 * @returns {Phrase}
 */
export function ngettext(message, plural, count, values = {}) {
  return { message, plural, count, values };
}

/** One that a voter may be shown. */
export class WordedError extends Error {
  /** @param {Wording} wording */
  constructor(wording) {
    super(JSON.stringify(wording));
    this.wording = wording;
  }
}

/** What the browser itself throws is quoted. @param {unknown} error @returns {Wording} */
export function wordingOf(error) {
  if (error instanceof WordedError) return error.wording;
  return { text: error instanceof Error ? error.message : String(error), language: "en" };
}
