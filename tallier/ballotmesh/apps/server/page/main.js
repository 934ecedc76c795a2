import { checkBallot } from "./checking.js";
import { Election } from "./election.js";
import { Engine } from "./engine.js";
import { takeLink } from "./links.js";
import { dropBallot, keptBallot } from "./memory.js";
import { askBeforeLeaving } from "./navigation.js";
import { find, pressed, show } from "./screen.js";
import { sendBallot } from "./sending.js";
import { signIn } from "./signing-in.js";
import { Visit } from "./voting.js";

/** Browsers have WebCrypto only over HTTPS, and older ones lack Ed25519. */
async function canSign() {
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
    return true;
  } catch {
    return false;
  }
}

/** @param {Election} election @param {Engine} engine @param {string | undefined} linkedCode */
async function vote(election, engine, linkedCode) {
  // After a reload the box is asked again, because the ballot may have been replaced since.
  const sent = linkedCode === undefined && keptBallot(election);
  if (sent && (await sendBallot(election, sent, null)) === "finish") return;
  const { credential, voter } = await signIn(election, linkedCode);
  await new Visit(election, engine, credential).run(voter);
}

async function main() {
  if (!(await canSign())) return show("unfit");
  const { fingerprint, votingCode, opening } = takeLink();
  const election = await Election.fetch(fingerprint);
  find("header", HTMLElement).textContent = election.title;
  const engine = await Engine.start(election);
  if (opening) await checkBallot(election, engine, opening).then(pressed);
  else await vote(election, engine, votingCode);
  dropBallot(election);
  askBeforeLeaving(false);
  // Loading the page afresh forgets the code and the ballot.
  location.reload();
}

// Following a second link in the same tab changes only what comes after the "#".
addEventListener("hashchange", () => location.hash && location.reload());
// A browser may keep a page that was left, and show it as it was to whoever presses Back.
addEventListener("pagehide", () => find("main", HTMLElement).replaceChildren());
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  askBeforeLeaving(false);
  location.reload();
});

main().catch((error) => {
  show("stopped", {
    reason: error instanceof Error ? error.message.replace(/\.$/, "") : String(error),
  });
});
