// The dialog that shows a row's sentence and its lines.

function linesOf(row) {
  const drawn = row.lines.length < row.count ? ", drawn at random" : "";
  const where = row.group === undefined ? "" : ` in ${row.group}`;
  const shown = `${spell(row.lines.length)} of ${counted(row.count, "line")}${where}${drawn}.`;
  const lines = row.lines.map(([doc, left, match, right]) => element(
    "div",
    { class: "line", dir: /[\u0590-\u08ff]/.test(match) ? "rtl" : "ltr" },
    element("span", { class: "note", title: doc }, doc),
    element("span", { class: "left" }, left),
    element("mark", {}, match),
    element("span", {}, right),
  ));
  return [element("p", { class: "note" }, shown), ...lines];
}

function showEvidence(title, sentence, parts) {
  const dialog = document.querySelector("dialog");
  dialog.replaceChildren(
    element("button", { onclick: () => dialog.close() }, "Close"),
    element("h2", { id: "evidence-title" }, title),
    element("p", {}, sentence),
    ...parts,
  );
  dialog.showModal();
}

document.querySelector("dialog").addEventListener("click", (event) => {
  const box = event.currentTarget.getBoundingClientRect();
  const outside = event.clientX < box.left || event.clientX > box.right ||
    event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === event.currentTarget && outside) event.currentTarget.close();
});
