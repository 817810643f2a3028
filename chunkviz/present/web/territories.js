/** The land that each set of rows holds on a map. Where sets are mixed, none holds it. */

import { binned } from "./crowd.js";
import { blit } from "./paint.js";

const STEP = 4,
  VOTERS = 2,
  NOBODY = -1;

/**
 * For each square of the map, the nearest row within reach, or -1.
 * @param {import("./raster.js").Bins} bins @param {Extent} extent
 */
export function nearestRows({ cells, owners, shown }, { width, height }) {
  const [wide, tall] = [Math.ceil(width / STEP), Math.ceil(height / STEP)];
  const reach = Math.max(2, Math.min(7, (0.8 * Math.sqrt((width * height) / shown)) / STEP));
  const rows = new Int32Array(wide * tall).fill(NOBODY),
    gaps = new Float32Array(rows.length).fill(reach * reach),
    isTaken = new Uint8Array(rows.length);
  for (let at = 0; at < cells.length; at++) {
    const x = (cells[at] % width) / STEP,
      y = Math.floor(cells[at] / width) / STEP;
    if (isTaken[(y | 0) * wide + (x | 0)]) continue;
    isTaken[(y | 0) * wide + (x | 0)] = 1;
    for (let top = Math.max(0, (y - reach) | 0); top < Math.min(tall, y + reach); top++) {
      for (let left = Math.max(0, (x - reach) | 0); left < Math.min(wide, x + reach); left++) {
        const gap = (left + 0.5 - x) ** 2 + (top + 0.5 - y) ** 2,
          square = top * wide + left;
        if (gap >= gaps[square]) continue;
        gaps[square] = gap;
        rows[square] = owners[at];
      }
    }
  }
  return { rows, wide, tall };
}

/**
 * Each square goes to whoever has most of the land around it, if that is over half.
 * @param {Int32Array} claims @param {number} wide @param {number} tall
 */
export function holders(claims, wide, tall) {
  const held = new Int32Array(claims.length).fill(NOBODY),
    around = new Int32Array((2 * VOTERS + 1) ** 2);
  for (let y = 0, square = 0; y < tall; y++) {
    for (let x = 0; x < wide; x++, square++) {
      if (claims[square] === NOBODY) continue;
      let count = 0,
        leader = NOBODY,
        lead = 0;
      for (let top = Math.max(0, y - VOTERS), bottom = Math.min(tall - 1, y + VOTERS); top <= bottom; top++) {
        for (let left = Math.max(0, x - VOTERS), right = Math.min(wide - 1, x + VOTERS); left <= right; left++) {
          const claim = claims[top * wide + left];
          if (claim === NOBODY) continue;
          around[count++] = claim;
          if (!lead) leader = claim;
          lead += claim === leader ? 1 : -1;
        }
      }
      let votes = lead;
      if (lead < count) for (let at = (votes = 0); at < count; at++) if (around[at] === leader) votes++;
      if (2 * votes > count) held[square] = leader;
    }
  }
  return held;
}

/** @type {WeakMap<object, ReturnType<typeof nearestRows>>} */
const lands = new WeakMap();

/** @implements {Layer} */
export class Territories {
  /** @type {{held: Int32Array, wide: number}} */
  #painted = { held: new Int32Array(), wide: 0 };

  /**
   * @param {Places} places
   * @param {(row: number) => number} holderOf
   * @param {(holder: number, stage: Stage) => number} washOf its colour, from `pixelOf`; its border is stronger
   */
  constructor(places, holderOf, washOf) {
    this.places = places;
    this.holderOf = holderOf;
    this.washOf = washOf;
  }

  /** @param {Pen} pen @param {Stage} stage */
  paint(pen, stage) {
    if (stage.moving) return;
    const bins = binned(this.places, undefined, stage);
    if (!lands.has(bins)) lands.set(bins, nearestRows(bins, stage));
    const { rows, wide, tall } = /** @type {ReturnType<typeof nearestRows>} */ (lands.get(bins));
    const claims = rows.map((row) => (row === NOBODY ? NOBODY : this.holderOf(row)));
    const held = holders(claims, wide, tall),
      washes = /** @type {number[]} */ ([]);
    this.#painted = { held, wide };
    blit(pen, { ...stage, width: wide * STEP, height: tall * STEP }, wide, tall, (image) => {
      for (let square = 0; square < held.length; square++) {
        const holder = held[square];
        if (holder === NOBODY) continue;
        const wash = (washes[holder] ??= this.washOf(holder, stage));
        // A gap on one side of each border parts two holders of one colour.
        const isOther = (/** @type {number} */ other) => held[other] >= 0 && held[other] !== holder;
        if (!isOther(square + 1) && !isOther(square + wide)) image[square] = wash;
      }
    });
  }

  /**
   * Whether any land but the holder's, as it was last painted, lies in a box of pixels.
   * @param {number} holder @param {{left: number, top: number, width: number, height: number}} box
   */
  hasOthers(holder, { left, top, width, height }) {
    const { held, wide } = this.#painted;
    for (let y = Math.round(top / STEP); y < Math.round((top + height) / STEP); y++) {
      for (let x = Math.round(left / STEP); x < Math.min(wide, Math.round((left + width) / STEP)); x++)
        if (held[y * wide + x] >= 0 && held[y * wide + x] !== holder) return true;
    }
    return false;
  }

  /**
   * The square nearest the middle of each holder's land as it was last painted, the largest land first.
   * @param {Extent} extent @param {number} least pixels of land
   */
  hearts({ x0, x1, y0, y1, width, height }, least) {
    const { held, wide } = this.#painted,
      found = /** @type {{holder: number, squares: number, x: number, y: number, gap: number, heart: number}[]} */ ([]);
    for (let square = 0; square < held.length; square++) {
      if (held[square] === NOBODY) continue;
      const land = (found[held[square]] ??= { holder: held[square], squares: 0, x: 0, y: 0, gap: Infinity, heart: 0 });
      land.squares++;
      land.x += square % wide;
      land.y += Math.floor(square / wide);
    }
    for (let square = 0; square < held.length; square++) {
      if (held[square] === NOBODY) continue;
      const land = found[held[square]],
        gap = ((square % wide) - land.x / land.squares) ** 2 + (Math.floor(square / wide) - land.y / land.squares) ** 2;
      if (gap < land.gap) Object.assign(land, { gap, heart: square });
    }
    return found
      .filter(({ squares }) => squares * STEP * STEP >= least)
      .sort((one, other) => other.squares - one.squares)
      .map(({ holder, heart, squares }) => ({
        holder,
        pixels: squares * STEP * STEP,
        x: x0 + ((((heart % wide) + 0.5) * STEP) / width) * (x1 - x0),
        y: y1 - (((Math.floor(heart / wide) + 0.5) * STEP) / height) * (y1 - y0),
      }));
  }
}
