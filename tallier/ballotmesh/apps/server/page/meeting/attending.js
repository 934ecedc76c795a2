// A member's evening: one sign-in, and then each poll as it opens.

/** @import { Engine } from "../engine.js" */
/** @import { SentBallot } from "../sending.js" */
/** @import { Survey } from "./lobby.js" */
/** @import { Place } from "./member.js" */
/** @import { Panel, Poll } from "./panel.js" */

import { RefusalError, SilenceError } from "../api.js";
import { equal } from "../bytes.js";
import { credentialFor } from "../credential.js";
import { causeOf, listOf } from "../language/formats.js";
import { _ } from "../language/phrases.js";
import { keepChoice } from "../language/preference.js";
import { dropBallot, forgetAll, keptBallot, markLinkUsed } from "../memory.js";
import { askBeforeLeaving, startAfresh } from "../navigation.js";
import { pressed, setScene, show, showNews, showWork } from "../screen.js";
import { sendBallot } from "../sending.js";
import { signIn } from "../signing-in.js";
import { Visit } from "../voting.js";
import { Agenda } from "./agenda.js";
import { listedBallot, showLobby, survey, uncastIn } from "./lobby.js";
import { showPoll } from "./looking-back.js";
import { Member, voterIn } from "./member.js";
import { ForgeryError } from "./panel.js";

// A receipt has been seen once it has been on a lit screen for this long.
const SEEN_S = 10;

/** Returns when the member asks to be forgotten. @param {Panel} panel @param {Engine} engine @param {string | undefined} linkedCode */
export async function attend(panel, engine, linkedCode) {
  const member = await admit(panel, linkedCode);
  member.keep();
  const evening = new Evening(panel, engine, member);
  await evening.run();
  markLinkUsed(member.credential.linkDigest);
}

/** @param {Panel} panel @param {string | undefined} linkedCode */
async function admit(panel, linkedCode) {
  const kept = await Member.kept(panel);
  if (kept && linkedCode === undefined) return kept;
  const linked = await credentialFor(linkedCode ?? "", panel.fingerprint).catch(() => null);
  if (kept && linked && equal(linked.publicKey, kept.credential.publicKey)) return kept;
  // Nothing of the member before may pass to the next.
  forgetAll();
  keepChoice();
  const { credential } = await signIn(panel.fingerprint, null, linkedCode, (typed) =>
    new Member(panel, typed).standing("").catch(unlessTooEarly),
  );
  return new Member(panel, credential);
}

/** Members may sign in before the roll has arrived. @param {unknown} error */
function unlessTooEarly(error) {
  if (!(error instanceof RefusalError && error.reason === "not-open")) throw error;
}

class Evening {
  #panel;
  #engine;
  #member;
  #agenda = new Agenda();
  /** The open polls that the member has been shown. @type {Set<number>} */
  #offered = new Set();
  /** The number of the poll on the screen. */
  #current = 0;
  /** What the member has yet to cast in it, besides the ballot on the screen. @type {number[]} */
  #alsoToCast = [];
  /** As the lobby last had them. @type {ReturnType<typeof uncastIn>} */
  #uncast = [];

  /** @param {Panel} panel @param {Engine} engine @param {Member} member */
  constructor(panel, engine, member) {
    this.#panel = panel;
    this.#engine = engine;
    this.#member = member;
  }

  async run() {
    const leaveIfSignedOut = () => this.#member.isSignedIn || startAfresh();
    addEventListener("storage", leaveIfSignedOut);
    document.addEventListener("visibilitychange", leaveIfSignedOut);
    this.#agenda.addEventListener("asked", leaveIfSignedOut);
    this.#agenda.addEventListener("asked", () => this.#tellNews());
    this.#agenda.follow();
    for (let choice = "onward"; choice !== "finish"; ) {
      askBeforeLeaving(false);
      this.#enter(null);
      showWork(_("Looking for polls"));
      const sent = keptBallot(this.#panel.fingerprint);
      choice = await (sent ? this.#resume(sent) : this.#lobby()).catch((error) =>
        this.#unfetched(error),
      );
    }
  }

  /** After a reload. @param {SentBallot} sent */
  async #resume(sent) {
    const poll = await this.#panel.poll(sent.poll);
    this.#enter(poll, sent.proxy);
    const choice = await sendBallot(poll, sent, null, () => this.#rest());
    dropBallot(poll.fingerprint);
    return choice === "again" ? this.#vote(poll, sent.proxy, null) : choice;
  }

  /** Keeps the screen up to date until the member, or a lone new ballot, leads away from it. */
  async #lobby() {
    /** @type {Promise<string>} */
    let press = new Promise(() => {});
    for (let shown = ""; ; ) {
      const changed = this.#agenda.next("changed");
      const found = await Promise.race([press, this.#survey()]);
      if (typeof found === "string") return this.#choose(found);
      if (found) this.#uncast = uncastIn(found);
      const [only, ...others] = found ? this.#uncast : [];
      // A proxy's ballot never comes up by itself, where it could be taken for the member's own.
      const goesOn = only && !others.length && !only.proxy && !this.#offered.has(only.poll.number);
      for (const { number } of found ? [...found.open, ...found.forged] : []) {
        this.#offered.add(number);
      }
      if (goesOn && !found?.forged.length) return this.#vote(only.poll, 0, only.place);
      // Drawing it again would move the focus, and so be read out again.
      const picture = pictureOf(found);
      if (picture !== shown && (found || !shown)) {
        if (found) showLobby(found);
        else show("out-of-touch");
        [shown, press] = [picture, pressed()];
      }
      const choice = await Promise.race([press, found ? changed : this.#agenda.next("asked")]);
      if (choice !== null) return this.#choose(choice);
    }
  }

  /** Null if the ballot box is silent. */
  async #survey() {
    if (!this.#agenda.version) await this.#agenda.next("asked");
    if (!this.#agenda.version) return null;
    return survey(this.#panel, this.#member, this.#agenda).catch((error) => {
      if (error instanceof SilenceError) return null;
      throw error;
    });
  }

  /** @param {string} choice The value of one of the lobby's buttons. */
  async #choose(choice) {
    const [verb, number, proxy] = choice.split(" ");
    if (verb === "finish") return verb;
    showWork(_("Fetching poll %(number)s", { number }));
    const poll = await this.#panel.poll(Number(number));
    if (verb === "vote") return this.#vote(poll, Number(proxy), null);
    this.#enter(poll);
    await showPoll(poll, this.#agenda.stateOf(poll.number) ?? "closed", this.#member);
    return this.#rest();
  }

  /** @param {Poll} poll @param {number} proxy @param {Place | null} place If it was just fetched. */
  async #vote(poll, proxy, place) {
    const member = this.#member;
    this.#enter(poll, proxy);
    showWork(_("Fetching your ballot paper"));
    await this.#engine.load(poll);
    const visit = new Visit(poll, this.#engine, {
      credential: member.credential,
      proxy,
      lookUp: async () => voterIn(poll, await member.placeIn(poll), proxy),
      noteCasting: () => member.noteCasting(),
      ending: () => this.#ending(poll.number),
      rest: () => this.#rest(),
    });
    const choice = await visit.run(place && voterIn(poll, place, proxy));
    dropBallot(poll.fingerprint);
    return choice;
  }

  /** The screen for a poll that has ended while its ballot is being marked. @param {number} number */
  async #ending(number) {
    while (this.#agenda.stateOf(number) === "open" || !this.#agenda.stateOf(number)) {
      await this.#agenda.next("changed");
    }
    return this.#agenda.stateOf(number) === "withdrawn" ? "poll-withdrawn" : "poll-closed";
  }

  /** As `pressed`, but a new poll leads on from a screen that has been seen and is not in use. */
  async #rest() {
    let [seenS, timer] = [0, 0];
    /** @type {Promise<string>} */
    const movesOn = new Promise((resolve) => {
      timer = setInterval(() => {
        if (document.querySelector("main details[open]")) seenS = 0;
        else if (!document.hidden && ++seenS > SEEN_S && this.#unoffered.length) resolve("onward");
      }, 1000);
    });
    return Promise.race([pressed(), movesOn]).finally(() => clearInterval(timer));
  }

  get #unoffered() {
    return this.#agenda.open.filter((number) => !this.#offered.has(number));
  }

  /** @param {unknown} error */
  #unfetched(error) {
    const kinds = [SilenceError, RefusalError, ForgeryError];
    if (!kinds.some((kind) => error instanceof kind)) throw error;
    // Or a ballot kept for a poll that is gone would bar the way to the others.
    if (!(error instanceof SilenceError)) dropBallot(this.#panel.fingerprint);
    show("poll-unfetched", { reason: causeOf(error) });
    return pressed();
  }

  /** @param {Poll | null} poll */
  #enter(poll, proxy = 0) {
    this.#current = poll?.number ?? 0;
    this.#alsoToCast = this.#uncast
      .filter((one) => one.poll === poll && one.proxy !== proxy)
      .map((one) => one.proxy);
    if (poll) this.#offered.add(poll.number);
    setScene({ isMeeting: true, poll, proxy });
    this.#tellNews();
  }

  /** The lobby needs no news of polls, since it shows them. */
  #tellNews() {
    const [agenda, current] = [this.#agenda, this.#current];
    const news = current
      ? this.#unoffered.map((number) => _("Poll %(number)s is now open.", { number }))
      : [];
    if (agenda.stateOf(current) === "withdrawn")
      news.unshift(_("Poll %(number)s is withdrawn.", { number: current }));
    if (agenda.stateOf(current) === "open" && this.#alsoToCast.length) {
      const ballots = listOf(this.#alsoToCast.map(listedBallot), "unit");
      // Translators: a list such as "your own ballot, proxy 2".
      news.unshift(_("Also to cast: %(ballots)s.", { ballots }));
    }
    if (!agenda.isInTouch) news.push(_("Out of touch with the ballot box. Still trying."));
    showNews(news);
  }
}

/** All that the lobby shows, as text. @param {Survey | null} found */
const pictureOf = (found) =>
  JSON.stringify(found, (name, value) => (name === "poll" || name === "time" ? undefined : value));
