// A list that Tab reaches once: arrows move in it, and Enter opens an item.

/** @template {HTMLElement} T @param {T} list */
export function walkable(list) {
  [...list.children].forEach((item, at) => item.setAttribute("tabindex", at ? "-1" : "0"));
  list.addEventListener("keydown", (event) => {
    const item = /** @type {HTMLElement} */ (event.target);
    if (item.parentElement !== list || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = {
      ArrowDown: item.nextElementSibling,
      ArrowUp: item.previousElementSibling,
      Home: list.firstElementChild,
      End: list.lastElementChild,
    }[event.key];
    if (event.key === "Enter" || event.key === " ") item.click();
    else if (next instanceof HTMLElement) {
      [item.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else return;
    event.preventDefault();
  });
  return list;
}

/** A click that ends the selecting of text opens nothing. @param {() => unknown} open */
export function unlessSelecting(open) {
  return (/** @type {MouseEvent} */ event) => {
    if (!event.detail || getSelection()?.isCollapsed !== false) open();
  };
}
