/** A slide or a film: a figure whose type follows its size, with a player if it has frames. */

import { unpacked } from "./arrays.js";
import { Chart } from "./chart.js";
import { element } from "./dom.js";
import { Echoes, Player } from "./player.js";

/**
 * @typedef {object} Data
 * @property {Figure} figure
 * @property {string} name
 * @property {number} pace milliseconds a frame
 * @property {number} at
 * @property {boolean} clicks
 * @property {number[] | null} room the width and height that the figure's pixels were chosen for
 */

const IN_PIXELS = new Set(["size", "xshift", "yshift", "ax", "ay", "standoff"]);
const LEAST_ZOOM = 0.68;

/**
 * A copy with its type, markers and offsets this many times as large.
 * @param {any} value
 * @param {number} zoom
 * @returns {any}
 */
function zoomed(value, zoom) {
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((part) => zoomed(part, zoom));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [
      key,
      IN_PIXELS.has(key) && typeof part === "number" ? part * zoom : zoomed(part, zoom),
    ]),
  );
}

class Film {
  echoes = new Echoes();
  /** @type {Send | undefined} */
  send;
  #zoom = 1;
  #watcher = new ResizeObserver(() => this.#zoom !== this.#fittingZoom() && this.draw());

  /**
   * @param {HTMLElement} host
   * @param {Data} data
   */
  constructor(host, data) {
    const screen = element("div", { class: "cv-screen" });
    this.data = data;
    this.player = new Player(
      () => this.draw(),
      (at) => this.echoes.report({ at }, this.send),
    );
    host.replaceChildren(element("div", { class: "cv-film" }, screen, this.player.bar));
    this.chart = new Chart(screen, { name: data.name });
    this.#watcher.observe(this.chart.frame);
  }

  #fittingZoom() {
    const { room } = this.data,
      { clientWidth, clientHeight } = this.chart.frame;
    return room ? Math.max(LEAST_ZOOM, Math.min(clientWidth / room[0], clientHeight / room[1])) : 1;
  }

  /** A frame's name is its label, and it changes the traces that it lists, or else the first ones. */
  draw() {
    const { data, layout, frames } = this.data.figure,
      frame = frames?.[this.player.at] ?? { name: "", data: [] };
    const changed = (/** @type {number} */ at) => frame.data[frame.traces ? frame.traces.indexOf(at) : at];
    const figure = {
      data: data.map((trace, at) => ({ ...trace, ...changed(at) })),
      layout: { ...layout, ...frame.layout },
    };
    this.player.label(frame.name);
    this.#zoom = this.#fittingZoom();
    return this.chart.draw(zoomed(figure, this.#zoom));
  }

  close() {
    this.player.stop();
    this.#watcher.disconnect();
    this.chart.destroy();
  }
}

/** @type {WeakMap<HTMLElement, Film>} */
const films = new WeakMap();

/**
 * @param {HTMLElement} host
 * @param {Data} data
 * @param {Send} [send]
 */
export async function mount(host, data, send) {
  const film = films.get(host) ?? new Film(host, data),
    isNews = film.echoes.isNews({ at: data.at });
  const frames = data.figure.frames?.length ?? 0;
  films.set(host, Object.assign(film, { data: unpacked(data), send }));
  film.chart.options.onClick = data.clicks ? ({ datum }) => send?.({ datum }) : undefined;
  film.player.bar.hidden = !frames;
  if (isNews) film.player.stop();
  film.player.load(frames, isNews ? data.at : film.player.at, data.pace);
  await film.draw();
}

/** @param {HTMLElement} host */
export function unmount(host) {
  films.get(host)?.close();
  films.delete(host);
}
