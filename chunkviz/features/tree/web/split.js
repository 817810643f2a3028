/** Which split Explore draws, and what it is called. */

import { link } from "./link.js";
import { term } from "./terms.js";
import { SPLIT } from "./trim.js";
import { heading } from "./view.js";

/** @typedef {{node: number, part: SplitPoints, tree: unknown}} Split */

/** The lowest node that holds all that is selected. @param {Scene} scene */
const holder = ({ shape, subset, node }) =>
  subset?.rows.length
    ? /** @type {number} */ (shape.nodes.findLast((other) => subset.counts[other] === subset.counts[0]))
    : node;

/**
 * The selection's own split or the one that made it or, until Python has sent that, the nearest at hand.
 * @param {Scene} scene @param {(path: string) => SplitPoints | undefined} atHand @param {Split | null} shown
 * @returns {Split | null}
 */
export function splitFor(scene, atHand, shown) {
  const { tree, status } = scene.shape,
    above = tree.lineage(holder(scene)).filter((node) => status[node] === SPLIT),
    node = above.findLast((other) => atHand(tree.path(other)));
  if (link.isWaiting && node !== above.at(-1) && shown?.tree === tree && status[shown.node] === SPLIT) return shown;
  return node === undefined ? null : { node, part: /** @type {SplitPoints} */ (atHand(tree.path(node))), tree };
}

/** @param {Scene} scene @param {Split | null} split */
export function splitHeading(scene, split) {
  if (!split) return heading(["Nothing was split."], "Lower minSize or raise depth.");
  const { shape } = scene,
    selected = holder(scene),
    madeIt = shape.status[selected] !== SPLIT && shape.tree.parent[selected] === split.node;
  const title = madeIt ? `that made ${shape.name(selected)}` : `of ${shape.name(split.node)}`;
  return heading([`The split ${title}`], "between two ", term("pole", "poles"));
}
