/** The rows of a table of images, as those images, once the map is zoomed in. */

import { binned } from "./crowd.js";
import { blit, pixelOf } from "./paint.js";

/** @typedef {Unpacked<Py.Thumbnails>} Sheet */

const LEAST_ZOOM = 1.9,
  FEW_ROWS = 150;

/**
 * Rows whose squares of this side would not overlap, taken in the order given.
 * @param {Iterable<number>} rows @param {Places} places @param {Stage} stage @param {number} side
 */
export function apart(rows, { x, y }, stage, side) {
  const wide = Math.ceil(stage.width / side) + 2,
    taken = /** @type {Map<number, number[]>} */ (new Map());
  const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => down * wide + across));
  for (const row of rows) {
    const [left, top] = [stage.x(x[row]) - stage.left, stage.y(y[row]) - stage.top],
      square = Math.floor(top / side) * wide + Math.floor(left / side);
    const covers = (/** @type {number[] | undefined} */ other) =>
      other && Math.abs(other[1] - left) < side && Math.abs(other[2] - top) < side;
    if (!taken.has(square) && !around.some((step) => covers(taken.get(square + step))))
      taken.set(square, [row, left, top]);
  }
  return [...taken.values()];
}

/** @implements {Layer} */
export class Thumbnails {
  /** @type {number[][]} Each row that is shown, with its middle. */
  shown = [];
  #side = 0;

  /**
   * @param {Unpacked<Py.Plane>} plane
   * @param {Sheet[]} sheets
   * @param {(row: number) => string | undefined} colourOf of its frame; none for a row that is not to be shown
   * @param {(rows: number[]) => void} onLack is told of rows in view that there is room for, but no image of
   */
  constructor(plane, sheets, colourOf, onLack) {
    this.places = plane;
    this.sheets = sheets;
    this.colourOf = colourOf;
    this.onLack = onLack;
  }

  /** @param {Pen} pen @param {Stage} stage */
  paint(pen, stage) {
    const [low, high] = this.places.axes.xaxis.range,
      { few, owners, shown } = binned(this.places, undefined, stage);
    this.shown = [];
    if (stage.moving || (high - low < LEAST_ZOOM * (stage.x1 - stage.x0) && shown > FEW_ROWS)) return;
    const { width, height } = this.sheets[0],
      side = (this.#side = Math.round(2.4 * stage.font.size));
    /** @type {Map<number, Numbers>} */
    const images = new Map();
    for (const { rows, pixels } of this.sheets)
      for (let at = 0; at < rows.length; at++)
        images.set(rows[at], /** @type {Uint8Array} */ (pixels).subarray(at * width * height));
    const rows = Array.from(few ?? owners).filter(this.colourOf);
    const chosen = apart([...rows.filter((row) => images.has(row)), ...rows], this.places, stage, side + 3);
    const ink = pixelOf(stage.ink, 0),
      scale = side / Math.max(width, height);
    this.shown = chosen.filter(([row]) => images.has(row));
    for (const [row, x, y] of this.shown) {
      const [wide, tall] = [Math.round(width * scale), Math.round(height * scale)];
      const box = { left: Math.round(stage.left + x - wide / 2), top: Math.round(stage.top + y - tall / 2) };
      const pixels = /** @type {Numbers} */ (images.get(row));
      Object.assign(pen, { fillStyle: this.colourOf(row) }).fillRect(box.left - 1, box.top - 1, wide + 2, tall + 2);
      Object.assign(pen, { fillStyle: stage.paper }).fillRect(box.left, box.top, wide, tall);
      blit(pen, { ...box, width: wide, height: tall }, width, height, (image) => {
        for (let at = 0; at < image.length; at++) image[at] = ink | (pixels[at] << 24);
      });
    }
    if (this.shown.length < chosen.length) this.onLack(chosen.map(([row]) => row));
  }

  asVectors() {
    return this.shown.length ? null : {};
  }

  /** @param {number} x @param {number} y @param {number} _ @param {Stage} stage */
  pick(x, y, _, stage) {
    const under = this.shown.find(
      ([, left, top]) => Math.max(Math.abs(stage.left + left - x), Math.abs(stage.top + top - y)) <= this.#side / 2,
    );
    return under ? { datum: under[0], distance: 0 } : null;
  }
}
