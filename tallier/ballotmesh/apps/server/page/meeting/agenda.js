// Follows the meeting's polls. The server says when to ask again, so that a full hall asks no more
// often than a small one. A phone that is asleep asks nothing, and asks at once when it wakes.

/** @import { Versions } from "../ballot-texts.js" */

import { ask, RefusalError, SilenceError } from "../api.js";

// After silence. Each phone picks its own time up to twice this, or all would come back together.
const RETRY_S = 3;

/**
 * All of it is the server's word.
 * @typedef {{number: number, titles: Versions, state: "open" | "closed" | "counted" | "withdrawn"}} Item
 * @typedef {{version: string, again_s: number, polls?: Item[], roll: string}} Answer
 */

/** Sends "asked" after each try, and "changed" when a poll or the roll has changed. */
export class Agenda extends EventTarget {
  /** @type {Item[]} */
  items = [];
  /** Empty until the server has answered. */
  version = "";
  /** The roll's version. */
  roll = "";
  isInTouch = true;
  #wake = () => {};

  async follow() {
    addEventListener("online", () => this.#wake());
    document.addEventListener("visibilitychange", () => this.#wake());
    for (;;) {
      const woken = new Promise((resolve) => {
        this.#wake = () => resolve(null);
      });
      // A question from before the phone slept may never be answered, so waking does not wait.
      if (!document.hidden) this.#ask(this.#wake);
      await woken;
    }
  }

  /** @param {"asked" | "changed"} name @returns {Promise<null>} */
  next(name) {
    return new Promise((resolve) => {
      this.addEventListener(name, () => resolve(null), { once: true });
    });
  }

  /** @param {number} number */
  stateOf(number) {
    return this.items.find((item) => item.number === number)?.state;
  }

  get open() {
    return this.items.filter(({ state }) => state === "open").map(({ number }) => number);
  }

  /** @param {() => void} wake */
  async #ask(wake) {
    const answer = /** @type {Answer | null} */ (
      await ask(`agenda?since=${this.version}`).catch(unlessUnanswered)
    );
    // A later question has taken its place.
    if (wake !== this.#wake) return;
    this.isInTouch = answer !== null;
    if (answer?.polls) {
      [this.items, this.roll, this.version] = [answer.polls, answer.roll, answer.version];
      this.dispatchEvent(new Event("changed"));
    }
    this.dispatchEvent(new Event("asked"));
    setTimeout(wake, 1000 * (answer?.again_s ?? RETRY_S * (1 + Math.random())));
  }
}

/** @param {unknown} error */
function unlessUnanswered(error) {
  if (error instanceof SilenceError || error instanceof RefusalError) return null;
  throw error;
}
