// The ranking so far, in which a choice moves by a step or to a place that is typed.

/** @import { Answer, Contest, Entry } from "./suites/suite.js" */

import { allowsEqualRanks, ranksOf } from "./answers.js";
import { labelOf } from "./ballot-texts.js";
import { _ } from "./language/phrases.js";
import { sayAs } from "./language/saying.js";
import { find, stamp } from "./screen.js";

/**
 * Returns what draws it anew.
 * @param {HTMLDetailsElement} part
 * @param {Contest} contest
 * @param {Answer} answer Kept up to date.
 * @param {(entry: Entry) => void} changed Must draw it anew.
 */
export function orderList(part, contest, answer, changed) {
  const list = find("ol", Element, part);

  /** The focus stays on the control that was used. @param {Entry} entry @param {string} control */
  function finish(entry, control) {
    changed(entry);
    find(control, HTMLElement, list.children[answer.indexOf(entry)]).focus();
  }

  /** It leaves any equal rank. @param {Entry} entry @param {number} rank @param {string} control */
  function move(entry, rank, control) {
    const at = answer.indexOf(entry);
    if (answer[at + 1]) answer[at + 1].isLevel &&= entry.isLevel;
    answer.splice(at, 1);
    entry.isLevel = false;
    const before = ranksOf(answer).findIndex((other) => other >= rank);
    answer.splice(before < 0 ? answer.length : before, 0, entry);
    finish(entry, control);
  }

  /** @param {Entry} entry @param {number} at @param {number[]} ranks */
  function row(entry, at, ranks) {
    const [name, rank] = [labelOf(contest, entry), ranks[at]];
    const mayLevel = allowsEqualRanks(contest) && at > 0;
    const item = stamp("order-row", { name, ...(!mayLevel && { level: null }) });
    const isShared = ranks.indexOf(rank) !== ranks.lastIndexOf(rank);
    const [place, up, down] = [
      find(".place", HTMLInputElement, item),
      find(".up", HTMLButtonElement, item),
      find(".down", HTMLButtonElement, item),
    ];
    sayAs(place, "aria-label", _("Preference for %(name)s", { name }));
    sayAs(up, "aria-label", _("Move %(name)s up", { name }));
    sayAs(down, "aria-label", _("Move %(name)s down", { name }));
    // A disabled button would lose the focus.
    up.setAttribute("aria-disabled", `${rank === 1 && !isShared}`);
    down.setAttribute("aria-disabled", `${rank === ranks.at(-1) && !isShared}`);
    up.onclick = () => move(entry, isShared ? rank : rank - 1, ".up");
    down.onclick = () => move(entry, rank + 1, ".down");
    place.value = `${rank}`;
    const moveAsTyped = () => {
      // Drawing anew takes the focus from this box, which would report the change again.
      place.onchange = null;
      const isNew = place.valueAsNumber >= 1 && place.valueAsNumber !== rank;
      if (isNew) move(entry, place.valueAsNumber, ".place");
      else finish(entry, ".place");
    };
    place.onchange = moveAsTyped;
    place.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      moveAsTyped();
    };
    if (mayLevel) {
      const level = find(".level", HTMLInputElement, item);
      level.checked = entry.isLevel;
      sayAs(level, "aria-label", _("%(name)s: equal with the one above", { name }));
      level.onchange = () => {
        entry.isLevel = level.checked;
        finish(entry, ".level");
      };
    }
    return item;
  }

  function draw() {
    const ranks = ranksOf(answer);
    part.hidden = answer.length < 2;
    // A hundred rows that nobody sees would slow every tap.
    if (part.open) list.replaceChildren(...answer.map((entry, at) => row(entry, at, ranks)));
  }

  part.ontoggle = draw;
  return draw;
}
