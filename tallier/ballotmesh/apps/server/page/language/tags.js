// Languages by their BCP 47 tags, as support/language_tags.py treats them.

const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"];
const TAG = /^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?\b/i;

/** The language and its script. @type {Map<string, [string, string]>} */
const writtenForms = new Map();

/** Another program's manifest may have any text for a tag. @param {string} tag */
export const wellFormed = (tag) => TAG.exec(tag.replaceAll("_", "-"))?.[0] ?? "";

/** @param {string} tag */
function writtenForm(tag) {
  let form = writtenForms.get(tag);
  if (!form) {
    const full = wellFormed(tag) ? new Intl.Locale(wellFormed(tag)).maximize() : null;
    form = [full?.language ?? tag.toLowerCase(), full?.script ?? ""];
    writtenForms.set(tag, form);
  }
  return form;
}

/**
 * For the first of those wanted that is offered at all: the same tag, or else the same language in
 * the same script, its plain tag first.
 * @param {string[]} wanted
 * @param {string[]} offered
 */
export function bestMatch(wanted, offered) {
  for (const tag of wanted) {
    const alike = offered.filter((one) => `${writtenForm(one)}` === `${writtenForm(tag)}`);
    const same = alike.find((one) => one.toLowerCase() === tag.toLowerCase());
    if (alike.length) return same ?? alike.find((one) => !one.includes("-")) ?? alike[0];
  }
  return undefined;
}

/** @param {string} tag */
export const directionOf = (tag) =>
  RIGHT_TO_LEFT_SCRIPTS.includes(writtenForm(tag)[1]) ? "rtl" : "ltr";

/** In that language itself. @param {string} tag Well formed. */
export const nameOf = (tag) => new Intl.DisplayNames([tag, "en"], { type: "language" }).of(tag);
