/** The keys that turn the lesson's steps. It counts them itself, so that none is lost while the server is busy. */

import { turnOf } from "../../../present/web/clicker.js";
import { Echoes } from "../../../present/web/player.js";

class Turning {
  echoes = new Echoes();
  done = new AbortController();
  at = 0;
  steps = 0;
  /** @type {Send<Py.TurningEvent> | undefined} */
  send;

  constructor() {
    addEventListener("keydown", (event) => this.#press(event), this.done);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const turn = turnOf(event);
    if (event.shiftKey || (turn !== "next" && turn !== "back")) return;
    event.preventDefault();
    if (event.repeat) return;
    this.at = Math.max(0, Math.min(this.steps - 1, this.at + (turn === "next" ? 1 : -1)));
    if (this.echoes.isToReport(this.at)) this.send?.({ to: this.at });
  }
}

/** @type {WeakMap<HTMLElement, Turning>} */
const turnings = new WeakMap();

/**
 * @param {HTMLElement} host
 * @param {Py.TurningData} data
 * @param {Send<Py.TurningEvent>} [send]
 */
export function mount(host, { at, steps }, send) {
  const turning = turnings.get(host) ?? new Turning();
  turnings.set(host, Object.assign(turning, { steps, send }));
  if (turning.echoes.isNews(at)) turning.at = at;
}

/** @param {HTMLElement} host */
export function unmount(host) {
  turnings.get(host)?.done.abort();
  turnings.delete(host);
}
