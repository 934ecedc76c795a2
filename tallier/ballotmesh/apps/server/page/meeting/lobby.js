// The screen between ballots: what is open, what the member may cast, and the earlier polls.

/** @import { Wording } from "../language/wording.js" */
/** @import { Agenda, Item } from "./agenda.js" */
/** @import { Entitlement, Member, Place, Standing } from "./member.js" */
/** @import { Panel, Poll } from "./panel.js" */

import { RefusalError, refusalWording } from "../api.js";
import { inVersions } from "../ballot-texts.js";
import { figure, listOf } from "../language/formats.js";
import { _, pgettext } from "../language/phrases.js";
import { keptReceipts } from "../memory.js";
import { find, show, stamp, stampEach } from "../screen.js";
import { printable } from "../text.js";
import { ForgeryError } from "./panel.js";

export const STATES = {
  // Translators: this and the next three are said of a poll.
  open: _("Open."),
  closed: _("Closed, and not counted yet."),
  counted: _("Counted."),
  withdrawn: _("Withdrawn. None of its ballots will be counted."),
};

/**
 * @typedef {{number: number, poll: Poll, place: Place}} OpenPoll
 * @typedef {{number: number, cause: Wording}} ForgedPoll
 * @typedef {object} Survey
 * @property {Standing | null} standing
 * @property {Wording} trouble Why the ballot box does not know the member.
 * @property {OpenPoll[]} open
 * @property {ForgedPoll[]} forged
 * @property {Item[]} earlier
 */

/** @param {Panel} panel @param {Member} member @param {Agenda} agenda @returns {Promise<Survey>} */
export async function survey(panel, member, agenda) {
  const earlier = agenda.items.filter(({ state }) => state !== "open").reverse();
  /** @type {Survey} */
  const found = { standing: null, trouble: "", open: [], forged: [], earlier };
  const numbers = agenda.open;
  try {
    found.standing = await member.standing(agenda.roll);
    for (const number of numbers) {
      try {
        const poll = await panel.poll(number);
        found.open.push({ number, poll, place: await member.placeIn(poll) });
      } catch (error) {
        if (!(error instanceof ForgeryError)) throw error;
        found.forged.push({ number, cause: error.wording });
      }
    }
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    found.trouble = error.wording;
  }
  return found;
}

/** The ballots that the member could cast now, and has not. @param {Survey} found */
export const uncastIn = ({ open }) =>
  open.flatMap(({ poll, place }) =>
    place.ballots
      .filter(({ refusal, cast }) => !(place.shut || refusal || cast))
      .map(({ proxy }) => ({ poll, place, proxy })),
  );

/** A button's value is "vote POLL PROXY", "look POLL" or "finish". @param {Survey} found */
export function showLobby(found) {
  const { standing, trouble, open, forged, earlier } = found;
  const hasChoice = uncastIn(found).length > 0;
  show("lobby", {
    heading: headingOf(found, hasChoice),
    waiting: hasChoice || trouble || forged.length ? null : "",
    trouble: trouble || null,
    forged: stampEach("forged-poll", forged, ({ number, cause }) => ({ number, cause })),
    open: stampEach("open-poll", open, ({ number, poll, place }) => ({
      number,
      title: poll.title,
      ballots: ballotButtons(number, place),
    })),
    given: standing?.is_given ? "" : null,
    standing: standing && standingText(standing),
    "has-earlier": earlier.length ? "" : null,
    earlier: earlierButtons(earlier),
  });
}

/** @param {Survey} found @param {boolean} hasChoice */
function headingOf({ trouble, forged }, hasChoice) {
  if (forged.length) return _("Do not trust poll %(number)s", { number: forged[0].number });
  if (trouble) return _("This code cannot vote now");
  return hasChoice ? _("Choose a ballot") : _("Waiting for the next poll");
}

/** @param {Standing} standing */
function standingText({ group, weight, proxies }) {
  const held = listOf(proxies.map(listedBallot), "conjunction");
  return [
    _("You are signed in."),
    group && _("Your group is %(group)s.", { group: printable(group) }),
    weight && _("Your own vote has the weight %(weight)s.", { weight: figure(weight) }),
    proxies.length &&
      // Translators: a list such as "proxy 1 and proxy 2".
      _("You hold %(proxies)s, as on the registrar's slip. Each has a ballot of its own.", {
        proxies: held,
      }),
  ];
}

/** @param {number} proxy */
export const listedBallot = (proxy) =>
  proxy
    ? pgettext("in a list", "proxy %(proxy)s", { proxy })
    : pgettext("in a list", "your own ballot");

/** @param {number} number @param {Place} place */
function ballotButtons(number, { ballots, shut }) {
  const list = document.createDocumentFragment();
  for (const ballot of ballots) {
    const refusal = shut ?? ballot.refusal;
    const name = ballot.proxy
      ? _("Poll %(number)s: proxy %(proxy)s", { number, proxy: ballot.proxy })
      : _("Poll %(number)s: your own ballot", { number });
    if (refusal) list.append(stamp("no-ballot", { name, reason: refusalWording(refusal) }));
    else list.append(ballotButton(number, name, ballot));
  }
  if (ballots.some(({ cast }) => cast)) {
    list.append(button(`look ${number}`, _("Receipts of poll %(number)s", { number }), null));
  }
  return list;
}

/** @param {number} number @param {Wording} name @param {Entitlement} ballot */
function ballotButton(number, name, { proxy, cast, weight }) {
  const state = cast ? _("Cast. You may vote again.") : _("Not cast yet.");
  const detail = [state, weight && _("Weight %(weight)s.", { weight: figure(weight) })];
  const made = button(`vote ${number} ${proxy}`, name, detail);
  made.classList.toggle("first", !cast);
  made.classList.toggle("proxy", proxy > 0);
  return made;
}

/** @param {Item[]} items */
function earlierButtons(items) {
  const list = document.createDocumentFragment();
  for (const { number, titles, state } of items) {
    const name = _("Poll %(number)s: %(title)s", { number, title: inVersions(titles) });
    const receipts = keptReceipts(number).length ? _("You have a receipt.") : "";
    list.append(button(`look ${number}`, name, [STATES[state], receipts]));
  }
  return list;
}

/** @param {string} value @param {Wording} name @param {Wording | null} detail */
function button(value, name, detail) {
  const made = find("button", HTMLButtonElement, stamp("poll-button", { name, detail }));
  made.value = value;
  return made;
}
