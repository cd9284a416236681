// What charts share: a frame that fits its width and saves as SVG, scales and axes.

import { button, element, named, saveFile, shape } from "./dom.js";
import { roundStep, spell } from "./numbers.js";

/** @import {Child, Row} from "./dom.js" */
/** @typedef {{height: number, marks: Child}} Drawing */
/** @typedef {((value: number) => number) & {low: number, high: number}} Scale */

const ON_PAPER = "--ink:#1d2329;--faint:#5d6670;--rule:#e1e3e4;--card:#fff;--accent:#0b6bab;--second:#b5530a";

/** A file stands alone, so it takes the page's rules for charts, in their light colours. @param {Element} svg */
function standalone(svg) {
  const rules = [...document.styleSheets[0].cssRules].map((rule) => rule.cssText);
  const style = rules.filter((rule) => rule.startsWith(".chart")).join("\n");
  const colours = new Map(ON_PAPER.split(";").map((pair) => /** @type {[string, string]} */ (pair.split(":"))));
  const plain = style.replace(/var\((--\w+)\)/g, (_, name) => colours.get(name) ?? "none");
  const text = new XMLSerializer().serializeToString(svg);
  return new Blob([text.replace(/<\/svg>$/, () => `<style>${plain}</style></svg>`)], { type: "image/svg+xml" });
}

/** @param {string} caption @param {(width: number) => Drawing} draw */
export function figure(caption, draw) {
  const holder = element("div");
  const save = button("SVG", () => saveFile(standalone(holder.children[0]), "chart.svg"), {
    class: "quiet", "aria-label": "Download the chart as SVG",
  });
  let drawn = 0;
  const observer = new ResizeObserver(() => requestAnimationFrame(() => {
    const width = holder.clientWidth;
    if (!holder.isConnected) observer.disconnect();
    if (!width || width === drawn) return;
    drawn = width;
    const { height, marks } = draw(width);
    const size = { width, height, viewBox: `0 0 ${width} ${height}` };
    holder.replaceChildren(shape("svg", { class: "chart", ...size, role: "img", "aria-label": caption }, marks));
  }));
  observer.observe(holder);
  return element("figure", {}, element("figcaption", {}, element("span", {}, caption), save), holder);
}

/** @param {number[]} values @param {number} from @param {number} to @returns {Scale} */
export function scaleOf(values, from, to, padding = 1 / 16) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = most > least ? (most - least) * padding : 0.5;
  const [low, high] = [least ? least - margin : 0, most + margin];
  return Object.assign((/** @type {number} */ value) => from + (to - from) * (value - low) / (high - low), { low, high });
}

/** @param {Scale} scale @param {number} most */
export function ticksOf(scale, most) {
  const step = roundStep(scale.high - scale.low, Math.max(most, 2));
  const first = Math.ceil(scale.low / step);
  return Array.from({ length: Math.floor(scale.high / step) - first + 1 }, (_, at) => +((first + at) * step).toPrecision(10));
}

/** @param {number} value */
export function tickText(value) {
  return Number.isInteger(value) ? spell(value) : String(value).replace("-", "−");
}

/** @param {string} text @param {number} x @param {number} y @param {Row} more */
export function label(text, x, y, anchor = "middle", more = {}) {
  return shape("text", { x, y, "text-anchor": anchor, ...more }, named(text));
}

/** Level lines with their values. @param {Scale} y @param {number} left @param {number} right */
export function levels(y, left, right, most = 6) {
  return ticksOf(y, most).map((tick) => [
    shape("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    shape("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end", class: "tick" }, tickText(tick)),
  ]);
}

const ruler = document.createElement("canvas").getContext("2d");

/** @param {string} text */
export function widthOf(text) {
  if (!ruler) return 7 * text.length;
  ruler.font = "12px system-ui, sans-serif";
  return ruler.measureText(text).width;
}

/** A text, cut to fit. @param {string} text @param {number} room */
export function fitted(text, room) {
  if (widthOf(text) <= room) return text;
  const letters = [...text].slice(0, 80);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

/** Marks that open one row. @param {string} title @param {string} kind @param {() => unknown} open @param {Child[]} marks */
export function clickable(title, kind, open, ...marks) {
  return shape("g", { class: `mark ${kind}`, onclick: open }, shape("title", {}, title), marks);
}
