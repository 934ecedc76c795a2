// What a voter is told of her return codes, before casting and after. She compares them with her
// card. The page asks her nothing about that, and makes no request while it opens or shows them.

/** @import { Refusal } from "./api.js" */
/** @import { Election } from "./election.js" */
/** @import { Engine } from "./engine.js" */
/** @import { OpenedContest, Secrets, Transfer } from "./return-code-opening.js" */
/** @import { Voter } from "./signing-in.js" */

import { isMixed } from "./answers.js";
import { refusalWording } from "./api.js";
import { headingsOf, labelOf } from "./ballot-texts.js";
import { laidOutFor, pressed, show, stamp, stampEach } from "./screen.js";

const COLUMNS = 3;

/**
 * `released` is whatever the ballot box sent with the receipt.
 * @typedef {(counter: number, released: unknown) => Promise<void>} CodesShower
 */

/** The charter says so, and the letter pins that. @param {Election} election @param {Voter} voter */
const hasCodes = (election, { style }) => election.hasReturnCodes && !style.contests.every(isMixed);

/** Whether the next ballot can be checked. @param {Election} election @param {Voter} voter */
export function outlookPart(election, voter) {
  if (!hasCodes(election, voter)) return null;
  const { cast, return_codes: outlook } = voter;
  if (cast >= COLUMNS) return stamp("no-column-ahead");
  if (outlook && "reason" in outlook)
    return stamp("no-codes-ahead", { reason: refusalWording(outlook) });
  return stamp("codes-ahead", { last: cast + 1 === COLUMNS ? "" : null });
}

/** For a second device, where no e-mail has come. @param {Election} election @param {Voter} voter */
export function numberPart(election, voter) {
  if (!hasCodes(election, voter)) return null;
  return voter.cast ? stamp("last-number", { number: voter.cast }) : stamp("no-number");
}

/**
 * Null if this ballot has no codes. What it returns ends when the voter has left their screen.
 * @param {Election} election
 * @param {Engine} engine
 * @param {Voter} voter
 * @param {Omit<Secrets, "style">} ballot
 * @returns {CodesShower | null}
 */
export function codesShower(election, engine, voter, ballot) {
  if (!hasCodes(election, voter)) return null;
  const secrets = { ...ballot, style: voter.style };
  return async (counter, released) => {
    const transfer = /** @type {Transfer & Refusal} */ (released ?? {});
    const opened = counter <= COLUMNS && (await engine.run("openCodes", { transfer, secrets }));
    if (opened) {
      const others = voter.style.contests.filter(isMixed);
      show("return-codes", {
        number: counter,
        contests: codesList(opened),
        others: stampEach("codeless-contest", others, (one) => ({ name: headingsOf(one).name })),
      });
    } else if (counter > COLUMNS) show("no-column");
    else show("no-return-codes", { reason: transfer.message ? refusalWording(transfer) : null });
    await pressed();
  };
}

/** @param {OpenedContest[]} opened */
function codesList(opened) {
  const list = document.createDocumentFragment();
  for (const one of opened) {
    list.append(laidOutFor(one.contest, stamp("codes-contest", contestSlots(one))));
  }
  return list;
}

/** @param {OpenedContest} opened */
function contestSlots({ contest, choices, count }) {
  const rows = stampEach("choice-code", choices, ({ id, code }) => ({
    label: labelOf(contest, { id }),
    code: codeText(code),
  }));
  if (count !== null) {
    const code = codeText(count);
    const marks = choices.length;
    rows.append(marks ? stamp("count-code", { marks, code }) : stamp("blank-code", { code }));
  }
  return { ...headingsOf(contest), rows };
}

/** As the card prints it. @param {number} code */
const codeText = (code) =>
  String(code)
    .padStart(8, "0")
    .replace(/^\d{4}/, "$& ");
