// Searching, sorting and saving the rows that a report holds.

import { saveFile } from "../components/dom.js";

/** @import {Row} from "../components/dom.js" */

/** @param {{columns: string[], rows: any[][]}} packed @returns {Row[]} */
export function objects({ columns, rows }) {
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
}

/** Without case, curly apostrophes, or the spaces that Chinese and Japanese do not write. @param {string} text */
function folded(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/[’‘ʼ]/g, "'").replaceAll("ς", "σ");
  return plain.replace(/ ?([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]) ?/gu, "$1");
}

/** The rows whose term holds a text, or else whose labels do. @param {Row[]} rows @param {string} text */
export function holding(rows, text) {
  const wanted = folded(text);
  return rows.filter((row) => ("term" in row ? [row.term] : Object.values(row)).some((value) => (
    typeof value === "string" && folded(value).includes(wanted)
  )));
}

/** @param {Row[]} rows @param {string} order A column, with `-` before it to descend. */
export function ordered(rows, order) {
  const [column, sign] = order.startsWith("-") ? [order.slice(1), -1] : [order, 1];
  return !order ? rows : rows.toSorted(({ [column]: one }, { [column]: other }) => {
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    return sign * (typeof one === "string" ? one.localeCompare(other, undefined, { numeric: true }) : one - other);
  });
}

/** @param {string} name @param {Row[]} rows */
export function saveCsv(name, rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "lines");
  // A spreadsheet would run a cell that starts like a formula.
  const cell = (/** @type {unknown} */ value) => typeof value === "string"
    ? `"${value.replace(/^(\s*[=+\-@]|[\t\r])/, "'$&").replaceAll('"', '""')}"`
    : value ?? "";
  const table = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
  saveFile(new Blob(["\ufeff", table.join("\n"), "\n"], { type: "text/csv" }), `${name}.csv`);
}
