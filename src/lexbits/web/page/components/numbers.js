// Spelling numbers, and judging them.

/** @import {Row} from "./dom.js" */

export const LEVEL = 0.05;

/** @param {unknown} value @returns {string} */
export function spell(value) {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value !== "number") return String(value);
  const size = Math.abs(value);
  let text = size.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  if (size === Infinity) text = "∞";
  else if (Number.isInteger(size)) text = size.toLocaleString("en");
  else if (size < 1e-6) text = size.toExponential(1).replace("-", "−");
  else if (size < 0.1) text = size.toPrecision(2);
  return value < 0 ? `−${text}` : text;
}

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${spell(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** What a row's test says. A row of a result that has no test is sound. @param {Row} row */
export function verdictOf(row) {
  const chance = "q" in row ? row.q : row.p;
  if (chance === null) return "untested";
  return chance > LEVEL ? "doubtful" : "sound";
}

/** A round step that cuts a span into at most so many. @param {number} span @param {number} most */
export function roundStep(span, most) {
  const size = 10 ** Math.floor(Math.log10(span / most));
  return size * ([1, 2, 5].find((times) => span / (times * size) <= most) ?? 10);
}
