// The menu of languages, which stands above every screen.

import { find } from "../screen.js";
import { catalogues } from "./catalogues.js";
import { translateMarkup } from "./markup.js";
import { chooseLanguage, languageMenu, pageLanguage } from "./preference.js";
import { keepWorded } from "./saying.js";
import { directionOf, nameOf } from "./tags.js";

export function showChooser() {
  const chooser = find("#chooser", HTMLElement);
  const menu = find("select", HTMLSelectElement, chooser);
  translateMarkup(chooser);
  menu.onchange = () => chooseLanguage(menu.value);
  keepWorded(chooser, "languages", () => {
    const [language, { offered, current }] = [pageLanguage(), languageMenu()];
    Object.assign(document.documentElement, { lang: language, dir: directionOf(language) });
    // New options would close a menu that is open.
    if (`${offered}` !== `${Array.from(menu.options, ({ value }) => value)}`) {
      menu.replaceChildren(...offered.map(optionFor));
    }
    menu.value = current;
    find("p", HTMLElement, chooser).hidden = !catalogues[language]?.is_machine_made;
  });
  chooser.hidden = false;
}

/** @param {string} tag */
const optionFor = (tag) => Object.assign(new Option(nameOf(tag), tag), { lang: tag });
