// Whether this browser can see a vote through. docs/remote-voting.md lists the oldest that can.

import { canSign } from "./signatures.js";

/** Browsers have WebCrypto only over HTTPS. `hasOwn` is as new as anything else that is used. */
export const isFit = async () =>
  "subtle" in crypto && "hasOwn" in Object && hasModuleWorkers() && (await canSign());

/** Only a browser that has them reads a worker's `type`. No worker starts. */
function hasModuleWorkers() {
  const asked = new Error();
  try {
    new Worker("", {
      /** @returns {never} */
      get type() {
        throw asked;
      },
    }).terminate();
  } catch (error) {
    return error === asked;
  }
  return false;
}
