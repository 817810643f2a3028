/** A box that finds a row by its name or number. */

import { element } from "../../../present/web/dom.js";

const SUGGESTIONS = 8;

export class Finder {
  #input = element("input", {
    type: "search",
    list: "cv-row-names",
    placeholder: "Find a row",
    "aria-label": "Find a row",
    autocomplete: "off",
  });
  #names = element("datalist", { id: "cv-row-names" });
  #answer = element("span", { role: "status" });
  root = element("div", { class: "cv-finder" }, this.#answer, this.#input, this.#names);

  /**
   * @param {() => string[]} names those of the drawn rows
   * @param {(text: string) => void} onFind
   */
  constructor(names, onFind) {
    const find = () => this.#input.value.trim() && onFind(this.#input.value.trim());
    this.#input.addEventListener("keydown", (event) => event.key === "Enter" && find());
    this.#input.oninput = () => {
      const text = this.#input.value.trim().toLowerCase(),
        fitting = text ? names().filter((name) => name.toLowerCase().includes(text)) : [];
      const isSuggestion = text.endsWith(")") && fitting.includes(this.#input.value);
      this.#answer.textContent = "";
      this.#names.replaceChildren(
        ...(isSuggestion ? [] : fitting.slice(0, SUGGESTIONS)).map((value) => element("option", { value })),
      );
      if (isSuggestion) find();
    };
  }

  /** @param {string} text */
  say(text) {
    this.#answer.textContent = text;
  }
}

/**
 * With no server to ask: the index of the name that is this text, or has this number, or else holds the text.
 * @param {string[]} names @param {string} text
 */
export function bestMatch(names, text) {
  const wanted = text.toLowerCase(),
    row = `row ${wanted.replace(/^row /, "")}`,
    lower = names.map((name) => name.toLowerCase());
  /** @type {((name: string) => boolean)[]} */
  const tests = [
    (name) => name.startsWith(`${wanted} (row `),
    (name) => name === row || name.endsWith(`(${row})`),
    (name) => name.includes(wanted),
  ];
  return tests.map((test) => lower.findIndex(test)).find((at) => at >= 0) ?? -1;
}
