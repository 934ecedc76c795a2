// The slow arithmetic, off the page's thread so that the page can show how far it has come.

/** @import { Bytes } from "./bytes.js" */
/** @import { Secrets, Transfer } from "./return-code-opening.js" */
/** @import * as Seam from "./suites/suite.js" */

import { randomScalar } from "./bytes.js";
import { _, WordedError, wordingOf } from "./language/phrases.js";
import { proveNonces } from "./nonce-proof.js";
import { openReturnCodes } from "./return-code-opening.js";
import { importSuite } from "./suites/suite.js";

/** @type {Seam.SuiteMaker} */
let suiteFor;
/** @type {Seam.Suite} */
let suite;

/** @type {Seam.Progress} */
const progress = (done, total) => postMessage({ progress: done / total });

const jobs = {
  /** @param {string} name */
  async start(name) {
    suiteFor = await importSuite(name);
  },

  /** @param {Seam.Context} context */
  load(context) {
    suite = suiteFor(context);
  },

  /** @param {Omit<Seam.PlainBallot, "nonce">} plain */
  async encrypt(plain) {
    const nonce = randomScalar(suite.order);
    return { ...(await suite.encrypt({ ...plain, nonce }, progress)), nonce };
  },

  /** @param {{selections: Seam.EncryptedBallot["selections"], binding: Bytes}} job */
  prove: ({ selections, binding }) => proveNonces(suite, selections, binding),

  /** @param {{transfer: Transfer, secrets: Secrets}} job */
  openCodes: ({ transfer, secrets }) => openReturnCodes(suite, transfer, secrets),

  /** @param {{data: Bytes, style: Seam.Style, nonce: bigint}} job */
  async open({ data, style, nonce }) {
    // A device that encrypts with no secret has shown the vote to everyone.
    if (nonce <= 0n || nonce >= suite.order)
      throw new WordedError(_("its nonce is zero or out of range"));
    return suite.open(data, style, nonce, progress);
  },
};

/** @typedef {typeof jobs} Jobs */

addEventListener("message", async ({ data: { name, job } }) => {
  try {
    postMessage({ result: await jobs[/** @type {keyof Jobs} */ (name)](job) });
  } catch (error) {
    postMessage({ error: wordingOf(error) });
  }
});
