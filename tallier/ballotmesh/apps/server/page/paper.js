// The ballot paper. It cannot be given too many marks, and any contest may be left blank.

/** @import { Contest, Style, Votes } from "./suites/suite.js" */

import { AnswerField } from "./answer-field.js";
import { isMixed } from "./answers.js";
import { labelOf, statementIn } from "./ballot-texts.js";
import { _ } from "./language/phrases.js";
import { say } from "./language/saying.js";
import { contestFrame, find, markingRule, stamp, statementOf, tooMany } from "./screen.js";

/** @param {Style} style @returns {Votes} */
export const blankVotes = ({ contests }) => ({
  marks: new Map(contests.filter((one) => !isMixed(one)).map(({ id }) => [id, new Set()])),
  answers: new Map(contests.filter(isMixed).map(({ id }) => [id, []])),
});

/** @param {Style} style @param {Votes} votes Kept up to date. */
export function ballotPaper(style, { marks, answers }) {
  const contests = document.createDocumentFragment();
  for (const [index, contest] of style.contests.entries()) {
    contests.append(
      isMixed(contest)
        ? new AnswerField(contest, answers?.get(contest.id) ?? []).part
        : contestField(contest, `contest-${index}`, marks.get(contest.id) ?? new Set()),
    );
  }
  return contests;
}

/** @param {Contest} contest @param {string} group @param {Set<string>} marked Kept up to date. */
function contestField(contest, group, marked) {
  const isSingle = contest.limit === 1;
  const field = contestFrame(contest, markingRule(contest.limit));
  const [choices, notice] = [find(".choices", Element, field), find(".notice", Element, field)];
  // Radio buttons cannot be cleared, so a blank is one more of them. No selection's id is empty.
  for (const { id } of [...contest.selections, ...(isSingle ? [{ id: "" }] : [])]) {
    const label = id ? labelOf(contest, { id }) : _("Leave this blank");
    const statement = statementIn(contest, id);
    const choice = stamp("choice", { name: label });
    const input = find("input", HTMLInputElement, choice);
    input.type = isSingle ? "radio" : "checkbox";
    input.name = group;
    input.checked = marked.has(id);
    input.onchange = () => {
      if (isSingle) marked.clear();
      const isTooMany = input.checked && marked.size >= contest.limit;
      say(notice, isTooMany ? tooMany(contest.limit) : "");
      if (isTooMany) input.checked = false;
      if (input.checked && id) marked.add(id);
      else marked.delete(id);
    };
    choices.append(choice);
    if (statement) choices.append(statementOf(label, statement));
  }
  return field;
}
