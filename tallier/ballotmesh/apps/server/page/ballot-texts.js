// The ballot's own texts, in whichever of its languages the voter reads, and its rules in words.

/** @import { Choosing, Wording } from "./language/wording.js" */
/** @import { Contest, Decision, Entry } from "./suites/suite.js" */

import { _, ngettext } from "./language/phrases.js";
import { languageAmong } from "./language/preference.js";

/**
 * The main language comes first, and any other may have no text.
 * @typedef {[language: string, text: string | undefined][]} Versions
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
  const [language, text] = versions.find(([tag, text]) => tag === wanted && text) ?? versions[0];
  return { language, text: text ?? "" };
};

/**
 * Null if no language has it.
 * @template {string} Field
 * @param {Contest} contest
 * @param {Partial<Record<Field, string>> & {translations?: Record<string, Partial<Record<Field, string>>>}} part
 *   The contest, or a choice of it.
 * @param {Field} field
 */
function textIn({ languages = [""] }, part, field) {
  /** @type {Versions} */
  const versions = languages.map((tag, at) => [
    tag,
    (at ? part.translations?.[tag] : part)?.[field],
  ]);
  return versions.some(([, text]) => text) ? inVersions(versions) : null;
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
  const versions = choice ? [choice, ...Object.values(choice.translations ?? {})] : [];
  return [name, ...versions.flatMap((one) => [one.name, one.label])].flatMap((one) => one ?? []);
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
