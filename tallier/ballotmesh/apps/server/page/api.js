// Asks the ballot box. A refusal means that it stored nothing; silence means that nobody knows.

/** @import { Values, Wording } from "./language/wording.js" */
/** @import { Bytes } from "./bytes.js" */
/** @import { Receipt } from "./election.js" */

import { utf8 } from "./bytes.js";
import { refusals } from "./language/catalogues.js";
import { _, WordedError } from "./language/phrases.js";

const PATIENCE_MS = 30_000;
// A phone on a poor line sends about this much.
const BYTES_EACH_MS = 10;
// After these, an earlier try may still be on its way into the box.
const PASSING_REASONS = ["too-often", "too-slow", "unavailable"];

/**
 * A message that has values, or was put together, also comes as its `sentences` and `values`.
 * @typedef {{reason: string, message?: string, sentences?: string[],
 *   values?: Record<string, string | number>, standing?: Receipt | null}} Refusal
 */

/**
 * The page says as its own only the catalogues' refusals, with numbers for values. Otherwise a
 * server could have it say "Your ballot is cast".
 * @param {Omit<Refusal, "reason">} refusal
 * @returns {Wording}
 */
export function refusalWording({ message = "", sentences = [message], values = {} }) {
  if (!sentences.every((one) => refusals.includes(one))) return attributed(quoted(message));
  const worded = (/** @type {Values} */ safe) =>
    sentences.map((sentence) => ({ message: sentence, values: safe }));
  if (Object.values(values).every(Number.isFinite)) return worded(values);
  const quotations = Object.entries(values).map(([name, value]) => [name, quoted(value)]);
  return attributed(worded(Object.fromEntries(quotations)));
}

/** JSON in the shape of a phrase must not be taken for one. @param {unknown} value */
const quoted = (value) => ({ text: String(value), language: "en" });

/** @param {Wording} words */
const attributed = (words) => _("The ballot box says: %(words)s", { words });

export class RefusalError extends WordedError {
  /** @param {Refusal} refusal */
  constructor(refusal, wording = refusalWording(refusal)) {
    super(wording);
    this.reason = refusal.reason;
    this.standing = refusal.standing ?? null;
  }
}

export class SilenceError extends WordedError {}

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
    throw new SilenceError(_("The ballot box did not answer. Check your connection."));
  }
  if (response.ok) return answer;
  if (typeof answer?.reason !== "string")
    throw new SilenceError(_("The ballot box is out of reach."));
  throw PASSING_REASONS.includes(answer.reason)
    ? new SilenceError(refusalWording(answer))
    : new RefusalError(answer);
}
