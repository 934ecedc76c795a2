import { checkBallot } from "./checking.js";
import { Election } from "./election.js";
import { Engine } from "./engine.js";
import { takeLink } from "./links.js";
import { find, show } from "./screen.js";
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

async function main() {
  if (!(await canSign())) return show("unfit");
  const { fingerprint, votingCode, opening } = takeLink();
  const election = await Election.fetch(fingerprint);
  find("header", HTMLElement).textContent = election.title;
  const engine = await Engine.start(election);
  if (opening) return checkBallot(election, engine, opening);
  await new Visit(election, engine, await signIn(election, votingCode)).run();
  // Loading the page afresh forgets the code and the ballot.
  location.reload();
}

// Following a second link in the same tab changes only what comes after the "#".
addEventListener("hashchange", () => location.reload());

main().catch((error) => {
  show("stopped", {
    reason: error instanceof Error ? error.message.replace(/\.$/, "") : String(error),
  });
});
