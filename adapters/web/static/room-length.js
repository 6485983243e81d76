// A speech's length against its limits, as bot/core/meeting/brevity.py and text.py count it. The host has the last word.

import { say } from "./room-base.js";

const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u30ff\\u3400-\\u9fff\\u{20000}-\\u{2ffff}";
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`;
const CHARACTER = new RegExp(`[${UNSPACED}]`, "gu"), WORD = new RegExp(`${LETTERS}(?:['’.,-]${LETTERS})*`, "gu");
const POINT = /(^|\n) ?(?:[-*+•] |\p{Nd}{1,2}(?:[.)] |[、）]|\.(?=\P{Nd}))|[①-⑩])/gu;
const UNSAFE = /\x1b\[[0-9;]{0,32}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\u202a-\u202e\u2066-\u2069]/g;

const count = (text, pattern) => text.match(pattern)?.length ?? 0;
const figure = (number) => number.toLocaleString("en");
const outOf = (key, length, highest, lowest = 0) => (
  say(key, { length: figure(length), highest: figure(highest), lowest: figure(lowest) })
);

/** `over` and `short` say which limit it breaks, if any. */
export function measure(typed, limits) {
  const text = typed.replace(UNSAFE, "").trim();
  if (!limits) return { label: "" };
  if (!limits.weight) {
    const { lowest, highest } = limits, { length } = [...text], short = length < lowest;
    return { label: outOf(short ? "length_short" : "length", length, highest, lowest), over: length > highest, short };
  }
  const body = text.replace(POINT, "$1"), points = count(text, POINT);
  const characters = count(body, CHARACTER), words = count(body, WORD);
  const weight = characters + Math.ceil(words * limits.wordWeight);
  const inWords = !characters && (words || !document.documentElement.lang.startsWith("zh"));
  const size = inWords
    ? outOf("length_words", words, Math.floor(limits.weight / limits.wordWeight))
    : outOf("length_weight", weight, limits.weight);
  return { label: `${size} · ${outOf("length_points", points, limits.points)}`, over: weight > limits.weight || points > limits.points };
}
