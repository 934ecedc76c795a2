// Shows one of index.html's screens at a time. Other people's text goes in only as text.

/** @import { Wording } from "./language/wording.js" */
/** @import { Election } from "./election.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Answer, Contest, Style, Votes } from "./suites/suite.js" */

import { ranksOf } from "./answers.js";
import { headingsOf, labelOf, rulesOf, textOf } from "./ballot-texts.js";
import { translateMarkup } from "./language/markup.js";
import { _ } from "./language/phrases.js";
import { languageAmong } from "./language/preference.js";
import { keepWorded, plain, reword, saidIn, say, sayAs } from "./language/saying.js";
import { directionOf } from "./language/tags.js";

// The second tap of a double tap comes within this time.
const DOUBLE_TAP_MS = 500;

/**
 * @typedef {Record<string, Wording | null>} Slots
 * @typedef {{isMeeting: boolean, poll: Election | null, proxy: number}} Scene
 */

let tapTimer = 0;
/** @type {Scene} */
let scene = { isMeeting: false, poll: null, proxy: 0 };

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

/**
 * Fills each `data-slot`, and removes one that is given null. "" leaves it as it is.
 * What is `data-only` for a meeting or
 * for a lone election is left out of the other, and `data-for-proxy` has a proxy's words.
 * @param {string} id
 * @param {Slots} slots
 */
export function stamp(id, slots = {}) {
  const copy = document.importNode(find(`template#${id}`, HTMLTemplateElement).content, true);
  const otherKind = scene.isMeeting ? "lone" : "meeting";
  for (const part of copy.querySelectorAll(`[data-only="${otherKind}"]`)) part.remove();
  // Found first, in case a translation leaves one out.
  const places = Object.keys(slots).map((name) => find(`[data-slot="${name}"]`, Element, copy));
  translateMarkup(copy, scene.proxy);
  for (const [at, content] of Object.values(slots).entries()) {
    if (content === null) places[at].remove();
    else if (content instanceof Node) places[at].append(content);
    else if (content !== "") say(places[at], content);
  }
  return copy;
}

/** @template Item @param {string} id @param {Item[]} items @param {(item: Item) => Slots} slotsOf */
export function stampEach(id, items, slotsOf) {
  const list = document.createDocumentFragment();
  for (const item of items) list.append(stamp(id, slotsOf(item)));
  return list;
}

/** Says over every later screen which poll it is of, and whose ballot. @param {Scene} next */
export function setScene(next) {
  scene = next;
  const { poll, proxy } = scene;
  const banner = find("#banner", HTMLElement);
  banner.hidden = !poll;
  banner.replaceChildren(
    stamp("poll-banner", {
      number: poll?.number ?? 0,
      proxy: proxy ? _("Proxy %(proxy)s", { proxy }) : null,
    }),
  );
  say(find("#poll-title", HTMLElement), poll?.title ?? "");
  document.body.classList.toggle("proxy", proxy > 0);
}

/** A screen reader says it, and the voter stays where they are. @param {Wording[]} sentences */
export function showNews(sentences) {
  const news = find("#news", HTMLElement);
  if (plain(saidIn(news)) !== plain(sentences)) say(news, sentences);
}

/** Moves the focus to the heading, so that a screen reader says where the voter now stands.
 * @param {string} id
 * @param {Slots} [slots]
 */
export function show(id, slots) {
  const main = find("main", HTMLElement);
  main.replaceChildren(stamp(id, slots));
  reword(main);
  ignoreTapsBriefly(main);
  const heading = find("main h1", HTMLElement);
  const own = saidIn(heading);
  // Translators: a screen reader says this before each heading.
  const poll = scene.poll ? _("Poll %(number)s:", { number: scene.poll.number }) : "";
  if (poll) say(heading, [find("span", Element, stamp("spoken-poll", { poll })), own]);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  keepWorded(main, "title", () => {
    document.title = plain([poll, own]);
  });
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

/** Returns what moves the bar. @param {Wording} heading @param {Wording} advice */
export function showWork(heading, advice = _("Wait for the ballot box to answer.")) {
  show("working", { heading, advice });
  const bar = find("main progress", HTMLProgressElement);
  return (/** @type {number} */ share) => {
    bar.value = share;
  };
}

/** A form is not sent while this gives a reason. Returns what asks it again. @param {HTMLInputElement} input @param {() => Wording} objection */
export function holdBack(input, objection) {
  const draw = () => input.setCustomValidity(plain(objection()));
  keepWorded(input, "validity", draw);
  input.addEventListener("input", draw);
  return draw;
}

/** A contest on the ballot paper, without its choices. @param {Contest} contest @param {Wording} rule */
export function contestFrame(contest, rule) {
  const slots = { ...headingsOf(contest), text: textOf(contest), rules: rulesOf(contest), rule };
  return laidOutFor(contest, stamp("contest", slots));
}

/** In the direction of the ballot's language, even where our words are in another. @param {Contest} contest @param {DocumentFragment} part */
export function laidOutFor({ languages }, part) {
  for (const child of languages ? part.children : []) {
    sayAs(child, "dir", () => directionOf(languageAmong(languages ?? [])));
  }
  return part;
}

/** @param {number} limit */
export const markingRule = (limit) =>
  limit === 1 ? _("Choose one") : _("Choose up to %(limit)s", { limit });

/** @param {number} limit */
export const tooMany = (limit) => _("You have chosen %(limit)s. Unmark one first.", { limit });

/** @param {Wording} name @param {Wording} statement */
export function statementOf(name, statement) {
  const part = stamp("statement", { statement });
  sayAs(find("summary", HTMLElement, part), "aria-label", _("Statement of %(name)s", { name }));
  return part;
}

/** @param {Style} style @param {Votes} votes */
export function choicesList(style, { marks, answers }) {
  const list = document.createDocumentFragment();
  for (const contest of style.contests) {
    const part = stamp("summary-contest", { ...headingsOf(contest), text: textOf(contest) });
    const marked = contest.selections.filter(({ id }) => marks.get(contest.id)?.has(id));
    const answer = answers?.get(contest.id);
    if (answer === null) part.append(stamp("summary-spoiled"));
    else
      part.append(
        ...summaryOf(contest, answer ?? marked.map(({ id }) => ({ id, isLevel: false }))),
      );
    list.append(laidOutFor(contest, part));
  }
  return list;
}

/** @param {Contest} contest @param {Answer} answer */
function summaryOf(contest, answer) {
  const ranks = contest.ranked_by ? ranksOf(answer) : [];
  const lines = answer.map((entry, at) =>
    stamp("summary-choice", {
      rank: ranks[at] ? `${ranks[at]}. ` : null,
      name: labelOf(contest, entry),
      written: entry.name ? "" : null,
    }),
  );
  const listed = answer.filter(({ id }) => id).length;
  const left = contest.ranked_by
    ? contest.selections.length - listed
    : contest.limit - answer.length;
  const gap = contest.ranked_by
    ? _("Not ranked: %(left)s", { left })
    : _("Marks left unused: %(left)s", { left });
  if (!answer.length) return [stamp("summary-gap", { name: _("Left blank") })];
  return left ? [...lines, stamp("summary-gap", { name: gap })] : lines;
}

/** @param {Election} election @param {Bytes} code */
export const trackingList = (election, code) =>
  stampEach("tracking-word", election.trackingWords(code), (word) => ({ word }));
