// From a number to its lines, and from a line into its document.

import { showDialog } from "../components/dialog.js";
import { button, element, hint, isolated, languageOf, quoted } from "../components/dom.js";
import { directionOf, lines } from "../components/lines.js";
import { spell } from "../components/numbers.js";
import { panel } from "../components/panel.js";
import { here, linkTo } from "./address.js";
import { ask, scoped } from "./api.js";
import { asking } from "./asking.js";

/** @import {Child, Row} from "../components/dom.js" */
/** @import {Corpus, Scene} from "./api.js" */

const LINE_COLUMNS = ["position", "left", "match", "right", "document_length"];
const [FIRST_CONTEXT, MOST_CONTEXT] = [200, 20_000];
const UNSPACED_WORD = /^[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]{2,}$/u;

/** The name that a column of metadata has among a line's own. @param {string} name */
export function besideLines(name) {
  return LINE_COLUMNS.includes(name) ? `${name}_metadata` : name;
}

/** The columns that are shown beside lines unless others are chosen. @param {Corpus} corpus */
export function usualLabels({ columns }) {
  const telling = columns.filter(({ name, distinct }) => distinct > 1 && name !== "file" && name !== "folder");
  return telling.slice(0, 2).map(({ name }) => name);
}

/** A long document's name tells less than its labels, and is a click away. @param {string[]} shown */
export function labelsOf(shown) {
  return [...shown.map(besideLines), "doc"];
}

/**
 * The query for the lines of a listed term. A typed Chinese or Japanese word is found however the
 * text was cut, but a row counts whole tokens.
 * @param {string} term @returns {Row}
 */
export function exactly(term) {
  return UNSPACED_WORD.test(term) && !here().params.get("count") ? { query: `"${term}"`, cql: true } : { query: term };
}

/** @param {string} corpus Its id. @param {Row} line A line, or any row with a `doc`. @param {string[]} where */
export function showDocument(corpus, line, where) {
  showDialog(line.doc, (signal) => {
    let context = line.match ? FIRST_CONTEXT : 3 * FIRST_CONTEXT;
    const options = { corpus, where, doc: line.doc, position: line.position };
    const node = panel({
      title: "Text",
      signal,
      async load(_, wanted) {
        // A line has its match as text, and not its length in tokens.
        const answer = await ask("passage", { ...options, length: 0, context }, wanted);
        const [row] = answer.rows;
        const [blank, rest] = [row.right.match(/^\s*/)[0], row.right.trimStart()];
        const pattern = [...line.match ?? ""].map((letter) => /\s/.test(letter) ? "\\s+" : `\\u{${letter.codePointAt(0).toString(16)}}`);
        const found = new RegExp(pattern.join(""), "u").exec(rest);
        const [start, match] = found && found.index < 40 ? [found.index, found[0]] : [0, ""];
        const parts = { left: row.left + blank + rest.slice(0, start), match, right: rest.slice(start + match.length) };
        return { ...answer, rows: [{ ...row, ...parts }] };
      },
      show({ rows: [row] }) {
        const labels = Object.entries(row).filter(([name, value]) => value !== null && name !== "doc" && !LINE_COLUMNS.includes(name));
        const whole = row.left + row.match + row.right;
        const [early, late] = [row.position > context, row.position + context < row.document_length];
        const more = () => {
          context = Math.min(5 * context, MOST_CONTEXT);
          node.move({}).then(showMatch);
        };
        return [
          element("dl", { class: "metadata" }, [...labels, ["tokens", spell(row.document_length)]].map(([name, value]) => (
            element("div", {}, element("dt", {}, isolated(name)), " ", element("dd", {}, isolated(String(value))))
          ))),
          element("div", { class: "passage", dir: directionOf(whole), lang: languageOf(whole) }, early && "… ", row.left, element("mark", {}, row.match), row.right, late && " …"),
          (early || late) && (context < MOST_CONTEXT
            ? element("div", {}, button("Show more", more, { "data-key": "more" }))
            : hint(`The explorer shows ${spell(MOST_CONTEXT)} tokens on each side.`)),
        ];
      },
    });
    const showMatch = () => line.match && node.querySelector("mark")?.scrollIntoView({ block: "center" });
    node.classList.add("bare");
    node.loaded.then(showMatch);
    return node;
  }, "narrow");
}

/**
 * @param {Scene} scene @param {Row} options Those of `concordance`.
 * @param {{title?: string, size?: number, top?: number, key?: string, flowing?: boolean, controls?: Child}} how
 */
export function linesPanel(scene, options, { flowing, ...how }) {
  const foreign = options.corpus && options.corpus !== scene.corpus.id;
  const show = options.show ?? (foreign ? [] : usualLabels(scene.corpus));
  const { corpus, where } = scoped(scene.corpus, options);
  return asking(scene, "concordance", { context: flowing ? "sentence" : 14, ...options, show }, {
    title: "Lines",
    noun: "line",
    show: ({ rows }) => lines(rows, {
      labels: [...options.tags ? ["tags"] : [], ...labelsOf(show)],
      flowing: flowing || options.context === "sentence",
      open: (row) => showDocument(corpus, row, where),
    }),
    ...how,
  });
}

/** The steps from a pair's counts to its scores. @param {Scene} scene @param {Row} row */
export function explanation(scene, row) {
  const parts = [row.part1, row.part2].map(quoted);
  const node = element("details", {}, element("summary", {}, "Explain these numbers"));
  node.addEventListener("toggle", () => node.append(asking(scene, "explain", { counts: [row.count, row.count1, row.count2, row.total] }, {
    title: "Step by step",
    show: ({ rows }) => element("ol", { class: "steps" }, rows.map((step) => element(
      "li",
      {},
      element("code", {}, step.quantity),
      element("span", { class: "number" }, `${spell(step.value)} ${step.unit === "none" ? "" : step.unit}`),
      element("span", {}, step.meaning.replace(/word ([12])/gi, (/** @type {string} */ _, /** @type {string} */ n) => parts[+n - 1])),
    ))),
  })), { once: true });
  return node;
}

/**
 * A row's lines, in a dialog.
 * @param {Corpus} corpus @param {string} title @param {string} sentence @param {Row} options Those of `concordance`.
 * @param {(scene: Scene) => Child} [more] What stands above the lines.
 */
export function showLines(corpus, title, sentence, options, more) {
  showDialog(title, (signal) => {
    const scene = { corpus, signal };
    const { where, corpus: id } = scoped(corpus, options);
    const word = options.near ?? options.filler ?? (options.cql ? "" : options.query);
    return [
      element("p", {}, sentence),
      element(
        "p",
        { class: "links" },
        element("a", { href: linkTo("search", { ...options, where, corpus: id }) }, "Sort and filter these lines"),
        word && !word.includes("*") && element("a", { href: linkTo("word", { word }) }, `All about ${quoted(word)}`),
      ),
      more?.(scene),
      linesPanel(scene, options, { size: 20 }),
    ];
  });
}
