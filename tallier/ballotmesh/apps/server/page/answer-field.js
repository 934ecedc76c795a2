// A mixed contest on the ballot paper. A press gives a choice the next number, or a mark, and
// nothing above it moves. The order is changed in a list further down.

/** @import { Wording } from "./language/wording.js" */
/** @import { Answer, Contest, Entry } from "./suites/suite.js" */

import { allowsEqualRanks, isWritable, NAME_CHARACTERS, ranksOf } from "./answers.js";
import { labelOf, namesOf, statementIn } from "./ballot-texts.js";
import { _ } from "./language/phrases.js";
import { say } from "./language/saying.js";
import { orderList } from "./order-list.js";
import {
  contestFrame,
  find,
  holdBack,
  markingRule,
  stamp,
  statementOf,
  tooMany,
} from "./screen.js";
import { fold, tidy } from "./text.js";

// A longer list can be searched.
const LONG_LIST = 20;

/** @typedef {{entry: Entry, parts: HTMLElement[], input: HTMLInputElement}} Line */

export class AnswerField {
  #contest;
  #answer;
  /** @type {Line[]} */
  #lines = [];
  #choices;
  #notice;
  #status;
  #drawOrder = () => {};

  /** @param {Contest} contest @param {Answer} answer Kept up to date. */
  constructor(contest, answer) {
    this.#contest = contest;
    this.#answer = answer;
    this.part = contestFrame(contest, instruction(contest));
    this.#choices = find(".choices", HTMLElement, this.part);
    this.#choices.classList.toggle("ranked", Boolean(contest.ranked_by));
    this.#notice = find(".notice", Element, this.part);
    const [before, after] = [stamp("before-answer"), stamp("after-answer")];
    this.#status = find(".status", Element, after);
    this.#offerSearch(find(".search", HTMLElement, before));
    this.#offerWriting(find(".write-in", HTMLElement, after));
    const order = find(".order", HTMLDetailsElement, after);
    if (contest.ranked_by)
      this.#drawOrder = orderList(order, contest, answer, (e) => this.#tell(e));
    else order.remove();
    this.#choices.before(before);
    this.#choices.after(after);
    for (const { id } of contest.selections) {
      this.#addLine(answer.find((entry) => entry.id === id) ?? { id, isLevel: false });
    }
    for (const entry of answer.filter(({ name }) => name)) this.#addLine(entry);
    this.#draw();
  }

  /** @param {Entry} entry */
  #addLine(entry) {
    const name = labelOf(this.#contest, entry);
    const line = stamp("answer-line", { name, written: entry.name ? "" : null });
    const statement = statementIn(this.#contest, entry.id);
    if (statement) line.append(statementOf(name, statement));
    const input = find("input", HTMLInputElement, line);
    input.onchange = () => this.#toggle(entry);
    const parts = [...line.children].filter((part) => part instanceof HTMLElement);
    this.#lines.push({ entry, parts, input });
    this.#choices.append(line);
  }

  /** @param {Entry} entry */
  #toggle(entry) {
    const [answer, { limit }] = [this.#answer, this.#contest];
    const at = answer.indexOf(entry);
    if (at >= 0) {
      // Whoever was level with it does not become level with the one before.
      if (answer[at + 1]) answer[at + 1].isLevel &&= entry.isLevel;
      answer.splice(at, 1);
    } else {
      if (limit === 1) answer.length = 0;
      const refusal = this.#refusalOf(entry);
      if (refusal) return this.#refuse(refusal);
      entry.isLevel = false;
      answer.push(entry);
    }
    this.#tell(entry);
  }

  /** @param {Entry} entry */
  #refusalOf({ name }) {
    const [answer, { limit, written_names }] = [this.#answer, this.#contest];
    if (limit === 1) return "";
    if (answer.length >= limit) return tooMany(limit);
    const written = answer.filter((entry) => entry.name).length;
    return name && written === written_names
      ? _("You cannot write in any more names. Unmark one first.")
      : "";
  }

  /** @param {Wording} reason */
  #refuse(reason) {
    this.#draw();
    say(this.#status, "");
    say(this.#notice, reason);
  }

  /** Says where the entry now stands. @param {Entry} entry */
  #tell(entry) {
    const [at, name] = [this.#answer.indexOf(entry), labelOf(this.#contest, entry)];
    this.#draw();
    say(this.#notice, "");
    const rank = this.#contest.ranked_by && ranksOf(this.#answer)[at];
    if (at < 0) say(this.#status, _("%(name)s is no longer chosen.", { name }));
    else if (!rank) say(this.#status, _("%(name)s is marked.", { name }));
    else say(this.#status, _("%(name)s is your preference\u00a0%(rank)s.", { name, rank }));
  }

  #draw() {
    const ranks = this.#contest.ranked_by ? ranksOf(this.#answer) : [];
    for (const { entry, parts, input } of this.#lines) {
      const at = this.#answer.indexOf(entry);
      input.checked = at >= 0;
      find(".rank", Element, parts[0]).textContent = `${ranks[at] ?? ""}`;
      // Translators: a screen reader says this after the name.
      const spoken = ranks[at] ? _("preference %(rank)s", { rank: ranks[at] }) : "";
      say(find(".unseen", Element, parts[0]), spoken);
    }
    this.#drawOrder();
  }

  /** @param {HTMLElement} search */
  #offerSearch(search) {
    if (this.#contest.selections.length <= LONG_LIST) return search.remove();
    const input = find("input", HTMLInputElement, search);
    const bare = (/** @type {string} */ text) => fold(text).normalize("NFD").replace(/\p{M}/gu, "");
    input.onkeydown = (event) => event.key !== "Enter";
    input.oninput = () => {
      for (const { entry, parts } of this.#lines) {
        const isFound = namesOf(this.#contest, entry).some((name) =>
          bare(name).includes(bare(input.value)),
        );
        for (const part of parts) part.hidden = !isFound;
      }
      const shown = this.#lines.filter(({ parts }) => !parts[0].hidden).length;
      say(this.#status, _("Showing %(shown)s of %(all)s.", { shown, all: this.#lines.length }));
    };
  }

  /** @param {HTMLElement} writeIn */
  #offerWriting(writeIn) {
    if (!this.#contest.written_names) return writeIn.remove();
    const input = find("input", HTMLInputElement, writeIn);
    // Otherwise a name that was typed, and never added, would be left off the ballot unnoticed.
    const recheck = holdBack(
      input,
      () => tidy(input.value) && _("Press “Add this name”, or clear this box."),
    );
    const add = () => {
      if (this.#write(tidy(input.value))) input.value = "";
      recheck();
    };
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      add();
    };
    find("button", HTMLButtonElement, writeIn).onclick = add;
  }

  /** Whether it is now chosen. A name that is on the paper already, in any language, is marked there. @param {string} name */
  #write(name) {
    const same = this.#lines.filter(({ entry }) =>
      namesOf(this.#contest, entry).map(fold).includes(fold(name)),
    );
    const entry = same[0]?.entry ?? { name, isLevel: false };
    const isChosen = this.#answer.includes(entry);
    const problem =
      problemWith(name) ||
      (same.length > 1
        ? _("Several candidates have that name. Choose yours from the list.")
        : "") ||
      (isChosen ? _("You have chosen that name already.") : this.#refusalOf(entry));
    if (problem) {
      this.#refuse(problem);
      return false;
    }
    if (!same.length) this.#addLine(entry);
    this.#toggle(entry);
    return true;
  }
}

/** @param {Contest} contest */
function instruction(contest) {
  const { ranked_by, limit, selections, written_names = 0 } = contest;
  if (!ranked_by) return markingRule(limit);
  return [
    _("Choose your favourite first, then your second choice, and so on."),
    limit < selections.length + written_names
      ? _("Rank up to %(limit)s.", { limit })
      : _("Stop when you like."),
    ...(allowsEqualRanks(contest)
      ? [_("Under “Change the order” you can rank some equally.")]
      : []),
  ];
}

/** @param {string} name */
function problemWith(name) {
  if ([...name].length > NAME_CHARACTERS) {
    return _("A written name may have at most %(most)s characters.", { most: NAME_CHARACTERS });
  }
  if (!/[\p{L}\p{N}]/u.test(name)) return _("A written name needs a letter or a digit.");
  return isWritable(name) ? "" : _("A written name cannot hold a control character.");
}
