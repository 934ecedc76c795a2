// Which language the voter reads. No request depends on it: every language has arrived already.

import { keepLanguage, keptLanguage } from "../memory.js";
import { catalogues } from "./catalogues.js";
import { bestMatch, wellFormed } from "./tags.js";

export const ENGLISH = "en";
const OURS = [ENGLISH, ...Object.keys(catalogues)];

/** Sends "change" when any answer of this module may have changed. */
export const preference = new EventTarget();

let chosen = keptLanguage();
/** Of all the ballots so far. The first is the first one's main language. @type {string[]} */
let ballotLanguages = [];

const changed = () => preference.dispatchEvent(new Event("change"));
addEventListener("languagechange", changed);

const ownWishes = () => [...(chosen ? [chosen] : []), ...navigator.languages];
const wishes = () => [...ownWishes(), ...ballotLanguages.slice(0, 1)];

/** Of the page's own words. */
export function pageLanguage() {
  // Browsers add English unasked. As a second best, it yields to the ballot's main language.
  const secondBest = wishes().flatMap((tag) =>
    bestMatch([tag], [ENGLISH]) ? [...ballotLanguages.slice(0, 1), tag] : [tag],
  );
  return bestMatch([languageMenu().current, ...secondBest], OURS) ?? ENGLISH;
}

/** @param {string[]} languages A ballot's, with the main one first. */
export const languageAmong = (languages) => bestMatch(ownWishes(), languages) ?? languages[0];

/** What the voter can choose, and which of it is in force. */
export function languageMenu() {
  const ours = OURS.filter((tag) => !bestMatch([tag], ballotLanguages));
  const offered = [...ballotLanguages, ...ours];
  return { offered, current: bestMatch([...wishes(), ENGLISH], offered) ?? ENGLISH };
}

/** Null leaves it to the browser. @param {string | null} tag */
export function chooseLanguage(tag) {
  chosen = tag;
  keepChoice();
  changed();
}

/** So that it outlasts a reload. */
export const keepChoice = () => keepLanguage(chosen);

/** A server may send any text as a tag. @param {string[]} languages A ballot's, with the main one first. */
export function offerLanguages(languages) {
  const tags = languages.filter((tag) => tag && tag === wellFormed(tag));
  if (tags.every((tag) => ballotLanguages.includes(tag))) return;
  ballotLanguages = [...new Set([...ballotLanguages, ...tags])];
  changed();
}
