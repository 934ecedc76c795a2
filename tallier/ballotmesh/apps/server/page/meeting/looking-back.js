// One poll's receipts, and its result if it has one.

/** @import { Wording } from "../language/wording.js" */
/** @import { Item } from "./agenda.js" */
/** @import { Member, Place, Results } from "./member.js" */
/** @import { Poll } from "./panel.js" */

import { RefusalError, refusalWording, SilenceError } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { _ } from "../language/phrases.js";
import { languageAmong } from "../language/preference.js";
import { keptReceipts } from "../memory.js";
import { receiptPart } from "../receipt.js";
import { show, stampEach } from "../screen.js";
import { STATES } from "./lobby.js";

/** @param {Poll} poll @param {Item["state"]} state @param {Member} member */
export async function showPoll(poll, state, member) {
  let [place, trouble] = [/** @type {Place | null} */ (null), /** @type {Wording} */ ("")];
  try {
    place = await member.placeIn(poll);
  } catch (error) {
    if (!(error instanceof RefusalError || error instanceof SilenceError)) throw error;
    trouble = error.wording;
  }
  const receipts = await receiptsOf(poll, place);
  show("looking-back", {
    // The agenda may not have caught up with the count.
    state: STATES[place?.results ? "counted" : state],
    trouble: trouble || null,
    "has-results": place?.results ? "" : null,
    ...(place?.results ? resultSlots(place.results.translations) : { notes: null }),
    "no-receipt": receipts.length || trouble ? null : "",
    receipts: stampEach("kept-receipt", receipts, ({ proxy, receipt, note }) => ({
      whose: proxy
        ? _("The receipt for proxy %(proxy)s", { proxy })
        : _("The receipt for your own ballot"),
      note: note || null,
      receipt: receiptPart(poll, receipt, proxy),
    })),
  });
}

/**
 * Those that this tab has kept, which are proof even if the box has lost their ballots, and those
 * that the box says are the last.
 * @param {Poll} poll
 * @param {Place | null} place
 */
async function receiptsOf(poll, place) {
  const kept = keptReceipts(poll.number);
  /** @type {(typeof kept[number] & {note: Wording})[]} */
  const found = kept.map((one) => ({
    ...one,
    note: place ? _("The ballot box does not name this as the last ballot of this vote.") : "",
  }));
  for (const { proxy, standing: receipt, refusal } of place?.ballots ?? []) {
    if (!receipt || !(await poll.honours(receipt, fromBase64(receipt.ballot_code)))) continue;
    const own = found.find((one) => one.receipt.ballot_code === receipt.ballot_code);
    const note = refusal ? refusalWording(refusal) : "";
    if (own) own.note = note;
    else found.push({ proxy, receipt, note: note || _("It was not cast in this tab.") });
  }
  return found.sort((one, other) => one.proxy - other.proxy);
}

/** They have come in every language, with the same rows in each. @param {Record<string, Results>} translations */
function resultSlots(translations) {
  const tags = Object.keys(translations);
  const read = () => translations[languageAmong(tags)];
  /** @param {string[]} sentences */
  const quoted = (sentences) => ({ text: sentences.join(" "), language: read().language });
  return {
    notes: read().notes.length ? () => quoted(read().notes) : null,
    results: stampEach("result", [...read().contests.keys()], (at) => {
      const contest = () => read().contests[at];
      return {
        name: () => ({ text: contest().name, language: contest().language }),
        totals: stampEach("total", [...contest().totals.keys()], (row) => ({
          label: () => ({ text: contest().totals[row][0], language: contest().totals[row][2] }),
          votes: () => contest().totals[row][1],
        })),
        decision: () => quoted(contest().decision),
      };
    }),
  };
}
