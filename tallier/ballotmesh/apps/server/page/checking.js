// The second device: fetches the ballot that the box has stored, and opens it with the nonce.

/** @import { Election, Receipt } from "./election.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Opening } from "./links.js" */

import { RefusalError, SilenceError } from "./api.js";
import { equal, fromBase64, fromNumber, SCALAR_BYTES, taggedHash, toBase64 } from "./bytes.js";
import { fingerprintText } from "./fingerprint.js";
import { causeOf } from "./language/formats.js";
import { _, WordedError } from "./language/phrases.js";
import { isLinkUsed, markLinkUsed } from "./memory.js";
import { choicesList, pressed, show, showWork, trackingList } from "./screen.js";

/** Ends on the screen with the verdict. @param {Election} election @param {Engine} engine @param {Opening} opening */
export async function checkBallot(election, engine, opening) {
  const linkDigest = await taggedHash("used link", fromNumber(opening.nonce, SCALAR_BYTES));
  if (isLinkUsed(linkDigest)) return show("checked-before");
  for (;;) {
    try {
      await fetchAndOpen(election, engine, opening);
      return markLinkUsed(linkDigest);
    } catch (error) {
      if (!(error instanceof SilenceError || error instanceof RefusalError)) {
        return show("check-failed", { reason: causeOf(error) });
      }
      show("not-checked", { reason: error.wording });
      await pressed();
    }
  }
}

/** @param {Election} election @param {Engine} engine @param {Opening} opening */
async function fetchAndOpen(election, engine, { code, nonce }) {
  const progress = showWork(
    _("Checking your ballot"),
    _("This changes nothing in the ballot box."),
  );
  const answer = /** @type {{ballot: string, style: unknown, receipt: Receipt}} */ (
    await election.ask("check", { ballot_code: toBase64(code) })
  );
  const [{ ballot, receipt }, style] = [answer, election.paper(answer.style)];
  const opened = await engine.run("open", { data: fromBase64(ballot), style, nonce }, progress);
  if (!equal(opened.code, code))
    throw new WordedError(_("the stored ballot has another tracking code"));
  if (!(await election.honours(receipt, code)))
    throw new WordedError(_("the ballot box did not sign for it"));
  show("checked", {
    [receipt.counter ? "is-test" : "is-cast"]: null,
    choices: choicesList(style, opened),
    words: trackingList(election, code),
    key: fingerprintText(election.fingerprint),
  });
}
