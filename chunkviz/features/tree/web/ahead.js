/** Parts that Python sends once the picture is up, so that the next click need not wait for it. */

import { link } from "./link.js";

/** @param {HTMLElement} _ @param {any} data @param {Send} [send] */
export function mount(_, data, send) {
  const parts = link.parts(data);
  if (parts) link.ahead = { tree: data.tree, parts };
  else link.commit({ lacks: true }, send);
}
