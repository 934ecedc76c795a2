// Looks up a tracking code. codes/settings.js defines `tracking`, codes/endings.js defines
// `endings`, and each codes/N.js adds one shard to `shards`. A code is held as the numbers of its
// words, with -1 for a word that is in no code. All that it says is in the page, in its language.
"use strict";

const shards = new Map();
const MOST_SLIPS = 2;
const PATIENCE_MS = 60_000;

class Mistyped extends Error {
  constructor(...detail) {
    super();
    this.detail = detail;
  }
}
class Unavailable extends Error {}

const digitCount = () => (tracking.words * tracking.wordBits) / 4;
const stemOf = (word) => word.slice(0, tracking.tellingLetters);
const numberOf = (word) => tracking.wordList.findIndex((known) => stemOf(known) === stemOf(word));

// One of the page's sentences, with its slots filled.
function say(name, values = {}) {
  const sentence = document.querySelector(`#sentences [data-say="${name}"]`).cloneNode(true);
  for (const slot of sentence.querySelectorAll("[data-slot]")) {
    slot.textContent = values[slot.dataset.slot];
  }
  return sentence;
}

// A host may answer with an error page or half a file, so only the file's effect shows it loaded.
async function load(name, isLoaded) {
  if (isLoaded()) return;
  await new Promise((settle) => {
    const script = document.createElement("script");
    script.src = `codes/${name}.js`;
    script.onload = script.onerror = settle;
    setTimeout(settle, PATIENCE_MS);
    document.head.append(script);
  });
  if (!isLoaded()) throw new Unavailable();
}

async function loadShard(number) {
  await load(number, () => shards.has(number));
  return shards.get(number);
}

function codeOfDigits(digits) {
  const bits = [...digits].map((digit) => parseInt(digit, 16).toString(2).padStart(4, "0"));
  const words = bits.join("").match(new RegExp(`.{${tracking.wordBits}}`, "g"));
  return words.map((word) => parseInt(word, 2));
}

function digitsOfCode(code) {
  const bits = code.map((word) => Math.max(word, 0).toString(2).padStart(tracking.wordBits, "0"));
  return BigInt(`0b${bits.join("")}`).toString(16).toUpperCase().padStart(digitCount(), "0");
}

// The voting page's links, whole or in part.
function secretLinkIn(text) {
  if (/\bcheck=|^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]{112}$/.test(text.trim())) return "check-link";
  return /\bcode=/.test(text) ? "voting-code" : null;
}

// Twenty letters and digits. One with a slip in it is nearly as secret, so none is checked.
function isVotingCode(folded) {
  const grouped = folded.match(/\b(\w{5}\p{Pd}){3}\w{5}\b/u)?.[0] ?? folded;
  const parts = grouped.match(/[a-z\d]+/g) ?? [];
  const isWords = parts.every((part) => /^\d\d?$/.test(part) || numberOf(part) >= 0);
  return !isWords && /^(?=.*\d)(?![\da-f]+$).{19,21}$/.test(parts.join(""));
}

function wordsOf(folded) {
  const digits = folded.replace(/[\s:-]/g, "");
  if (/^[0-9a-f]+$/.test(digits) && [digitCount(), 64].includes(digits.length)) {
    return codeOfDigits(digits.slice(0, digitCount())).map((number) => tracking.wordList[number]);
  }
  const words = folded.match(/\p{L}+/gu) ?? [];
  if (words.length !== tracking.words) {
    throw new Mistyped(say("length", { whole: tracking.words, typed: words.length }));
  }
  return words;
}

const shardNumberOf = (code) => Math.max(code[0], 0) >> (tracking.wordBits - tracking.shardBits);

// The shards that may hold a code like this one: its own and, should its first word be wrong,
// any with a code that ends as it does.
async function* shardsNear(code) {
  if (code[0] >= 0 || tracking.shardBits === 0) yield loadShard(shardNumberOf(code));
  if (tracking.shardBits === 0) return;
  await load("endings", () => typeof endings !== "undefined");
  const ending = digitsOfCode(code).slice(-tracking.endingDigits);
  const pattern = new RegExp(`^(?:.{${tracking.endingDigits}})*?${ending}`);
  for (const [number, listed] of endings.entries()) {
    if (pattern.test(listed)) yield loadShard(number);
  }
}

// Where the code differs from one that it all but matches. That is never reported as a match.
async function slipsIn(code) {
  for await (const shard of shardsNear(code)) {
    for (const near of Object.keys(shard).map(codeOfDigits)) {
      const slips = near.flatMap((number, at) =>
        number === code[at] ? [] : { place: at + 1, word: tracking.wordList[number] },
      );
      if (slips.length <= MOST_SLIPS) return slips;
    }
  }
  return [];
}

async function fateOf(words) {
  const code = words.map(numberOf);
  const unknown = code.indexOf(-1);
  if (unknown < 0) {
    const [digits, shard] = [digitsOfCode(code), await loadShard(shardNumberOf(code))];
    if (digits in shard) {
      const [fate, poll] = shard[digits].split(" ");
      return { fate, poll, digits };
    }
  }
  const slips = await slipsIn(code);
  const hints = slips.map((slip) => say("slip", slip));
  if (unknown >= 0) {
    const cause = say("unknown", { place: unknown + 1, word: words[unknown] });
    throw new Mistyped(cause, ...(hints.length ? hints : [say("spelling")]));
  }
  if (slips.length === 0) return { fate: "absent" };
  return { fate: "nearly", detail: [...hints, say("as-shown")] };
}

async function lookUp(text) {
  const link = secretLinkIn(text);
  if (link) return { fate: link, isSecret: true };
  const folded = text.normalize("NFKD").toLowerCase().replace(/\p{Cf}/gu, "");
  try {
    await load("settings", () => typeof tracking !== "undefined");
    if (isVotingCode(folded)) return { fate: "voting-code", isSecret: true };
    return await fateOf(wordsOf(folded));
  } catch (error) {
    if (error instanceof Mistyped) return { fate: "mistyped", detail: error.detail };
    if (error instanceof Unavailable) return { fate: "unavailable" };
    throw error;
  }
}

const field = document.getElementById("code");
const answer = document.getElementById("answer");
const copyOf = (template) => document.getElementById(template).content.cloneNode(true);

function clearAnswer() {
  answer.replaceChildren();
  delete answer.dataset.fate;
}

async function answerQuestion() {
  clearAnswer();
  answer.append(say("looking"));
  const asked = field.value;
  const { fate, poll, detail = [], digits, isSecret } = await lookUp(asked);
  if (field.value !== asked) return;
  if (isSecret) field.value = "";
  answer.replaceChildren(copyOf(fate));
  for (const sentence of detail) answer.querySelector("[data-detail]").append(sentence, " ");
  if (fate === "challenged") answer.querySelector("a").hash = digits;
  if (poll) answer.firstElementChild.after(copyOf(`poll-${poll}`));
  answer.dataset.fate = fate;
  answer.scrollIntoView({ block: "nearest" });
}

field.addEventListener("input", clearAnswer);
document.getElementById("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  answerQuestion();
});
document.getElementById("not-loaded").remove();
