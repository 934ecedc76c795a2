// Shows one of index.html's screens at a time. Other people's text goes in only as text.

/** @import { Election } from "./election.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Contest, Marks, Style } from "./suites/suite.js" */

// The second tap of a double tap comes within this time.
const DOUBLE_TAP_MS = 500;

let tapTimer = 0;

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} within
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Fills each `data-slot`, and removes one that is given null.
 * @param {string} id
 * @param {Record<string, string | Node | null>} slots
 */
export function stamp(id, slots = {}) {
  const copy = document.importNode(find(`template#${id}`, HTMLTemplateElement).content, true);
  for (const [name, content] of Object.entries(slots)) {
    const slot = find(`[data-slot="${name}"]`, Element, copy);
    if (content === null) slot.remove();
    else slot.append(content);
  }
  return copy;
}

/** Moves the focus to the heading, so that a screen reader says where the voter now stands.
 * @param {string} id
 * @param {Record<string, string | Node | null>} [slots]
 */
export function show(id, slots) {
  const main = find("main", HTMLElement);
  main.replaceChildren(stamp(id, slots));
  ignoreTapsBriefly(main);
  const heading = find("main h1", HTMLElement);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.title = heading.textContent ?? "";
}

/** A tap that was meant for the screen before must not land on this one. @param {Element} main */
function ignoreTapsBriefly(main) {
  main.classList.add("ignoring-taps");
  clearTimeout(tapTimer);
  tapTimer = setTimeout(() => main.classList.remove("ignoring-taps"), DOUBLE_TAP_MS);
}

/** The value of the button that the voter presses next. @returns {Promise<string>} */
export function pressed() {
  return new Promise((resolve) => {
    find("main form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      resolve(event.submitter instanceof HTMLButtonElement ? event.submitter.value : "");
    };
  });
}

/** Returns what moves the bar. @param {string} heading @param {string} advice */
export function showWork(heading, advice) {
  show("working", { heading, advice });
  const bar = find("main progress", HTMLProgressElement);
  return (/** @type {number} */ share) => {
    bar.value = share;
  };
}

/** @param {Contest} contest */
export const wording = ({ name, title, subtitle }) =>
  stamp("wording", { name, title: title || null, subtitle: subtitle || null });

/** @param {Style} style @param {Marks} marks */
export function choicesList(style, marks) {
  const list = document.createDocumentFragment();
  for (const contest of style.contests) {
    const marked = contest.selections.filter(({ id }) => marks.get(contest.id)?.has(id));
    list.append(stamp("summary-contest", { wording: wording(contest) }));
    list.append(...marked.map(({ label }) => stamp("summary-choice", { name: label })));
    if (marked.length < contest.limit) {
      const name = marked.length
        ? `Marks left unused: ${contest.limit - marked.length}`
        : "Left blank";
      list.append(stamp("summary-gap", { name }));
    }
  }
  return list;
}

/** @param {Election} election @param {Bytes} code */
export function trackingList(election, code) {
  const list = document.createDocumentFragment();
  list.append(...election.trackingWords(code).map((word) => stamp("tracking-word", { word })));
  return list;
}
