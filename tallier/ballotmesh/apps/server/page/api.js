// Asks the ballot box. A refusal means that it stored nothing; silence means that nobody knows.

/** @import { Bytes } from "./bytes.js" */
/** @import { Receipt } from "./election.js" */

import { utf8 } from "./bytes.js";

const PATIENCE_MS = 30_000;
// A phone on a poor line sends about this much.
const BYTES_EACH_MS = 10;
// After these, an earlier try may still be on its way into the box.
const PASSING_REASONS = ["too-often", "too-slow", "unavailable"];

export class RefusalError extends Error {
  /** @param {{reason: string, message: string, standing?: Receipt | null}} refusal */
  constructor({ reason, message, standing }) {
    super(message);
    this.reason = reason;
    this.standing = standing ?? null;
  }
}

export class SilenceError extends Error {}

/**
 * @param {string} route
 * @param {Bytes | Record<string, string>} [content] A ballot, or a question.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<unknown>}
 */
export async function ask(route, content, headers = {}) {
  const body = content instanceof Uint8Array ? content : content && utf8(JSON.stringify(content));
  // Not AbortSignal.timeout, which iOS 15 lacks.
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS + (body?.length ?? 0) / BYTES_EACH_MS);
  const request = { signal: patience.signal, ...(body && { method: "POST", body, headers }) };
  let response;
  let answer;
  try {
    response = await fetch(new URL(`api/${route}`, import.meta.url), request);
    answer = await response.json();
  } catch {
    throw new SilenceError("The ballot box did not answer. Check your connection.");
  }
  if (response.ok) return answer;
  if (typeof answer?.reason !== "string") throw new SilenceError("The ballot box is out of reach.");
  throw PASSING_REASONS.includes(answer.reason)
    ? new SilenceError(answer.message)
    : new RefusalError(answer);
}
