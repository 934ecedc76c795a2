// The messages in index.html, as tools/catalogues/page_markup.py finds them. An element with words
// of its own is one message. Each `data-slot` in it is a value, and its only other markup is <strong>.

/** @import { Values } from "./wording.js" */

import { say, sayAs } from "./saying.js";

/** Call it before any slot is filled. @param {ParentNode} within @param {number} proxy 0 for none. */
export function translateMarkup(within, proxy = 0) {
  for (const element of within.querySelectorAll("*")) {
    const label = element.getAttribute("aria-label");
    if (label) sayAs(element, "aria-label", { message: label, values: {} });
    // The parts of a message have left the tree by now.
    if (!(within.contains(element) && hasWords(element))) continue;
    /** @type {Values} */
    const values = { proxy };
    const own = messageIn(element, values)
      .replace(/[ \n]+/g, " ")
      .trim();
    say(element, { message: (proxy && element.getAttribute("data-for-proxy")) || own, values });
  }
}

/** @param {Element} element */
const hasWords = (element) =>
  [...element.childNodes].some((node) => node instanceof Text && /\p{L}/u.test(node.data));

/** @param {Node} parent @param {Values} values Gains its slots. @returns {string} */
function messageIn(parent, values) {
  const pieces = [...parent.childNodes].map((node) => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element)) return "";
    const slot = node.getAttribute("data-slot");
    if (!slot) return `<strong>${messageIn(node, values)}</strong>`;
    values[slot] = node;
    return `%(${slot})s`;
  });
  return pieces.join("");
}
