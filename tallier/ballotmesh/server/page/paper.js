// The ballot paper. It cannot be given too many marks, and any contest may be left blank.

/** @import { Contest, Marks, Style } from "./suites/suite.js" */

import { choicesList, find, pressed, show, stamp } from "./screen.js";

/** Returns once the voter has reviewed the marks. @param {Style} style @param {boolean} hasVoted */
export async function markBallot(style, hasVoted) {
  /** @type {Marks} */
  const marks = new Map(style.contests.map(({ id }) => [id, new Set()]));
  do {
    const contests = document.createDocumentFragment();
    for (const [index, contest] of style.contests.entries()) {
      contests.append(
        contestField(contest, `contest-${index}`, marks.get(contest.id) ?? new Set()),
      );
    }
    show("marking", { contests, "has-voted": hasVoted ? "" : null });
    await pressed();
    show("review", { choices: choicesList(style, marks) });
  } while ((await pressed()) !== "encrypt");
  return marks;
}

/** @param {Contest} contest @param {string} group @param {Set<string>} marked Kept up to date. */
function contestField(contest, group, marked) {
  const isSingle = contest.limit === 1;
  const rule = isSingle ? "Choose one" : `Choose up to ${contest.limit}`;
  const field = stamp("contest", { name: contest.name, rule });
  const [choices, notice] = [find(".choices", Element, field), find(".notice", Element, field)];
  // Radio buttons cannot be cleared, so a blank is one more of them. No selection's id is empty.
  const blank = isSingle ? [{ id: "", name: "Leave this blank" }] : [];
  for (const { id, name } of [...contest.selections, ...blank]) {
    const choice = stamp("choice", { name });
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
  }
  return field;
}
