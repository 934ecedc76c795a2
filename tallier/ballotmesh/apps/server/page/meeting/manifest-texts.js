// A manifest's texts in each of its languages, as model/manifest/languages.py and parsing.py find them.

/** @import { Versions } from "../ballot-texts.js" */
/** @import { ContestEntry, Manifest, SelectionEntry, Text, Translation } from "./manifest.js" */

import { fold, printable, tidy } from "../text.js";

const TAG = /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?$/;
// As Python has it, or voters could be shown another text than holders are.
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python takes these four for spaces.
const BLANK = /^[\p{White_Space}\x1c-\x1f]*$/u;

export class ManifestTexts {
  #manifest;
  #candidates;
  #parties;

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.#manifest = manifest;
    this.#candidates = new Map(manifest.candidates?.map((one) => [one.object_id, one]));
    this.#parties = new Map(manifest.parties?.map((one) => [one.object_id, one]));
    // Holders are shown only the languages that are listed.
    const listed = manifest.ballotmesh_languages ?? [];
    const own = stated(manifest.name)[0]?.language ?? "";
    this.languages = listed.length ? listed : [TAG.test(own) ? own : "en"];
  }

  get titles() {
    const { name, election_scope_id } = this.#manifest;
    return this.#versions([...stated(name), { value: election_scope_id }], printable);
  }

  /** A title that repeats the name translates the name too. @param {ContestEntry} entry */
  ofContest(entry) {
    const [titles, texts] = [stated(entry.ballot_title), stated(entry.ballot_subtitle)];
    const [title, text] = [titles[0]?.value ?? "", texts[0]?.value ?? ""];
    const name = entry.name || title || entry.object_id;
    const isTitleName = fold(title) === fold(name);
    const names = [
      ...stated(entry.ballotmesh_translated_name),
      ...(isTitleName ? titles.slice(1) : []),
    ];
    const named = names.filter(
      (one) => one === names.find(({ language }) => language === one.language),
    );
    const titled = isTitleName ? sayingMore(titles, named) : titles;
    const isRepeat = [name, title].map(fold).includes(fold(text));
    return this.#members({
      name: this.#versions([{ value: name }, ...names], printable),
      title: this.#versions(titled, (one) => printable(tidy(one))),
      text: this.#versions(isRepeat ? sayingMore(texts, [...named, ...titled]) : texts, lines),
    });
  }

  /** @param {SelectionEntry} entry */
  isWriteIn({ candidate_id }) {
    return Boolean(this.#candidates.get(candidate_id)?.is_write_in);
  }

  /** Those that read alike in a language are told apart in it. @param {SelectionEntry[]} entries */
  ofChoices(entries) {
    const nameless = entries.filter((entry) => !this.#names(entry).length);
    const names = entries.map((entry) => {
      const value = nameless.length > 1 ? `Write-in ${nameless.indexOf(entry) + 1}` : "Write-in";
      return this.#versions(nameless.includes(entry) ? [{ value }] : this.#names(entry), String);
    });
    const parties = entries.map((entry) => this.#party(entry));
    const labels = this.languages.map((_, at) =>
      toldApart(
        entries,
        names.map((name, line) => {
          const [own, party] = [name[at][1], parties[line][at][1]];
          return party ? `${own} (${party})` : own;
        }),
      ),
    );
    return entries.map((entry, line) =>
      this.#members({
        name: reworded(names[line], printable),
        label: reworded(names[line], (_, at) => printable(labels[at][line])),
        statement: this.#statement(entry),
      }),
    );
  }

  /** None for a write-in line without a name. @param {SelectionEntry} entry @returns {Translation[]} */
  #names(entry) {
    const names = stated(this.#candidates.get(entry.candidate_id)?.name);
    if (names.length || this.isWriteIn(entry)) return names;
    return [{ value: entry.candidate_id || entry.object_id }];
  }

  /** @param {SelectionEntry} entry */
  #party({ candidate_id }) {
    const party = this.#parties.get(this.#candidates.get(candidate_id)?.party_id ?? "");
    return this.#versions([...stated(party?.name), { value: party?.abbreviation ?? "" }], tidy);
  }

  /** @param {SelectionEntry} entry */
  #statement({ candidate_id }) {
    const candidate = this.#candidates.get(candidate_id);
    const value = lines(candidate?.ballotmesh_statement ?? "");
    const others = stated(candidate?.ballotmesh_translated_statement);
    return this.#versions([{ value }, ...others], lines);
  }

  /**
   * The first text serves the main language, and any that lacks its own.
   * @param {Translation[]} texts
   * @param {(text: string) => string} tidying
   * @returns {Versions}
   */
  #versions(texts, tidying) {
    return this.languages.map((tag, at) => {
      const found = (at && texts.find(({ language }) => language === tag)) || texts[0];
      const language = this.languages.find((one) => one === found?.language) ?? this.languages[0];
      return [tag, tidying(found?.value ?? ""), language];
    });
  }

  /** As apps/server/papers.py gives them. @template {string} Name @param {Record<Name, Versions>} texts */
  #members(texts) {
    const all = /** @type {[Name, Versions][]} */ (Object.entries(texts));
    const translated = all.filter(([, versions]) =>
      versions.some(
        ([, text, language]) => text !== versions[0][1] || language !== this.languages[0],
      ),
    );
    const own = Object.fromEntries(all.map(([name, [[, text]]]) => [name, text]));
    return {
      .../** @type {Record<Name, string>} */ (own),
      translations: Object.fromEntries(translated),
    };
  }
}

/** @param {Text} text */
const stated = (text) =>
  (text?.text ?? [])
    .filter(({ value }) => !BLANK.test(value))
    .map(({ value, language }) => ({ value, language: language ?? "en" }));

/** For a text that the main language leaves out. @param {Translation[]} texts @param {Translation[]} said */
function sayingMore(texts, said) {
  const repeats = (/** @type {Translation} */ { language, value }) =>
    said.some((one) => one.language === language && fold(one.value) === fold(value));
  return [{ value: "" }, ...texts.slice(1).filter((one) => !repeats(one))];
}

/** @param {Versions} versions @param {(text: string, at: number) => string} change @returns {Versions} */
const reworded = (versions, change) =>
  versions.map(([tag, text, language], at) => [tag, change(text, at), language]);

/** @param {SelectionEntry[]} entries @param {string[]} labels */
function toldApart(entries, labels) {
  const folded = labels.map(fold);
  return labels.map((label, line) => {
    const hasNamesake = folded.indexOf(folded[line]) !== folded.lastIndexOf(folded[line]);
    return hasNamesake ? `${label} [${entries[line].object_id}]` : label;
  });
}

/** Keeps line ends, and one empty line between paragraphs. @param {string} text */
const lines = (text) =>
  text
    .split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/)
    .map((line) => printable(tidy(line)))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
