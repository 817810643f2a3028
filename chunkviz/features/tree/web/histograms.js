/** A small histogram for each column, with the selection against the whole. Brushing or clicking one selects its rows. */

import { counted, element, whole } from "../../../present/web/dom.js";

/** @typedef {(column: number, bars: number[], isDone: boolean) => void} OnChoose */

const LEAST_SHARE = 0.08;

/** @param {number} one @param {number} other */
const between = (one, other) => Array.from({ length: Math.abs(one - other) + 1 }, (_, at) => Math.min(one, other) + at);

class Chart {
  /** @type {number[]} */
  chosen = [];
  /** @type {Numbers | undefined} */
  #selected;

  /** @param {Histogram} histogram @param {OnChoose} onChoose */
  constructor(histogram, onChoose) {
    const { title, ends, counts, labels, column } = histogram;
    this.histogram = histogram;
    this.choose = (/** @type {number[]} */ bars, isDone = true) => onChoose(column, bars, isDone);
    this.most = Math.max(...counts);
    this.fills = counts.map(() => element("b"));
    this.bars = counts.map((count, bar) => {
      const all = element("i");
      all.style.setProperty("--share", String(count && Math.max(0.03, count / this.most)));
      if (ends) return element("div", {}, all, this.fills[bar]);
      const button = element("button", { type: "button" }, all, this.fills[bar], element("span", {}, labels[bar]));
      button.onclick = () => this.#toggle(bar);
      return button;
    });
    for (const [at, bar] of this.bars.entries())
      bar.addEventListener("pointerenter", () => (bar.title = this.#about(at)));
    this.area = element(
      "div",
      { class: ends ? "cv-range" : "cv-categories", role: "group", "aria-label": title },
      ...this.bars,
    );
    const axis = ends
      ? [
          element(
            "div",
            { class: "cv-ends" },
            element("span", {}, ends[0][0]),
            element("span", {}, ends[ends.length - 1][1]),
          ),
        ]
      : [];
    this.root = element("div", { class: "cv-histogram" }, element("div", { title }, title), this.area, ...axis);
    if (ends) this.#brushes();
  }

  /** @param {number} bar */
  #about(bar) {
    const { ends, counts, labels } = this.histogram,
      name = ends ? [...new Set(ends[bar])].join(" to ") : labels[bar];
    const share = this.#selected ? `${whole(this.#selected[bar])} selected of ` : "";
    return counts[bar] ? `${name}: ${share}${counted(counts[bar], "row")}` : "";
  }

  /** @param {number} bar */
  #toggle(bar) {
    const others = this.chosen.filter((other) => other !== bar);
    this.choose(others.length < this.chosen.length ? others : [...others, bar].sort((one, other) => one - other));
  }

  /** Empty bars alone are no range. @param {number} one @param {number} other */
  #range(one, other) {
    const bars = between(one, other);
    return bars.some((bar) => this.histogram.counts[bar]) ? bars : [];
  }

  #brushes() {
    const { area } = this,
      last = this.bars.length - 1,
      within = (/** @type {number} */ bar) => Math.max(0, Math.min(last, bar));
    area.onpointerdown = (down) => {
      if (down.button) return;
      const { left, width } = area.getBoundingClientRect(),
        barAt = (/** @type {PointerEvent} */ event) =>
          within(Math.floor(((event.clientX - left) / width) * (last + 1)));
      const [anchor, before, done] = [barAt(down), this.chosen, new AbortController()];
      let end = anchor,
        hasMoved = false;
      area.setPointerCapture(down.pointerId);
      const listen = (
        /** @type {"pointermove" | "pointerup" | "pointercancel"} */ kind,
        /** @type {(event: PointerEvent) => void} */ act,
      ) => area.addEventListener(kind, act, done);
      listen("pointermove", (move) => {
        if (end === barAt(move)) return;
        [end, hasMoved] = [barAt(move), true];
        this.choose(this.#range(anchor, end), false);
      });
      listen("pointerup", () => {
        done.abort();
        this.choose(!hasMoved && String(before) === String(anchor) ? [] : this.#range(anchor, end));
      });
      listen("pointercancel", () => {
        done.abort();
        if (hasMoved) this.choose(this.chosen);
      });
    };
    Object.assign(area, {
      tabIndex: 0,
      ariaDescription: "Arrow keys choose a bar, with Shift a range. Escape clears it.",
    });
    area.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0,
        { chosen } = this;
      if (!step && event.key !== "Escape") return;
      event.preventDefault();
      if (!step) return this.choose([]);
      const [behind, ahead] = step > 0 ? [chosen[0], chosen.at(-1)] : [chosen.at(-1), chosen[0]];
      let bar = within(ahead === undefined ? (step > 0 ? 0 : last) : ahead + step);
      while (!this.histogram.counts[bar]) bar += step;
      this.choose(between(event.shiftKey ? (behind ?? bar) : bar, bar));
    });
  }

  /** @param {Numbers | undefined} selected @param {number} zoom @param {number[]} chosen */
  show(selected, zoom, chosen) {
    [this.#selected, this.chosen] = [selected, chosen];
    for (const [bar, fill] of this.fills.entries()) {
      const count = (selected ?? this.histogram.counts)[bar];
      fill.style.setProperty("--share", String(count && Math.max(0.03, Math.min(1, (zoom * count) / this.most))));
      this.bars[bar].classList.toggle("cv-chosen", chosen.includes(bar));
      if (!this.histogram.ends) this.bars[bar].ariaPressed = String(chosen.includes(bar));
    }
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
  /** @type {Chart[]} */
  #charts = [];

  /** @param {OnChoose} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  /** @param {import("./selection.js").Selection} selection @param {Selected | null} selected @param {number} total */
  show({ histograms, terms }, selected, total) {
    if (histograms.length !== this.#charts.length || histograms.some((one, at) => one !== this.#charts[at].histogram)) {
      const kept = new Map(this.#charts.map((chart) => [chart.histogram, chart]));
      this.#charts = histograms.map((histogram) => kept.get(histogram) ?? new Chart(histogram, this.onChoose));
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
    for (const [at, chart] of this.#charts.entries())
      chart.show(
        selected?.histograms[at],
        zoom,
        terms.find(({ column }) => column === chart.histogram.column)?.bars ?? [],
      );
  }
}
