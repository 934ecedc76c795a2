// The browser's Back button, and leaving. Each step towards casting is an entry in the tab's
// history, which holds only its depth.

import { pressed } from "./screen.js";

let depth = 0;
let onBack = () => {};

// Every screen begins at its heading.
history.scrollRestoration = "manual";

addEventListener("popstate", ({ state }) => {
  const reached = state?.depth ?? 0;
  // Forward must not skip the review, or lead to a ballot that is gone.
  if (reached > depth) history.go(depth - reached);
  if (reached < depth) {
    depth = reached;
    onBack();
  }
});

export const currentDepth = () => depth;

/** Call it straight after a press: Back skips an entry that a page has added unasked. */
export function stepForward() {
  history.pushState({ depth: ++depth }, "");
}

/** From then on, Back leaves the page. */
export function dropSteps() {
  const steps = depth;
  depth = 0;
  if (steps) history.go(-steps);
}

/** As `pressed`. The browser's Back and a button whose value is "back" do the same. */
export async function pressedOrBack() {
  /** @type {Promise<string>} */
  const wentBack = new Promise((resolve) => {
    onBack = () => resolve("back");
  });
  const button = pressed().then((value) => {
    if (value !== "back") return value;
    history.back();
    return wentBack;
  });
  return Promise.race([wentBack, button]);
}

/** @param {BeforeUnloadEvent} event */
const ask = (event) => event.preventDefault();

/** @param {boolean} shouldAsk */
export function askBeforeLeaving(shouldAsk) {
  if (shouldAsk) addEventListener("beforeunload", ask);
  else removeEventListener("beforeunload", ask);
}

/** Loading the page afresh forgets whatever the tab has not been told to keep. */
export function startAfresh() {
  askBeforeLeaving(false);
  location.reload();
}
