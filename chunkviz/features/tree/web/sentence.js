/** The selection as a sentence: the way down the tree, then each further part with a button that removes it. */

import { counted, element } from "../../../present/web/dom.js";

const CRUMBS = 6;

/** @param {string} words @param {() => void} remove */
function part(words, remove) {
  const button = element("button", { type: "button", "aria-label": `Remove ${words}`, title: "Remove" }, "✕");
  button.onclick = remove;
  return element("span", { class: "cv-part", title: words }, element("b", {}, words), button);
}

/** @param {Scene} scene @param {(node: number) => void} select @param {boolean} isLast */
function crumbs({ shape, node }, select, isLast) {
  const lineage = shape.tree.lineage(node),
    shown = lineage.length <= CRUMBS ? lineage : [0, ...lineage.slice(2 - CRUMBS)];
  return shown.flatMap((step) => {
    const crumb = element(
      "button",
      { type: "button", "aria-current": String(step === node && isLast) },
      shape.name(step),
    );
    crumb.onclick = () => select(step);
    return [!step ? "" : shown.includes(shape.tree.parent[step]) ? " › " : " › … › ", crumb];
  });
}

/**
 * @param {Scene} scene
 * @param {{words: string, remove: () => void}[]} parts the lasso and the terms
 * @param {string} row the selected row's name
 * @param {(node: number) => void} select
 */
export function sentence(scene, parts, row, select) {
  const { picked } = scene,
    size = picked
      ? ` · ${counted(picked.rows.length, "row")}`
      : " · Click a bar or a point to select it in every chart.";
  return [
    ...crumbs(scene, select, !parts.length),
    ...parts.flatMap(({ words, remove }, at) => [at ? " and " : " › ", part(words, remove)]),
    ...(row && !parts.length ? [] : [element("span", { class: "cv-size" }, size)]),
    row && ` › ${row}`,
  ];
}
