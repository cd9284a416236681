// The usual body of a panel: a table, its chart beside it, and what its terms mean.

import { element } from "./dom.js";
import { glossary } from "./glossary.js";
import { cautions, table } from "./table.js";

/** @import {Child, Row} from "./dom.js" */
/** @import {PanelParts} from "./panel.js" */

/**
 * @param {{name: string, columns: string[], order?: string, open?: (row: Row) => unknown, chart?: (rows: Row[]) => Child}} how
 *   `order` is the one that the rows come in.
 * @returns {PanelParts["show"]}
 */
export function tabled({ name, columns, order, open, chart }) {
  return ({ rows }, place, move) => {
    const shown = [...new Set(columns)].filter((column) => column in rows[0]);
    const sort = (/** @type {string} */ wanted) => move({ order: wanted === order ? "" : wanted });
    const [drawn, terms] = [chart?.(rows), glossary(shown)];
    const listed = table(name, rows, shown, { open, order: place.order || order, sort });
    return [
      cautions(rows),
      drawn ? element("div", { class: "beside" }, listed, element("div", { class: "aside" }, drawn, terms)) : [listed, terms],
    ];
  };
}

/** @param {string} text */
export function codeBlock(text) {
  return element("pre", { dir: "ltr", tabindex: 0 }, text);
}
