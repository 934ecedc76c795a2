// Looks up a tracking code. `tracking` comes from codes/settings.js, and each codes/N.js adds one
// shard to `shards`. A code is held as the numbers of its words.
"use strict";

const shards = new Map();
const digitCount = (tracking.words * tracking.wordBits) / 4;
const stemOf = (word) => word.slice(0, tracking.tellingLetters);
const numberOfStem = new Map(tracking.wordList.map((word, number) => [stemOf(word), number]));
const MOST_SLIPS = 2;

class Mistyped extends Error {}

function codeOfDigits(digits) {
  const bits = [...digits].map((digit) => parseInt(digit, 16).toString(2).padStart(4, "0"));
  const words = bits.join("").match(new RegExp(`.{${tracking.wordBits}}`, "g"));
  return words.map((word) => parseInt(word, 2));
}

function digitsOfCode(code) {
  const bits = code.map((number) => number.toString(2).padStart(tracking.wordBits, "0"));
  return BigInt(`0b${bits.join("")}`).toString(16).toUpperCase().padStart(digitCount, "0");
}

function parseCode(text) {
  const folded = text.normalize("NFKD").toLowerCase().replace(/\p{Cf}/gu, "");
  const digits = folded.replace(/[\s:-]/g, "");
  if (/^[0-9a-f]+$/.test(digits) && [digitCount, 64].includes(digits.length)) {
    return codeOfDigits(digits.slice(0, digitCount));
  }
  const words = folded.match(/\p{L}+/gu) ?? [];
  if (words.length !== tracking.words) {
    throw new Mistyped(`A code has ${tracking.words} words, and this has ${words.length}.`);
  }
  return words.map((word, index) => {
    if (!numberOfStem.has(stemOf(word))) {
      throw new Mistyped(`Word ${index + 1}, “${word}”, is in no code. Check its spelling.`);
    }
    return numberOfStem.get(stemOf(word));
  });
}

async function shardFor(code) {
  const number = code[0] >> (tracking.wordBits - tracking.shardBits);
  if (!shards.has(number)) {
    await new Promise((settle) => {
      const script = document.createElement("script");
      script.src = `codes/${number}.js`;
      script.onload = script.onerror = settle;
      document.head.append(script);
    });
  }
  return shards.get(number);
}

// Where the code differs from one that it all but matches. That is never reported as a match.
function slipsIn(code, shard) {
  for (const digits of Object.keys(shard)) {
    const slips = codeOfDigits(digits).flatMap((number, at) => (number === code[at] ? [] : at + 1));
    if (slips.length <= MOST_SLIPS) return slips;
  }
  return [];
}

async function lookUp(text) {
  let code;
  try {
    code = parseCode(text);
  } catch (error) {
    if (error instanceof Mistyped) return { fate: "mistyped", detail: error.message };
    throw error;
  }
  const shard = await shardFor(code);
  if (!shard) return { fate: "unavailable" };
  const digits = digitsOfCode(code);
  if (digits in shard) return { fate: shard[digits], digits };
  const slips = slipsIn(code, shard);
  if (slips.length === 0) return { fate: "absent" };
  const detail =
    `Check word ${slips.join(" and word ")}. ` +
    "If you typed your code as it was shown, tell the returning officer.";
  return { fate: "nearly", detail };
}

const field = document.getElementById("code");
const answer = document.getElementById("answer");

function clearAnswer() {
  answer.replaceChildren();
  delete answer.dataset.fate;
}

async function answerQuestion() {
  clearAnswer();
  const asked = field.value;
  const { fate, detail, digits } = await lookUp(asked);
  if (field.value !== asked) return;
  answer.replaceChildren(document.getElementById(fate).content.cloneNode(true));
  if (detail) answer.querySelector("[data-detail]").textContent = detail;
  if (fate === "challenged") answer.querySelector("a").hash = digits;
  answer.dataset.fate = fate;
  answer.scrollIntoView({ block: "nearest" });
}

field.addEventListener("input", clearAnswer);
document.getElementById("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  answerQuestion();
});
