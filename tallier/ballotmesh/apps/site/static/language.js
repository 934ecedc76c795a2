// Goes to this page in the language that the browser asks for. Only a page whose address names no
// language loads it, so a reader's own choice holds with nothing stored.
"use strict";

function writtenForm(tag) {
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return `${language}-${script}`;
  } catch {
    return tag;
  }
}

// The first is in this page's own language.
const editions = [...document.querySelectorAll("link[rel=alternate]")];
const [asked] = navigator.languages.flatMap((tag) => [
  ...editions.filter(({ hreflang }) => hreflang.toLowerCase() === tag.toLowerCase()),
  ...editions.filter(({ hreflang }) => writtenForm(hreflang) === writtenForm(tag)),
]);
if (asked && asked !== editions[0]) location.replace(asked.href + location.hash);
