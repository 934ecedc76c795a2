// Values that each language writes in its own way.

/** @import { Choosing, Wording } from "./wording.js" */

import { WordedError, wordingOf } from "./phrases.js";
import { plain } from "./saying.js";

/** In the device's own time zone. @param {number} seconds Since 1970. @returns {Choosing} */
export const moment = (seconds) => (locale) =>
  new Intl.DateTimeFormat(locale, {
    day: "numeric",
    month: "long",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  }).format(1000 * seconds);

/** With every digit kept. @param {string} english Such as "1,200.5". @returns {Choosing} */
export const figure = (english) => (locale) => {
  const parts = new Intl.NumberFormat(locale).formatToParts(1_000_000.5);
  return english.replace(/[,.]/g, (mark) => {
    const kind = mark === "," ? "group" : "decimal";
    return parts.find(({ type }) => type === kind)?.value ?? mark;
  });
};

/** @param {Wording[]} items @param {Intl.ListFormatType} type @returns {Choosing} */
export const listOf = (items, type) => (locale) =>
  new Intl.ListFormat(locale, { type }).format(items.map(plain));

/** Without a full stop, to follow "The cause:". @param {unknown} error @returns {Wording} */
export const causeOf = (error) =>
  error instanceof WordedError ? () => plain(error.wording).replace(/\.$/, "") : wordingOf(error);
