// Makes a poll's ballot papers from the manifest's own bytes, as model/manifest/parsing.py does.
// The guardians signed those bytes, so nothing on a paper is the server's word.

/** @import { Versions } from "../ballot-texts.js" */
/** @import { Bytes } from "../bytes.js" */
/** @import { Contest, Decision, Style } from "../suites/suite.js" */

import { hash } from "../suites/standard/hashing.js";
import { printable } from "../text.js";
import { ManifestTexts } from "./manifest-texts.js";

/**
 * As much of a manifest as a ballot paper needs.
 * @typedef {{value: string, language?: string}} Translation
 * @typedef {{text?: Translation[]} | null | undefined} Text
 * @typedef {{object_id: string, name?: Text, party_id?: string, is_write_in?: boolean,
 *   ballotmesh_statement?: string, ballotmesh_translated_statement?: Text}} Candidate
 * @typedef {{object_id: string, sequence_order: number, candidate_id: string,
 *   ballotmesh_role?: string}} SelectionEntry
 * @typedef {{object_id: string, sequence_order: number, electoral_district_id: string,
 *   vote_variation: string, number_elected: number, votes_allowed?: number, name: string,
 *   ballot_selections: SelectionEntry[], ballot_title?: Text, ballot_subtitle?: Text,
 *   ballotmesh_threshold?: string, ballotmesh_turnout?: string | number,
 *   ballotmesh_method?: string, ballotmesh_takes_names?: boolean,
 *   ballotmesh_translated_name?: Text}} ContestEntry
 * @typedef {{election_scope_id: string, name?: Text, contests: ContestEntry[],
 *   ballotmesh_languages?: string[],
 *   candidates?: Candidate[], parties?: {object_id: string, name?: Text, abbreviation?: string}[],
 *   ballot_styles: {object_id: string, geopolitical_unit_ids?: string[]}[]}} Manifest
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
  const [entries, texts] = [inOrder(manifest.contests), new ManifestTexts(manifest)];
  const contests = await Promise.all(entries.map((entry) => contestOf(entry, texts)));
  const styles = new Map();
  for (const { object_id: id, geopolitical_unit_ids } of manifest.ballot_styles) {
    const units = new Set(geopolitical_unit_ids);
    const own = contests.filter((_, index) => units.has(entries[index].electoral_district_id));
    styles.set(id, { id, contests: own });
  }
  return { titles: texts.titles, styles };
}

/** @param {ContestEntry} entry @param {ManifestTexts} texts @returns {Promise<Contest>} */
async function contestOf(entry, texts) {
  const { ballotmesh_method: method, ballotmesh_takes_names: takesNames } = entry;
  const ordered = inOrder(entry.ballot_selections).filter(
    (one) => !(takesNames && texts.isWriteIn(one)),
  );
  const selections = await Promise.all(
    texts.ofChoices(ordered).map(async (own, line) => ({
      ...identity(ordered[line], await selectionHash(ordered[line])),
      ...own,
    })),
  );
  return {
    ...identity(entry, await contestHash(entry)),
    ...texts.ofContest(entry),
    languages: texts.languages,
    decision: decisionOf(entry),
    limit: entry.number_elected,
    selections,
    placeholders: method || takesNames ? [] : await Promise.all(placeholdersOf(entry, ordered)),
    ...(method && { ranked_by: method }),
    ...(takesNames && { written_names: entry.ballot_selections.length - ordered.length }),
  };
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
