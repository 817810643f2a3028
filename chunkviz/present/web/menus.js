/** The drop-downs above a chart. */

import { element } from "./dom.js";

export class Menus {
  root = element("div", { class: "cv-menus" });
  #shown = "";

  /** @param {(change: Record<string, Py.Menu["value"]>) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {Py.Menu[]} menus */
  show(menus) {
    if (this.#shown === (this.#shown = JSON.stringify(menus))) return;
    const focused = this.root.contains(document.activeElement) && document.activeElement?.ariaLabel;
    const selects = menus.map(({ name, label, value, options }) => {
      const select = element(
        "select",
        { "aria-label": label },
        ...options.map(([, title]) => element("option", {}, title)),
      );
      select.selectedIndex = options.findIndex(([option]) => option === value);
      select.onchange = () => {
        this.#shown = ""; // so that a choice that is refused goes back
        this.onChange({ [name]: options[select.selectedIndex][0] });
      };
      return select;
    });
    this.root.replaceChildren(...selects);
    selects.find((select) => select.ariaLabel === focused)?.focus();
  }
}
