/** Any number of rows as pixels. Each pixel remembers a row and a count, so new colours cost no pass over the rows. */

/**
 * @typedef {object} Bins
 * @property {number} shown how many rows lie in the window
 * @property {Int32Array} cells the pixels that hold a row
 * @property {Int32Array} owners one row for each of them
 * @property {Uint32Array} counts
 * @property {number[] | null} few every row shown, if they are few enough to be drawn one by one
 */
/** @typedef {{pixels: Int32Array, sources: Int32Array, alphas: Uint8Array}} Dots */

export const FEW = 4000;
const POSITIVE = 0x7fffffff;
const LONE_ALPHA = 0.55,
  BLOCK = 8,
  MOST_LONE = 2,
  LEAST_PILE = 4,
  PILE_SHARE = 0.25;

/**
 * A pixel shows its luckiest row. Were it the last, a sorted table's last class would hide the rest.
 * @param {number} row
 */
function luck(row) {
  const mixed = Math.imul(row + 1, 0x9e3779b1) & POSITIVE;
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) & POSITIVE;
}

/** The way back from `luck`, which spares keeping the row beside it. @param {number} its */
function rowWith(its) {
  const mixed = Math.imul(its, 0xa5cb9243) & POSITIVE;
  return (Math.imul(mixed ^ (mixed >>> 15) ^ (mixed >>> 30), 0x0e8b2f51) & POSITIVE) - 1;
}

/** With no branch, which the processor would guess wrong. @param {number} one @param {number} other */
const larger = (one, other) => one - ((one - other) & ((one - other) >> 31));

/** The scratch of `bin`: each pixel's count, and its best luck. */
let grid = new Int32Array(0);
const emptyGrid = (/** @type {Extent} */ { width, height }) =>
  (grid = grid.length === 2 * width * height ? grid.fill(0) : new Int32Array(2 * width * height));

/**
 * @param {Numbers} x @param {Numbers} y
 * @param {Numbers | undefined} among these rows alone
 * @param {Extent} extent
 * @returns {Bins}
 */
export function bin(x, y, among, extent) {
  const { x0, x1, y0, y1, width, height } = extent;
  const across = width / (x1 - x0),
    down = height / (y1 - y0),
    few = [];
  const slots = emptyGrid(extent);
  let shown = 0;
  for (let at = 0, count = (among ?? x).length; at < count; at++) {
    const row = among ? among[at] : at,
      left = (x[row] - x0) * across,
      top = (y1 - y[row]) * down;
    if (!(left >= 0 && left < width && top >= 0 && top < height)) continue;
    const slot = 2 * ((top | 0) * width + (left | 0));
    slots[slot]++;
    slots[slot + 1] = larger(slots[slot + 1], luck(row));
    if (shown++ < FEW) few.push(row);
  }
  return gathered(slots, shown, few);
}

/** What `bin` gives for all these bins' rows together. @param {Bins[]} pieces @param {Extent} extent */
export function merged(pieces, extent) {
  const slots = emptyGrid(extent);
  for (const { cells, owners, counts } of pieces) {
    for (let at = 0; at < cells.length; at++) {
      const slot = 2 * cells[at];
      slots[slot + 1] = larger(slots[slot + 1], luck(owners[at]));
      slots[slot] += counts[at];
    }
  }
  const shown = pieces.reduce((sum, piece) => sum + piece.shown, 0);
  return gathered(slots, shown, shown <= FEW ? pieces.flatMap((piece) => piece.few ?? []) : []);
}

/** @param {Int32Array} slots @param {number} shown @param {number[]} few @returns {Bins} */
function gathered(slots, shown, few) {
  let held = 0;
  for (let slot = 0; slot < slots.length; slot += 2) held += Math.sign(slots[slot]);
  const [cells, owners, counts] = [new Int32Array(held), new Int32Array(held), new Uint32Array(held)];
  for (let cell = 0, at = 0; at < held; cell++) {
    if (!slots[2 * cell]) continue;
    cells[at] = cell;
    counts[at] = slots[2 * cell];
    owners[at++] = rowWith(slots[2 * cell + 1]);
  }
  return { shown, cells, owners, counts, few: shown <= FEW ? few : null };
}

/**
 * Each held pixel grown into a dot. A dot is fainter the fewer rows lie under it, but a lone row stays plain to see.
 * `sources` are indices into the bins' owners.
 * @param {Bins} bins @param {Extent} extent @param {number} radius
 * @returns {Dots}
 */
export function spread({ cells, counts }, { width, height }, radius) {
  const reach = Math.floor(radius),
    wide = width + 2 * reach,
    offsets = [];
  for (let down = -reach; down <= reach; down++)
    for (let across = -reach; across <= reach; across++)
      if (Math.hypot(across, down) <= radius) offsets.push(down * wide + across);
  const depth = new Int32Array(wide * (height + 2 * reach)),
    source = new Int32Array(depth.length);
  for (let at = 0; at < cells.length; at++) {
    const middle = cells[at] + 2 * reach * Math.floor(cells[at] / width) + reach * wide + reach;
    for (let step = 0; step < offsets.length; step++) {
      const pixel = middle + offsets[step];
      if (!depth[pixel]) source[pixel] = at;
      depth[pixel] += counts[at];
    }
    source[middle] = at;
  }
  const alphaAt = alphaScale(depth),
    most = Math.min(width * height, cells.length * offsets.length);
  const [pixels, sources, alphas] = [new Int32Array(most), new Int32Array(most), new Uint8Array(most)];
  let count = 0;
  for (let top = 0; top < height; top++) {
    for (let left = 0, pixel = (top + reach) * wide + reach; left < width; left++, pixel++) {
      if (!depth[pixel]) continue;
      pixels[count] = top * width + left;
      sources[count] = source[pixel];
      alphas[count++] = alphaAt[Math.min(depth[pixel], alphaAt.length - 1)];
    }
  }
  return { pixels: pixels.subarray(0, count), sources, alphas };
}

/**
 * What a plain dot would belie: rows with next to no other within several pixels, and piles, where many rows lie on one
 * pixel and few around it. Both are indices into the bins.
 * @param {Bins} bins @param {Extent} extent
 */
export function standouts({ cells, counts }, { width, height }) {
  const wide = Math.ceil(width / BLOCK) + 2,
    blocks = new Uint32Array(wide * (Math.ceil(height / BLOCK) + 2));
  const blockOf = cells.map((cell) => (1 + ((cell / width / BLOCK) | 0)) * wide + 1 + (((cell % width) / BLOCK) | 0));
  for (let at = 0; at < cells.length; at++) blocks[blockOf[at]] += counts[at];
  const across = (/** @type {number} */ block) => blocks[block - 1] + blocks[block] + blocks[block + 1];
  const [lone, piles] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let at = 0; at < cells.length; at++) {
    const block = blockOf[at];
    if (blocks[block] > MOST_LONE && PILE_SHARE * blocks[block] > counts[at]) continue;
    const around = across(block - wide) + across(block) + across(block + wide);
    if (around <= MOST_LONE) lone.push(at);
    else if (counts[at] >= LEAST_PILE && counts[at] >= PILE_SHARE * around) piles.push(at);
  }
  return { lone, piles };
}

/** By the logarithm, up to the depth that few pixels pass. @param {Int32Array} depth */
function alphaScale(depth) {
  const some = [];
  for (let pixel = 0; pixel < depth.length; pixel += 97) if (depth[pixel]) some.push(depth[pixel]);
  const full = Math.min(4096, Math.max(4, Int32Array.from(some).sort()[Math.floor(0.97 * some.length)] ?? 0));
  const share = (/** @type {number} */ rows) => (Math.log(rows || 1) / Math.log(full)) ** 1.5;
  return Uint8Array.from({ length: full + 1 }, (_, rows) => 255 * (LONE_ALPHA + (1 - LONE_ALPHA) * share(rows)));
}

/**
 * Colours are whole numbers, with the bytes of an image's pixel.
 * @param {Uint32Array} image @param {Dots} dots
 * @param {Uint32Array} colours one for each of the bins' owners
 */
export function colour(image, { pixels, sources, alphas }, colours) {
  for (let at = 0; at < pixels.length; at++) {
    const own = colours[sources[at]];
    image[pixels[at]] = (own & 0xffffff) | ((((own >>> 24) * alphas[at]) >> 8) << 24);
  }
}

/**
 * The rows within an outline, which may cross itself.
 * @param {Numbers} x @param {Numbers} y @param {number[]} xs @param {number[]} ys
 */
export function inside(x, y, xs, ys) {
  const low = Math.min(...ys),
    perBand = xs.length / (Math.max(...ys) - low),
    bandOf = (/** @type {number} */ height) => Math.floor((height - low) * perBand);
  // A row is tried only against the edges at its own height.
  const bands = Array.from({ length: xs.length + 1 }, () => /** @type {number[]} */ ([]));
  for (const [at, height] of ys.entries()) {
    const other = /** @type {number} */ (ys.at(at - 1));
    for (let band = bandOf(Math.min(height, other)); band <= bandOf(Math.max(height, other)); band++)
      bands[band]?.push(at);
  }
  const marks = new Uint8Array(x.length);
  for (let row = 0; row < x.length; row++) {
    const band = bandOf(y[row]);
    if (!(band >= 0 && band < bands.length)) continue;
    for (const at of bands[band]) {
      const last = (at || xs.length) - 1;
      if (ys[at] > y[row] === ys[last] > y[row]) continue;
      if (x[row] < xs[at] + ((y[row] - ys[at]) * (xs[last] - xs[at])) / (ys[last] - ys[at])) marks[row] ^= 1;
    }
  }
  return marks;
}
