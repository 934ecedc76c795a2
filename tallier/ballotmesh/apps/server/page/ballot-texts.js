// The ballot's own texts, in whichever of its languages the voter reads, and its rules in words.

/** @import { Choosing, Wording } from "./language/wording.js" */
/** @import { Contest, Decision, Entry } from "./suites/suite.js" */

import { _, ngettext } from "./language/phrases.js";
import { languageAmong } from "./language/preference.js";

/**
 * For each of a ballot's languages, the main one first: the text, and what it is really in.
 * @typedef {[reader: string, text: string, language: string][]} Versions
 */

/** @type {Record<string, Wording>} */
const FIXED_RULES = {
  "scottish-stv": _("It is counted by single transferable vote, under the Scottish rules."),
  "meek-stv": _("It is counted by single transferable vote, under Meek's rules."),
  irv: _("It is counted by instant run-off."),
  schulze: _("It is counted by Schulze's method. Those left unranked come equal last."),
  other: _("Its voting method is not one that Ballotmesh counts."),
};

/** @param {Versions} versions @returns {Choosing} */
export const inVersions = (versions) => () => {
  const wanted = languageAmong(versions.map(([tag]) => tag));
  const [, text, language] = versions.find(([tag]) => tag === wanted) ?? versions[0];
  return { text, language };
};

/**
 * Null if no language has it.
 * @template {string} Name
 * @param {Contest} contest
 * @param {{[name in Name]?: string} & {translations?: Record<string, Versions>}} part The contest,
 *   or a choice of it.
 * @param {Name} name
 * @returns {Wording | null}
 */
function textIn({ languages: [language] = [""] }, part, name) {
  const [text, versions] = [part[name], part.translations?.[name]];
  if (versions) return inVersions(versions);
  return text ? { text, language } : null;
}

/** @param {Contest} contest */
export const headingsOf = (contest) => ({
  name: textIn(contest, contest, "name"),
  title: textIn(contest, contest, "title"),
});

/** @param {Contest} contest */
export const textOf = (contest) =>
  textIn(contest, { ...contest, text: contest.text || contest.subtitle }, "text");

/** @param {Contest} contest @param {string | undefined} id */
const choiceOf = (contest, id) => contest.selections.find((one) => one.id === id);

/** @param {Contest} contest @param {Pick<Entry, "id" | "name">} entry @returns {Wording} */
export const labelOf = (contest, { id, name }) =>
  name ?? textIn(contest, choiceOf(contest, id) ?? {}, "label") ?? "";

/** @param {Contest} contest @param {string | undefined} id */
export const statementIn = (contest, id) =>
  textIn(contest, choiceOf(contest, id) ?? {}, "statement");

/** All that it is called, in any language. @param {Contest} contest @param {Entry} entry */
export function namesOf(contest, { id, name }) {
  const choice = choiceOf(contest, id);
  if (!choice) return [name ?? ""];
  const { name: names = [], label: labels = [] } = choice.translations ?? {};
  return [choice.name, choice.label, ...[...names, ...labels].map(([, text]) => text)];
}

/** As model/manifest/describing.py words them. @param {Contest} contest */
export function rulesOf(contest) {
  const { decision } = contest;
  const rules = decision ? [decisionRule(contest, decision), turnoutRule(decision)] : [];
  return rules.some(Boolean) ? rules : null;
}

/** @param {Contest} contest @param {Decision} decision @returns {Wording} */
function decisionRule(contest, { method, threshold: share, sides }) {
  if (method in FIXED_RULES) return FIXED_RULES[method];
  if (method === "super_majority" && !share) {
    return _("It needs a super-majority, and the ballot does not say how large.");
  }
  if (sides) {
    const [yes, no] = sides.map((id) => labelOf(contest, { id }));
    if (!share) return _("To be carried, “%(yes)s” needs more votes than “%(no)s”.", { yes, no });
    const values = { yes, no, share };
    return _(
      "To be carried, “%(yes)s” needs at least %(share)s of “%(yes)s” plus “%(no)s”.",
      values,
    );
  }
  if (share) {
    return contest.limit === 1
      ? _("A winner needs at least %(share)s of the valid votes.", { share })
      : _("A winner needs at least %(share)s of the ballots with a valid vote.", { share });
  }
  if (method !== "majority") return "";
  return contest.limit === 1
    ? _("A winner needs more than half of the valid votes.")
    : _("A winner needs more than half of the ballots with a valid vote.");
}

/** @param {Decision} decision @returns {Wording} */
function turnoutRule({ turnout }) {
  if (!turnout) return "";
  if (typeof turnout === "string") {
    return _(
      "Nothing is decided unless at least %(share)s of the votes entitled to it are cast, counting blanks and abstentions.",
      { share: turnout },
    );
  }
  return ngettext(
    "Nothing is decided unless at least %(num)s ballot is cast, counting blanks and abstentions.",
    "Nothing is decided unless at least %(num)s ballots are cast, counting blanks and abstentions.",
    turnout,
  );
}
