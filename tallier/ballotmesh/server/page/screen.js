// Shows one of index.html's screens at a time. Other people's text goes in only as text.

/** @import { Election } from "./election.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Marks, Style } from "./suites/suite.js" */

import { qrModules } from "./qr.js";

const QUIET_MODULES = 4;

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
  find("main", HTMLElement).replaceChildren(stamp(id, slots));
  const heading = find("main h1", HTMLElement);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.title = heading.textContent ?? "";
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

/** @param {Style} style @param {Marks} marks */
export function choicesList(style, marks) {
  const list = document.createDocumentFragment();
  for (const contest of style.contests) {
    const marked = contest.selections.filter(({ id }) => marks.get(contest.id)?.has(id));
    list.append(stamp("summary-contest", { name: contest.name }));
    list.append(...marked.map(({ name }) => stamp("summary-choice", { name })));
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

/** The link as a QR code, and as text for whoever cannot use a camera. @param {string} link */
export function secondDevice(link) {
  const part = stamp("second-device");
  const [picture, modules] = [find("svg", SVGSVGElement, part), qrModules(link)];
  find("input", HTMLInputElement, part).value = link;
  if (!modules) {
    picture.remove();
    return part;
  }
  const side = modules.length + 2 * QUIET_MODULES;
  const squares = modules.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  picture.setAttribute("viewBox", `${-QUIET_MODULES} ${-QUIET_MODULES} ${side} ${side}`);
  find("path", SVGPathElement, picture).setAttribute("d", squares.join(""));
  return part;
}
