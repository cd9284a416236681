// A dialog over the page. Escape, a click outside it, and leaving the view all close it.

import { button, element, isolated } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * @param {string} title
 * @param {(signal: AbortSignal, close: () => void) => Child} content The signal ends with the dialog.
 */
export function showDialog(title, content, size = "wide") {
  const life = new AbortController();
  const dialog = element("dialog", { class: size, "aria-label": title });
  const close = () => dialog.close();
  dialog.append(element(
    "div",
    {},
    element("header", {}, element("h2", {}, isolated(title)), button("Close", close)),
    content(life.signal, close),
  ));
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.addEventListener("close", () => {
    life.abort();
    dialog.remove();
  });
  addEventListener("popstate", close, { signal: life.signal });
  document.body.append(dialog);
  dialog.showModal();
}
