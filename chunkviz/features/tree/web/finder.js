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
   * @param {() => boolean} hasNames without them, “row 6” may be on its way to “row 61”
   * @param {(text: string) => void} onFind
   */
  constructor(names, hasNames, onFind) {
    const find = () => this.#input.value.trim() && onFind(this.#input.value.trim());
    this.#input.addEventListener("keydown", (event) => event.key === "Enter" && find());
    this.#input.oninput = () => {
      const text = this.#input.value.trim().toLowerCase(),
        fitting = text ? names().filter((name) => name.toLowerCase().includes(text)) : [];
      const isSuggestion = hasNames() && fitting.includes(this.#input.value);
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
 * With no server to ask: the index of the row that a user means, or -1. The rule is that of `find_row` in naming.py.
 * @param {string[]} names @param {Unpacked<Py.Directory>} directory @param {string} text
 */
export function bestMatch(names, { labels, numbers }, text) {
  const folded = (/** @type {string} */ words) => words.toUpperCase(); // which, like casefold, takes ß for ss
  const wanted = folded(text.trim());
  if (!wanted) return -1;
  const written = /^(?:(?:ROW )?(\d+)|.*\(ROW (\d+)\))$/s.exec(wanted);
  const numbered = written ? numbers.indexOf(Number(written[1] ?? written[2])) : -1;
  if (numbered >= 0 && folded(names[numbered].trim()) === wanted) return numbered;
  const all = labels.map(folded);
  return [all.indexOf(wanted), numbered, all.findIndex((label) => label.includes(wanted))].find((at) => at >= 0) ?? -1;
}
