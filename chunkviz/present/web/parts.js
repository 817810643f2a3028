/** The bulky parts of Python's messages. Each is named by its content, so it is sent once and kept here. */

import { rewritten, unpacked } from "./arrays.js";

const SPARE_LETTERS = 100e6;

/** @type {Map<string, {part: unknown, letters: number}>} The least lately used first. */
const kept = new Map();

/**
 * A message's parts by name, or null if Python left out one that is no longer here.
 * @template Parts
 * @param {Py.Delivery} delivery
 * @returns {Parts | null}
 */
export function partsOf({ parts, sent }) {
  const used = new Set();
  let isWhole = true;
  const whole = rewritten(parts, (digest) => {
    if (typeof digest !== "string") return undefined;
    const json = sent[digest],
      entry = kept.get(digest) ?? (json && { part: unpacked(JSON.parse(json)), letters: json.length });
    kept.delete(digest);
    if (entry) kept.set(digest, entry);
    else isWhole = false;
    used.add(digest);
    return entry ? entry.part : null;
  });
  let spare = 0;
  for (const [digest, { letters }] of [...kept].reverse())
    if (!used.has(digest) && (spare += letters) > SPARE_LETTERS) kept.delete(digest);
  return isWhole ? /** @type {Parts} */ (whole) : null;
}
