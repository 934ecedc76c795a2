/** @import { Description } from "./election.js" */
/** @import { PanelDescription } from "./meeting/panel.js" */
/** @import { Link } from "./links.js" */

import { ask } from "./api.js";
import { fromHex } from "./bytes.js";
import { checkBallot } from "./checking.js";
import { Election } from "./election.js";
import { Engine } from "./engine.js";
import { isFit } from "./fitness.js";
import { showChooser } from "./language/chooser.js";
import { causeOf } from "./language/formats.js";
import { _ } from "./language/phrases.js";
import { chooseLanguage, offerLanguages } from "./language/preference.js";
import { say } from "./language/saying.js";
import { takeLink } from "./links.js";
import { lookUpCodes } from "./look-up.js";
import { attend } from "./meeting/attending.js";
import { Panel } from "./meeting/panel.js";
import {
  dropBallot,
  forgetAll,
  keepLanguage,
  keptBallot,
  keptSignIn,
  markLinkUsed,
} from "./memory.js";
import { startAfresh } from "./navigation.js";
import { find, pressed, setScene, show, showWork } from "./screen.js";
import { sendBallot } from "./sending.js";
import { hoursOf, lookUp, signIn, unlessClosed } from "./signing-in.js";
import { Visit } from "./voting.js";

/** @param {Election} election @param {Engine} engine @param {string | undefined} linkedCode */
async function vote(election, engine, linkedCode) {
  // After a reload the box is asked again, because the ballot may have been replaced since.
  const sent = linkedCode === undefined && keptBallot(election.fingerprint);
  if (sent && (await sendBallot(election, sent, null, pressed)) === "finish") return;
  const { credential, answer } = await signIn(
    election.fingerprint,
    hoursOf(election),
    linkedCode,
    (typed) => lookUp(election, typed).catch(unlessClosed),
  );
  const visit = new Visit(election, engine, {
    credential,
    proxy: 0,
    lookUp: () => lookUp(election, credential),
    // Many voters will close the tab without pressing Finish.
    noteCasting: () => markLinkUsed(credential.linkDigest),
    ending: () => new Promise(() => {}),
    rest: pressed,
  });
  await visit.run(answer);
  markLinkUsed(credential.linkDigest);
}

/** @param {Description} description @param {Link} link */
async function loneElection(description, { fingerprint, votingCode, opening, looksUp }) {
  const election = await Election.lone(description, fingerprint);
  offerLanguages(election.languages);
  say(find("#title", HTMLElement), election.title);
  if (looksUp) return lookUpCodes(description.words, async () => election);
  const engine = await Engine.start(election.suite);
  await engine.load(election);
  if (opening) await checkBallot(election, engine, opening).then(pressed);
  else await vote(election, engine, votingCode);
  dropBallot(election.fingerprint);
}

/** @param {PanelDescription} description @param {Link} link */
async function meeting(description, { fingerprint, votingCode, opening, looksUp }) {
  const panel = await Panel.described(description, fingerprint);
  offerLanguages(description.languages);
  say(find("#title", HTMLElement), { text: panel.title, language: description.languages[0] ?? "" });
  setScene({ isMeeting: true, poll: null, proxy: 0 });
  if (looksUp) return lookUpCodes(description.words, (number) => panel.poll(number));
  const engine = await Engine.start(panel.suite);
  if (!opening) return attend(panel, engine, votingCode).then(forgetAll);
  const poll = await panel.poll(opening.poll);
  setScene({ isMeeting: true, poll, proxy: 0 });
  await engine.load(poll);
  await checkBallot(poll, engine, opening).then(pressed);
}

async function main() {
  showChooser();
  showWork(
    _("Loading"),
    _("If this does not change, load the page again, or use a newer browser."),
  );
  if (!(await isFit())) return show("unfit");
  const link = takeLink();
  // A letter may be the next voter's.
  if (link.votingCode !== undefined) chooseLanguage(null);
  const signedIn = keptSignIn();
  if (signedIn) link.fingerprint ??= fromHex(signedIn.fingerprint);
  const description = /** @type {Description | PanelDescription} */ (await ask("election"));
  if ("panel" in description) await meeting(description, link);
  else await loneElection(description, link);
  if (!link.looksUp) keepLanguage(null);
  startAfresh();
}

/** A member can be forgotten even by a page that cannot go on. @param {unknown} error */
async function stop(error) {
  const signedIn = keptSignIn();
  show("stopped", {
    reason: causeOf(error),
    "signed-in": signedIn && "",
  });
  if (!signedIn) return;
  if ((await pressed()) === "finish") {
    markLinkUsed(fromHex(signedIn.linkDigest));
    forgetAll();
  }
  startAfresh();
}

// Following a second link in the same tab changes only what comes after the "#".
addEventListener("hashchange", () => location.hash && location.reload());
// A browser may keep a page that was left, and show it as it was to whoever presses Back.
addEventListener("pagehide", () => find("main", HTMLElement).replaceChildren());
addEventListener("pageshow", ({ persisted }) => persisted && startAfresh());

main().catch(stop);
