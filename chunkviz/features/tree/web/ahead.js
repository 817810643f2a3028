/** Parts that Python sends once the picture is up, so that the next click need not wait for it. */

import { link } from "./link.js";
import { partsOf } from "../../../present/web/parts.js";

/** @param {HTMLElement} _ @param {Py.AheadData} data @param {Send<Py.Report>} [send] */
export function mount(_, data, send) {
  /** @type {Unpacked<Py.AheadParts> | null} */
  const parts = partsOf(data);
  if (parts) link.ahead = { treeDigest: data.treeDigest, parts };
  else link.commit({ lacks: true }, send);
}
