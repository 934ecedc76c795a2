// The ballot paper. It cannot be given too many marks, and any contest may be left blank.

/** @import { Contest, Marks, Style } from "./suites/suite.js" */

import { find, stamp, textOf } from "./screen.js";

/** @param {Style} style @returns {Marks} */
export const blankMarks = (style) => new Map(style.contests.map(({ id }) => [id, new Set()]));

/** @param {Style} style @param {Marks} marks Kept up to date. */
export function ballotPaper(style, marks) {
  const contests = document.createDocumentFragment();
  for (const [index, contest] of style.contests.entries()) {
    contests.append(contestField(contest, `contest-${index}`, marks.get(contest.id) ?? new Set()));
  }
  return contests;
}

/** @param {Contest} contest @param {string} group @param {Set<string>} marked Kept up to date. */
function contestField(contest, group, marked) {
  const isSingle = contest.limit === 1;
  const rule = isSingle ? "Choose one" : `Choose up to ${contest.limit}`;
  const field = stamp("contest", {
    name: contest.name,
    title: contest.title || null,
    text: textOf(contest),
    rules: contest.rules?.join(" ") || null,
    rule,
  });
  const [choices, notice] = [find(".choices", Element, field), find(".notice", Element, field)];
  // Radio buttons cannot be cleared, so a blank is one more of them. No selection's id is empty.
  const blank = isSingle ? [{ id: "", label: "Leave this blank", statement: "" }] : [];
  for (const { id, label, statement } of [...contest.selections, ...blank]) {
    const choice = stamp("choice", { name: label });
    const input = find("input", HTMLInputElement, choice);
    input.type = isSingle ? "radio" : "checkbox";
    input.name = group;
    input.checked = marked.has(id);
    input.onchange = () => {
      if (isSingle) marked.clear();
      const isTooMany = input.checked && marked.size >= contest.limit;
      notice.textContent = isTooMany ? `You have chosen ${contest.limit}. Unmark one first.` : "";
      if (isTooMany) input.checked = false;
      if (input.checked && id) marked.add(id);
      else marked.delete(id);
    };
    choices.append(choice);
    if (statement) choices.append(statementOf(label, statement));
  }
  return field;
}

/** @param {string} label @param {string} statement */
function statementOf(label, statement) {
  const part = stamp("statement", { statement });
  find("summary", HTMLElement, part).ariaLabel = `Statement of ${label}`;
  return part;
}
