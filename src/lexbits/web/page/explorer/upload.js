// Sending files, or whole folders, to the data folder.

import { element } from "../components/dom.js";
import { spell } from "../components/numbers.js";
import { forget, json, request, server } from "./api.js";

/** @typedef {{path: string, file: File}} Upload */

const AT_ONCE = 4;

/** @param {FileSystemEntry} item @returns {Promise<Upload[]>} */
async function filesUnder(item) {
  if (item.isFile) {
    const file = await new Promise((take, fail) => /** @type {FileSystemFileEntry} */ (item).file(take, fail));
    return [{ path: item.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (item).createReader();
  /** @type {Upload[][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((take, fail) => reader.readEntries(take, fail));
    if (!batch.length) return found.flat();
    found.push(...await Promise.all(batch.filter(({ name }) => !name.startsWith(".")).map(filesUnder)));
  }
}

/** @param {DataTransfer} transfer @returns {Promise<Upload[]>} */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  return (await Promise.all(items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
  }))).flat();
}

/** A button that opens the system's chooser. @param {string} label @param {Record<string, unknown>} attributes @param {(files: Upload[]) => unknown} take */
export function chooser(label, attributes, take) {
  const input = element("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    const files = [...input.files ?? []].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    input.value = "";
    if (files.length) take(files);
  });
  return [element("button", { type: "button", onclick: () => input.click() }, label), input];
}

/** @param {string} id @param {Upload[]} files @param {(share: number) => void} advance @param {AbortSignal} [signal] */
export async function sendFiles(id, files, advance, signal) {
  const [waiting, total] = [files.toReversed(), files.reduce((sum, { file }) => sum + file.size + 1, 0)];
  let sent = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      await request(`corpora/${id}/files`, { name: next.path }, { method: "PUT", body: next.file, signal }).catch((error) => {
        waiting.length = 0;
        throw error;
      });
      advance((sent += next.file.size + 1) / total);
    }
  }));
}

/**
 * Make an entry of some files, and give its id. One folder gives it its name, and its subfolders stay.
 * @param {Upload[]} all @param {"corpus" | "list"} kind @param {(share: number) => void} advance @param {AbortSignal} signal
 */
export async function upload(all, kind, advance, signal) {
  const visible = all.filter(({ path }) => !/(^|\/)\./.test(path));
  if (!visible.length) throw new Error("There are no files in that.");
  if (visible.length > server.mostFiles || visible.reduce((sum, { file }) => sum + file.size, 0) > server.mostBytes) {
    throw new Error(`An upload may have ${server.mostBytes / 1e9} GB and ${spell(server.mostFiles)} files. ` +
      "Put many files in a zip archive, or open them where they are: lexbits explore FOLDER");
  }
  const [top] = visible[0].path.split("/");
  const inOne = visible.every(({ path }) => path.startsWith(`${top}/`));
  const files = inOne ? visible.map(({ path, file }) => ({ path: path.slice(top.length + 1), file })) : visible;
  const name = inOne || !files[1] ? top : `${top} and ${spell(files.length - 1)} more`;
  const { id } = await json("corpora", { name, kind }, { method: "POST" });
  forget();
  try {
    await sendFiles(id, files, advance, signal);
  } catch (error) {
    await request(`corpora/${id}`, {}, { method: "DELETE" });
    throw error;
  }
  return id;
}
