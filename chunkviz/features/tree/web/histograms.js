/** A small histogram for each column, with the selection against the whole. Brushing or clicking one selects its rows. */

import { counted, element, whole } from "../../../present/web/dom.js";

/** @typedef {(column: number, bars: number[], isDone: boolean) => void} OnChoose */

const LEAST_SHARE = 0.08;

/** @param {number} one @param {number} other */
const between = (one, other) => Array.from({ length: Math.abs(one - other) + 1 }, (_, at) => Math.min(one, other) + at);

/** @param {string} tag @param {Record<string, string>} attributes @param {Element[]} children */
function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

class Chart {
  /** @type {number[]} */
  chosen = [];
  /** @type {Numbers | undefined} */
  selected;

  /** @param {Histogram} histogram @param {OnChoose} onChoose @param {string} kind */
  constructor(histogram, onChoose, kind) {
    const { title, shortTitle, column } = histogram;
    this.histogram = histogram;
    this.choose = (/** @type {number[]} */ bars, isDone = true) => onChoose(column, bars, isDone);
    this.area = element("div", { class: kind, role: "group", "aria-label": title });
    this.root = element("div", { class: "cv-histogram" }, element("div", { title }, shortTitle), this.area);
  }

  /** Each bar's length, as a share of the longest. One row is enough to be seen. @param {Numbers} counts */
  lengths(counts, zoom = 1) {
    const most = Math.max(...this.histogram.counts);
    return this.histogram.counts.map(
      (_, bar) => counts[bar] && Math.max(0.03, Math.min(1, (zoom * counts[bar]) / most)),
    );
  }

  /** @param {number} bar @param {string} name */
  about(bar, name) {
    const count = this.histogram.counts[bar],
      share = this.selected ? `${whole(this.selected[bar])} selected of ` : "";
    return count ? `${name}: ${share}${counted(count, "row")}` : "";
  }
}

class Categories extends Chart {
  /** @param {Histogram} histogram @param {OnChoose} onChoose */
  constructor(histogram, onChoose) {
    super(histogram, onChoose, "cv-categories");
    this.fills = histogram.labels.map(() => element("b"));
    this.buttons = this.lengths(histogram.counts).map((length, bar) => {
      const [all, label] = [element("i"), histogram.labels[bar]],
        button = element("button", { type: "button" }, all, this.fills[bar], element("span", {}, label));
      all.style.scale = `${length} 1`;
      button.onclick = () => this.#toggle(bar);
      button.addEventListener("pointerenter", () => (button.title = this.about(bar, label)));
      return button;
    });
    this.area.append(...this.buttons);
  }

  /** @param {number} bar */
  #toggle(bar) {
    const others = this.chosen.filter((other) => other !== bar);
    this.choose(others.length < this.chosen.length ? others : [...others, bar].sort((one, other) => one - other));
  }

  /** @param {number[]} lengths */
  draw(lengths) {
    for (const [bar, button] of this.buttons.entries()) {
      this.fills[bar].style.scale = `${lengths[bar]} 1`;
      button.ariaPressed = String(this.chosen.includes(bar));
    }
  }
}

/** @param {number[]} lengths */
const outline = (lengths) => lengths.map((length, bar) => `M${bar} 1v${-length}h0.86V1z`).join("");

/** Its bars are three paths, since hundreds of elements would make each step of a brush slow. */
class Ranges extends Chart {
  #fill = drawn("path", { class: "cv-selected" });
  #brush = drawn("path", { class: "cv-brush" });
  #last = this.histogram.counts.length - 1;

  /** @param {Histogram} histogram @param {OnChoose} onChoose */
  constructor(histogram, onChoose) {
    super(histogram, onChoose, "cv-range");
    const { area } = this,
      { counts, ends = [], axis = [] } = histogram,
      all = drawn("path", { d: outline(this.lengths(counts)) });
    area.append(
      drawn("svg", { viewBox: `0 0 ${counts.length} 1`, preserveAspectRatio: "none" }, this.#brush, all, this.#fill),
    );
    this.root.append(element("div", { class: "cv-ends" }, ...Array.from(axis, (end) => element("span", {}, end))));
    Object.assign(area, {
      tabIndex: 0,
      ariaDescription: "Arrow keys choose a bar, with Shift a range. Escape clears it.",
    });
    area.addEventListener("pointerdown", (event) => event.button || this.#drag(event));
    area.addEventListener("keydown", (event) => this.#press(event));
    area.addEventListener("pointermove", (event) => {
      const bar = event.buttons ? -1 : this.#barAt(event);
      if (bar >= 0) area.title = this.about(bar, [...new Set(ends[bar])].join(" to "));
    });
  }

  /** @param {PointerEvent} event */
  #barAt({ clientX }, { left, width } = this.area.getBoundingClientRect()) {
    return Math.max(0, Math.min(this.#last, Math.floor(((clientX - left) / width) * (this.#last + 1))));
  }

  /** Empty bars alone are no range. @param {number} one @param {number} other */
  #range(one, other) {
    const bars = between(one, other);
    return bars.some((bar) => this.histogram.counts[bar]) ? bars : [];
  }

  /** A click on the one bar that is chosen clears it. @param {PointerEvent} down */
  #drag(down) {
    const { area } = this,
      box = area.getBoundingClientRect();
    const [anchor, before, done] = [this.#barAt(down, box), this.chosen, new AbortController()];
    let end = anchor,
      hasMoved = false;
    const onMove = (/** @type {PointerEvent} */ move) => {
      if (end === (end = this.#barAt(move, box))) return;
      hasMoved = true;
      this.choose(this.#range(anchor, end), false);
    };
    const onEnd = (/** @type {PointerEvent} */ { type }) => {
      done.abort();
      if (hasMoved) this.choose(this.#range(anchor, end));
      else if (type === "pointerup") this.choose(String(before) === String(anchor) ? [] : this.#range(anchor, end));
    };
    area.setPointerCapture(down.pointerId);
    area.addEventListener("pointermove", onMove, done);
    area.addEventListener("pointerup", onEnd, done);
    area.addEventListener("pointercancel", onEnd, done);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0,
      { chosen } = this;
    if (!step && event.key !== "Escape") return;
    event.preventDefault();
    if (!step) return this.choose([]);
    const [behind, ahead] = step > 0 ? [chosen[0], chosen.at(-1)] : [chosen.at(-1), chosen[0]];
    let bar = Math.max(0, Math.min(this.#last, ahead === undefined ? (step > 0 ? 0 : this.#last) : ahead + step));
    while (!this.histogram.counts[bar]) bar += step; // the first bar and the last are never empty
    this.choose(between(event.shiftKey ? (behind ?? bar) : bar, bar));
  }

  /** @param {number[]} lengths */
  draw(lengths) {
    const { chosen } = this;
    this.#fill.setAttribute("d", outline(lengths));
    this.#brush.setAttribute("d", chosen.length ? `M${chosen[0]} 0h${chosen.length}v1H${chosen[0]}z` : "");
  }
}

export class Histograms {
  #note = element("div", { class: "cv-quiet" });
  #list = element("div", { class: "cv-histograms" });
  root = element(
    "section",
    { class: "cv-values", "aria-label": "Select by value" },
    element("div", { class: "cv-bar" }, this.#note),
    this.#list,
  );
  /** @type {(Categories | Ranges)[]} */
  #charts = [];

  /** @param {OnChoose} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  /** @param {import("./selection.js").Selection} selection @param {Selected | null} selected @param {number} total */
  show({ histograms, terms }, selected, total) {
    if (histograms.length !== this.#charts.length || histograms.some((one, at) => one !== this.#charts[at].histogram)) {
      const kept = new Map(this.#charts.map((chart) => [chart.histogram, chart]));
      this.#charts = histograms.map(
        (histogram) => kept.get(histogram) ?? new (histogram.ends ? Ranges : Categories)(histogram, this.onChoose),
      );
      this.#list.replaceChildren(...this.#charts.map((chart) => chart.root));
    }
    this.root.hidden = !histograms.length;
    // A small selection would be too low to see, so it is drawn taller, and that is said.
    const share = selected?.rows.length ? selected.rows.length / total : 1,
      zoom = share >= LEAST_SHARE ? 1 : Number(((2 * LEAST_SHARE) / share).toPrecision(1));
    const note = !selected
      ? "Drag or click to select"
      : zoom > 1
        ? `Selected (×${whole(zoom)}), and all`
        : "Selected, and all";
    if (this.#note.textContent !== note) this.#note.textContent = note;
    for (const [at, chart] of this.#charts.entries()) {
      chart.selected = selected?.histograms[at];
      chart.chosen = terms.find(({ column }) => column === chart.histogram.column)?.bars ?? [];
      chart.draw(chart.lengths(chart.selected ?? chart.histogram.counts, zoom));
    }
  }
}
