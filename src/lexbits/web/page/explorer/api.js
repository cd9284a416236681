// Asking the server.

import { pageData } from "../components/dom.js";
import { here, withChanges } from "./address.js";

/** @import {Row} from "../components/dom.js" */
/** @import {Answer} from "../components/panel.js" */
/** @typedef {{name: string, kind: string, distinct: number, values: [string, number][], low: number, high: number}} Column */
/**
 * @typedef {Row & {id: string, name: string, documents: number, tokens: number, language: string, layers: string[],
 *   stopwords: string[], relations: Record<string, string>, columns: Column[]}} Corpus
 */
/** @typedef {{corpus: Corpus, signal: AbortSignal}} Scene What a view or a dialog works with, and how long it lasts. */

export const server = pageData();

const ANSWERS_KEPT = 200;
/** @type {Map<string, any>} */
const answers = new Map();

/** @type {Record<string, string>} */
const CONTROLS = {
  "min-count": "“Minimum count”", "min-documents": "“Minimum documents”", stopwords: "“Hide function words”",
  cql: "“Syntax: CQL”", "max-q": "“Only q ≤ 0.05”", near: "“Near”", "not-near": "“Not near”", unit: "“Unit”",
  strata: "“Strata”", by: "“Groups”", target: "“Target”", where: "the subcorpus", "text-column": "“Text column”",
  encoding: "“Encoding”", metadata: "“Metadata table”", split: "“Cut into”", tokenizer: "“Tokenizer”",
  language: "“Language”", "skip-bad": "“Skip broken files”", "node-pos": "“Part of speech”", sheet: "“Sheet”",
  "input-format": "“Format”", markup: "“Texts hold HTML”", "date-format": "“Spelling of dates”", remove: "“Remove”",
  "name-pattern": "“Pattern of file names”", "keep-all": "“Keep licences and directions”", slot: "“Slot”",
  "label-separator": "“Between labels”", pos: "“Tags”", columns: "“Vertical columns”",
  each: "“Target: Each against the rest”", permutations: "“Random deals”", size: "“Words in a term”", window: "“Words apart”",
  left: "“Words before”", right: "“Words after”", measure: "“Rank by”", sort: "“Sort by”", sample: "“Sample”", over: "“Over”",
  reference: "“Reference”", "keep-case": "“Count: Words, with case”", "ignore-accents": "“Count: Words, without accents”",
  stem: "“Count: Stems”", lemmas: "“Count: Lemmas”",
};

/** A message with the page's controls in place of flags, up to any command that it quotes. @param {string} message */
export function inOurWords(message) {
  const [own, ...rest] = message.replace("--max-q 0.05", "--max-q").replace("low and high are empty", "There are no 95% limits").split(/(?=run: lexbits )/);
  const set = own.replace(/--(unit|strata|tokenizer) (\w+)(?= may| \(an extra)/g, (_, name, value) => CONTROLS[name].replace("”", `: ${value}”`));
  return set.replace(/(?<![\w'"-])--([a-z][a-z-]*)/g, (flag, name) => CONTROLS[name] ?? flag) + rest.join("");
}

/** @param {string} path @param {Row} options @param {RequestInit} how */
export async function request(path, options = {}, how = {}) {
  const response = await fetch(`${path}?${withChanges(new URLSearchParams(), options)}`, how).catch((error) => {
    throw how.signal?.aborted ? error : new Error("The explorer does not answer. Is `lexbits explore` still running?");
  });
  if (response.ok) return response;
  const told = await response.json().catch(() => ({ error: `The server failed (${response.status}). The terminal has the details.` }));
  throw new Error(inOurWords(told.error));
}

/** @param {string} path @param {Row} options @param {RequestInit} how */
export async function json(path, options = {}, how = {}) {
  return (await request(path, options, how)).json();
}

/** The same, from memory if it was asked lately. @param {string} path @param {Row} options @param {AbortSignal} signal */
export async function recalled(path, options, signal) {
  const key = JSON.stringify([path, options]);
  const answer = answers.get(key) ?? await json(path, options, { signal });
  answers.delete(key);
  if (answer.progress === undefined || (answer.ready && !answer.progress)) answers.set(key, answer);
  if (answers.size > ANSWERS_KEPT) answers.delete(answers.keys().next().value ?? "");
  return answer;
}

/** After a corpus has changed. */
export function forget() {
  answers.clear();
}

/** @param {string} command @param {Row} options @param {AbortSignal} signal @returns {Promise<Answer>} */
export async function ask(command, options, signal) {
  const answer = await recalled(`api/${command}`, options, signal);
  return { ...answer, notes: answer.notes.map(inOurWords) };
}

/** The ways to count words that a corpus allows: a name, a label and the options. @param {Corpus} corpus @returns {[string, string, Row][]} */
export function countings({ layers, language }) {
  /** @type {[string, string, Row][]} */
  const tags = layers.includes("pos") ? [["pos", "Parts of speech", { layer: "pos" }]] : [];
  return [
    ["", "Words", {}],
    ["case", "Words, with case", { keep_case: true }],
    ["bare", "Words, without accents", { ignore_accents: true }],
    ["stem", "Stems", { stem: language }],
    ["lemma", "Lemmas", layers.includes("lemma") ? { layer: "lemma" } : { lemmas: language }],
    ...tags,
  ];
}

/** A question's options, with the corpus, subcorpus and counting that are in force. @param {Corpus} corpus @param {Row} options @returns {Row} */
export function scoped(corpus, options) {
  const { params } = here();
  const counting = countings(corpus).find(([name]) => name === params.get("count"))?.[2];
  return { corpus: corpus.id, ...counting, ...options, where: [...params.getAll("where"), ...options.where ?? []] };
}
