// The first page: new files, the sample, and the corpora that were kept.

import { showDialog } from "../../components/dialog.js";
import { button, element, hint, isolated, quoted, refill } from "../../components/dom.js";
import { failure } from "../../components/panel.js";
import { visit } from "../address.js";
import { forget, json, request, server } from "../api.js";
import { chooser, droppedFiles, upload } from "../upload.js";

/** @import {Row} from "../../components/dom.js" */
/** @import {Upload} from "../upload.js" */

/** @param {Row} kept */
export function confirmDeletion({ id, name }) {
  showDialog(`Delete ${quoted(name)}?`, () => {
    const outcome = element("div");
    const remove = () => request(`corpora/${id}`, {}, { method: "DELETE" }).then(() => {
      forget();
      visit("#library");
    }, (error) => refill(outcome, failure(error)));
    return [element("p", {}, "This removes the explorer’s copy and its index. Your own files stay where they are."), element("div", {}, button("Delete", remove, { class: "primary" })), outcome];
  }, "narrow");
}

/** @param {Row} kept */
function libraryItem(kept) {
  const state = kept.kind === "list" ? "A frequency list" : kept.progress ? "Being read" : !kept.ready ? "Not read yet" : "";
  const about = { sample: "The sample: Python’s reference and docstrings, in six groups", source: "Opened from the command line" }[String(kept.id)];
  return element(
    "li",
    {},
    element("div", {}, kept.kind === "list" ? isolated(kept.name) : element("a", { href: `#overview?corpus=${kept.id}` }, isolated(kept.name)), hint(about ?? state)),
    kept.kept && kept.kind === "corpus" && element("a", { class: "button quiet", href: `#reading?corpus=${kept.id}` }, "How it is read"),
    kept.kept && button("Delete", () => confirmDeletion(kept), { class: "quiet", "aria-label": `Delete ${kept.name}` }),
  );
}

/** @param {AbortSignal} signal */
export function libraryView(signal) {
  const [status, list] = [element("div", { role: "status" }), element("ul", { class: "corpora" })];
  const take = async (/** @type {Upload[] | Promise<Upload[]>} */ files) => {
    const bar = element("progress", { "aria-label": "Copying the files" });
    refill(status, hint("Copying the files…"), bar);
    try {
      const id = await upload(await files, "corpus", (share) => { bar.value = share; }, signal);
      await request(`corpora/${id}/index`, {}, { method: "POST" });
      visit(`#reading?corpus=${id}`);
    } catch (error) {
      refill(status, failure(error));
    }
  };
  const zone = element(
    "section",
    { class: "drop" },
    element("h2", {}, "Drop files, a folder or a zip archive here"),
    hint("Plain text, Word, PDF, HTML, XML, subtitles, CSV, Excel, JSON, CoNLL-U and more. Subfolders become groups to compare."),
    element("div", { class: "controls" }, chooser("Choose files", { multiple: true }, take), chooser("Choose a folder", { webkitdirectory: true }, take), element("a", { class: "button", href: "#overview?corpus=sample" }, "Try the sample")),
    hint(`Up to ${server.mostBytes / 1e9} GB. The files never leave this computer.`),
    status,
  );
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop" && event instanceof DragEvent && event.dataTransfer) take(droppedFiles(event.dataTransfer));
    }, { signal });
  }
  json("corpora", {}, { signal }).then((entries) => refill(list, entries.toReversed().map(libraryItem)), (error) => refill(list, failure(error)));
  return [
    element("div", { class: "heading" }, element("h1", {}, "Explore your texts"), hint("Concordances, collocations and keywords, with every number a click from its lines.")),
    zone,
    element("section", { class: "panel" }, element("header", {}, element("h2", {}, "Corpora")), list),
  ];
}
