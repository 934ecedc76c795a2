// Makes a poll's ballot papers from the manifest's own bytes, as model/manifest/parsing.py does.
// The guardians signed those bytes, so nothing on a paper is the server's word.

/** @import { Versions } from "../ballot-texts.js" */
/** @import { Bytes } from "../bytes.js" */
/** @import { Choice, Contest, Decision, Style } from "../suites/suite.js" */

import { hash } from "../suites/standard/hashing.js";
import { fold, printable, tidy } from "../text.js";

/**
 * As much of a manifest as a ballot paper needs.
 * @typedef {{text?: {value: string, language?: string}[]} | null | undefined} Text
 * @typedef {{object_id: string, name?: Text, party_id?: string, is_write_in?: boolean,
 *   ballotmesh_statement?: string}} Candidate
 * @typedef {{object_id: string, sequence_order: number, candidate_id: string,
 *   ballotmesh_role?: string}} SelectionEntry
 * @typedef {{object_id: string, sequence_order: number, electoral_district_id: string,
 *   vote_variation: string, number_elected: number, votes_allowed?: number, name: string,
 *   ballot_selections: SelectionEntry[], ballot_title?: Text, ballot_subtitle?: Text,
 *   ballotmesh_threshold?: string, ballotmesh_turnout?: string | number,
 *   ballotmesh_method?: string, ballotmesh_takes_names?: boolean}} ContestEntry
 * @typedef {{election_scope_id: string, name?: Text, contests: ContestEntry[],
 *   candidates?: Candidate[], parties?: {object_id: string, name?: Text, abbreviation?: string}[],
 *   ballot_styles: {object_id: string, geopolitical_unit_ids?: string[]}[]}} Manifest
 * @typedef {(entry: SelectionEntry) => {name: string, party: string, statement: string,
 *   isWriteIn: boolean}} Naming
 */

/** @type {Record<string, string>} */
const METHODS = {
  one_of_m: "plurality",
  n_of_m: "plurality",
  approval: "plurality",
  plurality: "plurality",
  majority: "majority",
  super_majority: "super_majority",
};

/** @param {Bytes} bytes @returns {Promise<{titles: Versions, styles: Map<string, Style>}>} */
export async function readManifest(bytes) {
  /** @type {Manifest} */
  const manifest = JSON.parse(new TextDecoder().decode(bytes));
  const [entries, naming] = [inOrder(manifest.contests), namingIn(manifest)];
  const contests = await Promise.all(entries.map((entry) => contestOf(entry, naming)));
  const styles = new Map();
  for (const { object_id: id, geopolitical_unit_ids } of manifest.ballot_styles) {
    const units = new Set(geopolitical_unit_ids);
    const own = contests.filter((_, index) => units.has(entries[index].electoral_district_id));
    styles.set(id, { id, contests: own });
  }
  return {
    titles: [["en", printable(wording(manifest.name) || manifest.election_scope_id)]],
    styles,
  };
}

/** @param {Manifest} manifest @returns {Naming} */
function namingIn(manifest) {
  const candidates = new Map(manifest.candidates?.map((one) => [one.object_id, one]));
  const parties = new Map(
    manifest.parties?.map((one) => [one.object_id, wording(one.name) || one.abbreviation]),
  );
  return ({ object_id, candidate_id }) => {
    const candidate = candidates.get(candidate_id);
    return {
      name: wording(candidate?.name) || (candidate?.is_write_in ? "" : candidate_id || object_id),
      party: tidy(parties.get(candidate?.party_id ?? "") ?? ""),
      statement: lines(candidate?.ballotmesh_statement ?? ""),
      isWriteIn: Boolean(candidate?.is_write_in),
    };
  };
}

/** @param {ContestEntry} entry @param {Naming} naming @returns {Promise<Contest>} */
async function contestOf(entry, naming) {
  const [title, text] = [wording(entry.ballot_title), wording(entry.ballot_subtitle)];
  const name = entry.name || title || entry.object_id;
  const { ballotmesh_method: method, ballotmesh_takes_names: takesNames } = entry;
  const ordered = inOrder(entry.ballot_selections).filter(
    (one) => !(takesNames && naming(one).isWriteIn),
  );
  const selections = await choicesOf(ordered, naming);
  return {
    ...identity(entry, await contestHash(entry)),
    name: printable(name),
    title: fold(title) === fold(name) ? "" : printable(tidy(title)),
    text: [name, title].map(fold).includes(fold(text)) ? "" : lines(text),
    languages: ["en"],
    decision: decisionOf(entry),
    limit: entry.number_elected,
    selections,
    placeholders: method || takesNames ? [] : await Promise.all(placeholdersOf(entry, ordered)),
    ...(method && { ranked_by: method }),
    ...(takesNames && { written_names: entry.ballot_selections.length - ordered.length }),
  };
}

/** @param {SelectionEntry[]} entries @param {Naming} naming @returns {Promise<Choice[]>} */
function choicesOf(entries, naming) {
  const named = entries.map(naming);
  const nameless = named.filter(({ name }) => !name);
  for (const [line, writeIn] of nameless.entries()) {
    writeIn.name = nameless.length === 1 ? "Write-in" : `Write-in ${line + 1}`;
  }
  const labels = named.map(({ name, party }) => (party ? `${name} (${party})` : name));
  const folded = labels.map(fold);
  return Promise.all(
    entries.map(async (entry, index) => {
      const hasNamesake = folded.indexOf(folded[index]) !== folded.lastIndexOf(folded[index]);
      return {
        ...identity(entry, await selectionHash(entry)),
        name: printable(named[index].name),
        label: printable(hasNamesake ? `${labels[index]} [${entry.object_id}]` : labels[index]),
        statement: named[index].statement,
      };
    }),
  );
}

/** @param {ContestEntry} contest @param {SelectionEntry[]} ordered */
function placeholdersOf(contest, ordered) {
  return Array.from({ length: contest.number_elected }, async (_, index) => {
    const sequence_order = ordered[ordered.length - 1].sequence_order + 1 + index;
    const stem = `${contest.object_id}-${sequence_order}`;
    const [object_id, candidate_id] = [`${stem}-placeholder`, `${stem}-candidate`];
    const entry = { object_id, sequence_order, candidate_id };
    return { ...identity(entry, await selectionHash(entry)), name: "", label: "" };
  });
}

/** @param {ContestEntry} entry @returns {Decision} */
function decisionOf(entry) {
  const { ballotmesh_threshold: threshold, ballotmesh_turnout: turnout } = entry;
  const sides = ["for", "against"].flatMap(
    (role) => entry.ballot_selections.find((one) => one.ballotmesh_role === role)?.object_id ?? [],
  );
  const ballots = Number(/^(\d+)( ?ballots?)?$/i.exec(String(turnout))?.[1]);
  return {
    method: entry.ballotmesh_method ?? METHODS[entry.vote_variation] ?? "other",
    ...(threshold && { threshold: printable(threshold) }),
    ...(sides.length === 2 && { sides }),
    ...(turnout && { turnout: ballots || printable(String(turnout)) }),
  };
}

/** @param {{object_id: string, sequence_order: number}} entry @param {bigint} descriptionHash */
const identity = ({ object_id, sequence_order }, descriptionHash) => ({
  id: object_id,
  sequence_order,
  description_hash: descriptionHash.toString(16).padStart(64, "0"),
});

/** @param {SelectionEntry} entry */
const selectionHash = (entry) => hash(entry.object_id, entry.sequence_order, entry.candidate_id);

/** @param {ContestEntry} entry */
async function contestHash(entry) {
  /** @param {Promise<bigint>[]} hashes */
  const ofList = async (hashes) => (hashes.length ? hash(...(await Promise.all(hashes))) : "null");
  /** @param {Text} text */
  const ofText = async (text) =>
    text
      ? hash(await ofList((text.text ?? []).map((one) => hash(one.value, one.language ?? "en"))))
      : "null";
  return hash(
    entry.object_id,
    entry.sequence_order,
    entry.electoral_district_id,
    entry.vote_variation,
    await ofText(entry.ballot_title),
    await ofText(entry.ballot_subtitle),
    entry.name,
    entry.number_elected,
    entry.votes_allowed ?? "null",
    await ofList(entry.ballot_selections.map(selectionHash)),
  );
}

/** @template {{sequence_order: number}} Entry @param {Entry[]} entries */
const inOrder = (entries) =>
  [...entries].sort((one, other) => one.sequence_order - other.sequence_order);

/** In the first language that has any. @param {Text} text */
const wording = (text) => text?.text?.find(({ value }) => value.trim())?.value ?? "";

/** Keeps line ends, and one empty line between paragraphs. @param {string} text */
const lines = (text) =>
  text
    .split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/)
    .map((line) => printable(tidy(line)))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
