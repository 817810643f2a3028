/** Words on a map. They never overlap, so more of them appear as it is zoomed. */

import { literal } from "./dom.js";
import { TAG } from "./style.js";

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {number} x
 * @property {number} y
 * @property {number} size as a share of the chart's type
 * @property {number} weight
 * @property {number} [lift] how many pixels above its place it stands
 * @property {number} room the pixels that it keeps clear around it
 */
/** @typedef {{label: Label, left: number, top: number, width: number, height: number}} Placed */

const LEAST_REGION = 85,
  MOST_REGION = 1.3,
  REPEAT_PIXELS = 160;
/** A name would cover most of a lower region than this, so it stands above. */
const COVERED_PIXELS = 36;
const LIFT_PIXELS = 16;

/**
 * The regions that are neither too small on screen to be worth a name, nor larger than the view. Coarse ones come first.
 * @param {Py.Region[]} regions @param {Extent} extent
 * @returns {Label[]}
 */
export function regionLabels(regions, { x0, x1, y0, y1, width, height }) {
  const labels = regions.flatMap((region) => {
    const [wide, tall] = [region.width / (x1 - x0), region.height / (y1 - y0)];
    const pixels = Math.hypot(wide * width, tall * height);
    if (region.level && pixels < LEAST_REGION * (1 + 1 / region.level)) return [];
    if (Math.min(wide, tall) > MOST_REGION) return [];
    const lift = tall * height < COVERED_PIXELS ? (tall * height) / 2 + LIFT_PIXELS : 0;
    return { text: region.name, x: region.x, y: region.y, level: region.level, lift };
  });
  const top = Math.min(...labels.map(({ level }) => level));
  return labels.map(({ level, ...label }) =>
    level === top ? { ...label, size: 1.05, weight: 600, room: 6 } : { ...label, size: 0.9, weight: 400, room: 14 },
  );
}

/**
 * Each label on its place, moved in from the edge, unless an earlier one is there or already says the same nearby.
 * @param {Label[]} labels @param {Stage} stage @param {(label: Label) => number} measure
 */
export function placed(labels, stage, measure) {
  /** @type {Placed[]} */
  const kept = [];
  for (const label of labels) {
    const [x, y] = [stage.x(label.x) - stage.left, stage.y(label.y) - stage.top];
    if (!(x >= 0 && x <= stage.width && y >= 0 && y <= stage.height)) continue;
    const width = measure(label) + 4,
      height = 1.25 * label.size * stage.font.size;
    const left = Math.max(0, Math.min(stage.width - width, x - width / 2)),
      top = Math.max(0, Math.min(stage.height - height, y - height / 2 - (label.lift ?? 0)));
    const isClear = (/** @type {Placed} */ other) => {
      const room = other.label.text === label.text ? REPEAT_PIXELS : label.room;
      return (
        left > other.left + other.width + room ||
        other.left > left + width + room ||
        top > other.top + other.height + room ||
        other.top > top + height + room
      );
    };
    if (kept.every(isClear)) kept.push({ label, left, top, width, height });
  }
  return kept;
}

/** @implements {Layer} */
export class Labels {
  /** @type {Placed[]} */
  shown = [];

  /** @param {(stage: Stage) => Label[]} labels the most important first */
  constructor(labels) {
    this.labels = labels;
  }

  get said() {
    return this.shown.map(({ label }) => label.text);
  }

  /** @param {Pen} pen @param {Stage} stage */
  paint(pen, stage) {
    const use = (/** @type {Label} */ { weight, size }) =>
      Object.assign(pen, { font: `${weight} ${Math.round(size * stage.font.size)}px ${stage.font.family}` });
    const labels = stage.moving ? [] : this.labels(stage);
    this.shown = placed(labels, stage, (label) => use(label).measureText(label.text).width);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
    Object.assign(pen, { strokeStyle: stage.paper, fillStyle: stage.ink });
    for (const { label, left, top, width, height } of this.shown) {
      const [x, y] = [stage.left + left + width / 2, stage.top + top + height / 2 + 1];
      Object.assign(use(label), { globalAlpha: 0.85 }).strokeText(label.text, x, y);
      Object.assign(pen, { globalAlpha: 1 }).fillText(label.text, x, y);
    }
  }

  /** Those on screen, where they are. @param {Stage} stage */
  asVectors({ x0, x1, y0, y1, width, height, font }) {
    const notes = this.shown.map(({ label, ...box }) => ({
      ...TAG,
      text: literal(label.text),
      x: x0 + ((box.left + box.width / 2) / width) * (x1 - x0),
      y: y1 - ((box.top + box.height / 2) / height) * (y1 - y0),
      borderpad: 0,
      font: { ...TAG.font, size: Math.round(label.size * font.size), weight: label.weight },
    }));
    return { notes };
  }
}
