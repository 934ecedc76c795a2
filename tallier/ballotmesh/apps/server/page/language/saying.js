// Puts wording into elements, and words them anew where they stand when the language changes. No
// screen is built again, so marks, typed text, the focus and open sections stay as they are.
// Neither a translation nor a value is ever parsed as HTML.

/** @import { Phrase, Quotation, Wording } from "./wording.js" */

import { catalogues, messages } from "./catalogues.js";
import { ENGLISH, pageLanguage, preference } from "./preference.js";
import { directionOf, wellFormed } from "./tags.js";

const PIECES = /(%\(\w+\)s|%%|<\/?strong>)/;
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const PLACES = new Map(messages.map((message, place) => [message, place]));

/** @type {WeakMap<Element, Map<string, () => void>>} */
const drawings = new WeakMap();
/** @type {WeakMap<Element, Wording>} */
const contents = new WeakMap();
let language = pageLanguage();

preference.addEventListener("change", () => {
  language = pageLanguage();
  reword(document);
});

/** Also for what was made before a change, and is shown after it. @param {ParentNode} within */
export function reword(within) {
  for (const element of within.querySelectorAll("*")) {
    for (const draw of drawings.get(element)?.values() ?? []) draw();
  }
}

/**
 * Draws now, and at each change of language.
 * @param {Element} element
 * @param {string} aspect A later drawing of the same aspect takes this one's place.
 * @param {() => void} draw
 */
export function keepWorded(element, aspect, draw) {
  drawings.set(element, (drawings.get(element) ?? new Map()).set(aspect, draw));
  draw();
}

/** @param {Element} element @param {Wording} wording */
export function say(element, wording) {
  contents.set(element, wording);
  keepWorded(element, "content", () => fill(element, wording));
}

/** @param {Element} element */
export const saidIn = (element) => contents.get(element) ?? "";

/** @param {Element} element @param {string} attribute @param {Wording} wording */
export function sayAs(element, attribute, wording) {
  keepWorded(element, attribute, () => element.setAttribute(attribute, plain(wording)));
}

/** As it reads now, for where there can be no markup. @param {Wording} wording */
export function plain(wording) {
  const holder = document.createElement("span");
  fill(holder, wording);
  const mixesDirections = RIGHT_TO_LEFT.test(holder.textContent ?? "");
  for (const value of mixesDirections ? holder.querySelectorAll("bdi") : []) {
    value.prepend("\u2068");
    value.append("\u2069");
  }
  return holder.textContent ?? "";
}

// The page's English is British.
const locale = () => (language === ENGLISH ? "en-GB" : language);

/** @param {Element} element @param {Wording} wording */
function fill(element, wording) {
  if (typeof wording === "function") fill(element, wording(locale()));
  else if (typeof wording !== "object") element.textContent = String(wording);
  else if (wording instanceof Node) element.replaceChildren(wording);
  else if (Array.isArray(wording)) fillWithSentences(element, wording);
  else if ("text" in wording) quote(element, wording);
  else fillWithPhrase(element, wording);
}

/** @param {Element} element @param {Wording[]} sentences */
function fillWithSentences(element, sentences) {
  const parts = sentences.filter(Boolean).flatMap((one) => [" ", filled("span", one)]);
  element.replaceChildren(...parts.slice(1));
  mark(element, language, directionOf(language));
}

/** A name may be in another script, and a manifest may only claim to be English. @param {Element} element @param {Quotation} quotation */
function quote(element, { text, language }) {
  element.textContent = text;
  const isRightToLeft = directionOf(language) === "rtl" && RIGHT_TO_LEFT.test(text);
  mark(element, wellFormed(language), isRightToLeft ? "rtl" : "auto");
}

/** @param {Element} element @param {Phrase} phrase */
function fillWithPhrase(element, phrase) {
  const [translated, { message, plural, count }] = [translationOf(phrase), phrase];
  const text = translated ?? (plural && count !== 1 ? plural : message);
  /** @type {Phrase["values"]} */
  const values = { num: count?.toLocaleString(locale()) ?? "", ...phrase.values };
  element.replaceChildren();
  let into = element;
  for (const piece of text.split(PIECES).filter(Boolean)) {
    const name = /^%\((\w+)\)s$/.exec(piece)?.[1];
    if (name) into.append(valueNode(values[name] ?? ""));
    else if (piece === "<strong>") into = element.appendChild(document.createElement("strong"));
    else if (piece === "</strong>") into = element;
    else into.append(piece === "%%" ? "%" : piece);
  }
  const spoken = translated ? language : ENGLISH;
  mark(element, spoken, directionOf(spoken));
}

/** @param {Phrase} phrase @returns {string | undefined} */
function translationOf({ context, message, count }) {
  const [catalogue, key] = [catalogues[language], context ? `${context}\u0004${message}` : message];
  const forms = catalogue?.translations[PLACES.get(key) ?? -1];
  if (count === undefined) return forms?.[0];
  return forms?.[catalogue.plural_forms[count < 200 ? count : 100 + (count % 100)]];
}

/** It is isolated, so that its direction cannot reorder the sentence. @param {Wording} value */
function valueNode(value) {
  if (typeof value === "number") return String(value);
  return value instanceof Node ? value : filled("bdi", value);
}

/** @param {string} tag @param {Wording} wording */
function filled(tag, wording) {
  const element = document.createElement(tag);
  fill(element, wording);
  return element;
}

/** @param {Element} element @param {string} tag @param {string} direction */
function mark(element, tag, direction) {
  element.setAttribute("lang", tag);
  element.setAttribute("dir", direction);
}
