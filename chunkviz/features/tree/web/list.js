/** A scrolling list of any length: only the lines in sight exist. */

import { element } from "../../../present/web/dom.js";

export class List {
  #lines = element("div", { role: "presentation" });
  #room = element("div", { role: "presentation" }, this.#lines);
  #watcher = new ResizeObserver(() => this.draw());
  /** @type {number[]} */
  items = [];
  /** @type {(item: number) => HTMLElement} */
  #line = () => element("div");
  #chosen = -1;

  /**
   * @param {Record<string, string>} attributes
   * @param {number} rems a line's height
   * @param {{onChoose: (item: number) => void, onHover: (item: number | null) => void}} events
   */
  constructor(attributes, rems, { onChoose, onHover }) {
    this.rems = rems;
    this.root = element("div", { tabindex: "0", ...attributes }, this.#room);
    this.root.classList.add("cv-list");
    this.root.style.setProperty("--line", `${rems}rem`);
    // By position, because a line may be replaced between the press and the release.
    const under = (/** @type {MouseEvent} */ event) =>
      this.items[Math.floor((event.clientY - this.#room.getBoundingClientRect().top) / this.#height)] ?? null;
    this.#room.addEventListener("click", (event) => under(event) !== null && onChoose(under(event)));
    this.#room.addEventListener("pointermove", (event) => event.pointerType !== "touch" && onHover(under(event)));
    this.#room.onpointerleave = () => onHover(null);
    this.root.onscroll = () => this.draw();
    this.root.onkeydown = (event) => {
      const next = this.items[this.items.indexOf(this.#chosen) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
      if (next === undefined) return;
      event.preventDefault();
      onChoose(next);
    };
    this.#watcher.observe(this.root);
  }

  get #height() {
    return this.rems * parseFloat(getComputedStyle(document.documentElement).fontSize);
  }

  /**
   * @param {number[]} items
   * @param {(item: number) => HTMLElement} line
   * @param {number} chosen scrolled into sight when it changes
   */
  show(items, line, chosen) {
    [this.items, this.#line] = [items, line];
    this.#room.style.height = `${items.length * this.rems}rem`;
    if (chosen !== this.#chosen && this.root.clientHeight) {
      const top = items.indexOf((this.#chosen = chosen)) * this.#height,
        { scrollTop, clientHeight } = this.root;
      if (top >= 0 && (top < scrollTop || top + this.#height > scrollTop + clientHeight + 1))
        this.root.scrollTop = top - clientHeight / 3;
    }
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.root.scrollTop / this.#height) - 2),
      count = Math.ceil(this.root.clientHeight / this.#height) + 5;
    this.#lines.style.translate = `0 ${first * this.rems}rem`;
    this.#lines.replaceChildren(...this.items.slice(first, first + count).map((item) => this.#line(item)));
  }

  destroy() {
    this.#watcher.disconnect();
  }
}

/**
 * A line's classes: whether its node is selected, and whether the pointer is on it in any chart.
 * @param {Scene} scene @param {number} node @param {Hover} hover
 */
export function marks({ shape: { tree }, node: selected, subset }, node, hover) {
  const isUnder = (/** @type {number} */ top) =>
    tree.holds(top, tree.start[node]) && tree.depth[node] >= tree.depth[top];
  const isSelected = subset ? subset.counts[node] > 0 : selected > 0 && isUnder(selected);
  return { class: hover && isUnder(hover.node) ? "cv-lit" : "", "aria-selected": String(isSelected) };
}
