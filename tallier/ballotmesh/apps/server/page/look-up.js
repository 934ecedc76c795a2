// Asks whether a tracking code is in the log, and holds the answer to the box's signature.

/** @import { Election, Receipt } from "./election.js" */

import { ask, RefusalError } from "./api.js";
import { equal, fromBase64, fromNumber, toBase64 } from "./bytes.js";
import { TRACKING_WORDS, WORD_BITS } from "./election.js";
import { _, WordedError, wordingOf } from "./language/phrases.js";
import { say } from "./language/saying.js";
import { find, pressed, show, trackingList } from "./screen.js";

const TRACKED_BYTES = 22;
// No two words of the list begin with the same four letters.
const TELLING_LETTERS = 4;
const NOT_FOUND = _(
  "No cast ballot has that code. Check each word, and their order. A test ballot is never " +
    "listed here, and one from a booth only once the officer has its file. If the code is on " +
    "your receipt, keep the receipt and tell the registrar.",
);

/**
 * Until the voter leaves.
 * @param {string[]} words
 * @param {(poll: number) => Promise<Election>} electionOf
 */
export async function lookUpCodes(words, electionOf) {
  do show("looking-up");
  while ((await foundOne(words, electionOf)) && (await pressed()) === "again");
}

/** @param {string[]} words @param {(poll: number) => Promise<Election>} electionOf */
async function foundOne(words, electionOf) {
  const [field, notice] = [
    find("#tracking", HTMLTextAreaElement),
    find("#tracking-notice", Element),
  ];
  while ((await pressed()) === "look") {
    say(notice, "");
    try {
      await showBallot(trackedBytes(field.value, words), electionOf);
      return true;
    } catch (error) {
      const isAbsent = error instanceof RefusalError && error.reason === "no-such-ballot";
      say(notice, isAbsent ? NOT_FOUND : wordingOf(error));
    }
  }
  return false;
}

/** Nothing else is sent, since it might be a voting code. @param {string} typed @param {string[]} words */
function trackedBytes(typed, words) {
  const given = typed.toLowerCase().match(/\p{L}+/gu) ?? [];
  if (given.length !== TRACKING_WORDS) {
    throw new WordedError(
      _("A tracking code has %(needed)s words, and this has %(typed)s.", {
        needed: TRACKING_WORDS,
        typed: given.length,
      }),
    );
  }
  const stems = words.map((word) => word.slice(0, TELLING_LETTERS));
  const number = given.reduce((sofar, word, at) => {
    const index = stems.indexOf(word.slice(0, TELLING_LETTERS));
    if (index < 0) {
      throw new WordedError(
        _("Word %(place)s, “%(word)s”, is in no tracking code.", { place: at + 1, word }),
      );
    }
    return (sofar << WORD_BITS) | BigInt(index);
  }, 0n);
  return fromNumber(number, TRACKED_BYTES);
}

/** @param {import("./bytes.js").Bytes} tracked @param {(poll: number) => Promise<Election>} electionOf */
async function showBallot(tracked, electionOf) {
  const answer = /** @type {Receipt & {poll: number, position: number}} */ (
    await ask("log/look-up", { tracking_code: toBase64(tracked) })
  );
  const [election, code] = [await electionOf(answer.poll), fromBase64(answer.ballot_code)];
  if (!(equal(code.slice(0, TRACKED_BYTES), tracked) && (await election.hasLogged(answer)))) {
    throw new WordedError(_("The ballot box did not sign its answer. Tell the registrar."));
  }
  show("looked-up", {
    position: answer.position,
    ...(election.number && { poll: election.number }),
    words: trackingList(election, code),
  });
}
