/** A figure with frames, and a player whose position the link carries. */

import { unpacked } from "./arrays.js";
import { Chart } from "./chart.js";
import { element } from "./dom.js";
import { Echoes, Player } from "./player.js";

/** @typedef {{figure: Figure, name: string, pace: number, at: number}} Data */

class Film {
  echoes = new Echoes();
  /** @type {Figure} */
  figure = { data: [], layout: {} };
  /** @type {Send | undefined} */
  send;

  /**
   * @param {HTMLElement} host
   * @param {string} name
   */
  constructor(host, name) {
    const screen = element("div", { class: "cv-screen" });
    this.player = new Player(() => this.draw(), (at) => this.echoes.report({ at }, this.send));
    host.replaceChildren(element("div", { class: "cv-film" }, screen, this.player.bar));
    this.chart = new Chart(screen, { name });
  }

  /** A frame's name is its label, and it changes the traces that it lists, or else the first ones. */
  draw() {
    const { data, layout, frames = [] } = this.figure, frame = frames[this.player.at];
    const changed = (/** @type {number} */ at) => frame.data[frame.traces ? frame.traces.indexOf(at) : at];
    this.player.label(frame.name);
    return this.chart.draw({ data: data.map((trace, at) => ({ ...trace, ...changed(at) })), layout: { ...layout, ...frame.layout } });
  }
}

/** @type {WeakMap<HTMLElement, Film>} */
const films = new WeakMap();

/**
 * @param {HTMLElement} host
 * @param {Data} data
 * @param {Send} [send]
 */
export async function mount(host, { figure, name, pace, at }, send) {
  const film = films.get(host) ?? new Film(host, name), isNews = film.echoes.isNews({ at });
  films.set(host, Object.assign(film, { figure: unpacked(figure), send }));
  if (isNews) film.player.stop();
  film.player.load(figure.frames?.length ?? 0, isNews ? at : film.player.at, pace);
  await film.draw();
}

/** @param {HTMLElement} host */
export function unmount(host) {
  films.get(host)?.player.stop();
  films.get(host)?.chart.destroy();
  films.delete(host);
}
