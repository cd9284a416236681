// What a row's numbers mean.

import { named, quoted } from "./dom.js";
import { counted, spell, verdictOf } from "./numbers.js";

/** @import {Row} from "./dom.js" */

/** @param {Row} row */
function verdictSentence(row, unit = "documents") {
  const name = "q" in row ? "q" : "p";
  const figure = row[name] < 0.001 ? `${name} < 0.001` : `${name} = ${row[name]?.toFixed(3)}`;
  return {
    untested: "It could not be tested, so it may be chance.",
    doubtful: `Judged by ${unit}, that could be chance (${figure}).`,
    sound: `Judged by ${unit}, that is unlikely to be chance (${figure}).`,
  }[verdictOf(row)];
}

/** @param {Row} row @param {string} [where] */
export function pairSentence(row, where = "") {
  const bits = Number.isFinite(row.pmi) ? `: a PMI of ${spell(row.pmi)} bits` : "";
  return `${quoted(row.term)} occurs ${counted(row.count, "time")}${where}, where independent ` +
    `words would give ${spell(row.expected)}${bits}.`;
}

/** @param {Row} row */
export function rateSentence(row) {
  const where = row.group === undefined ? "" : ` of ${named(row.group)}`;
  const rate = Number.isFinite(row.per_million) ? `: ${spell(row.per_million)} per million words` : "";
  return `${quoted(row.term)} occurs ${counted(row.count, "time")} in ` +
    `${counted(row.documents, "document")}${where}${rate}.`;
}

/** @param {Row} row @param {string} [unit] @param {string} [where] */
export function keywordSentence(row, unit, where = `in ${named(row.group)}`) {
  if (row.group === null) return `${quoted(row.term)} marks no group.`;
  const rate = row.count_rest
    ? `${spell(2 ** row.log_ratio)} times its rate elsewhere (a log ratio of ${spell(row.log_ratio)} bits)`
    : "and never elsewhere";
  return `${quoted(row.term)} occurs ${counted(row.count, "time")} ${where}, ${rate}. ${verdictSentence(row, unit)}`;
}

/** @param {Row} row @param {string} [unit] */
export function distanceSentence(row, unit) {
  const apart = `The words of ${named(row.group1)} and ${named(row.group2)} are ` +
    `${spell(row.divergence)} bits apart, on a scale from 0 to 1.`;
  if (row.chance === null) return `${apart} They have too few documents for a chance level.`;
  return `${apart} Dealing their documents out at random gives ${spell(row.chance)} on average. ${verdictSentence(row, unit)}`;
}

/** @param {Row} row @param {string} over @param {string} [unit] */
export function trendSentence(row, over, unit) {
  return `${quoted(row.term)} ${row.slope < 0 ? "falls" : "rises"} by ${spell(Math.abs(row.slope))} per ` +
    `million words ${/^years?$/i.test(over) ? "a year" : `for each step of ${named(over)}`}. ${verdictSentence(row, unit)}`;
}
