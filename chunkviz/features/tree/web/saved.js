/** A saved page: the sliders beside Explore and Prune, with no server behind them. */

import { element } from "../../../present/web/dom.js";
import { mount as mountExplore } from "./explore.js";
import { mount as mountLeaves } from "./leaves.js";
import { link } from "./link.js";
import { mount as mountPrune } from "./prune.js";
import { mount as mountSliders } from "./sliders.js";
import { savedStep } from "./stepper.js";

const HEIGHT = "max(34rem, 100vh - 2rem)";

/** @param {HTMLElement} host @param {Py.SavedData} data */
export function mount(host, { title, explore, prune, sliders, opensOn }) {
  const [sizes, pruning, exploreHost, leavesHost, pruneHost] = Array.from({ length: 5 }, () => element("div"));
  const pages = { explore: element("div", {}, exploreHost, leavesHost), prune: pruneHost };
  const tabs = ["Explore", "Prune"].map((name) =>
    element("button", { type: "button", value: name.toLowerCase() }, name),
  );
  let isPruning = explore.values.prune;

  /** Prune always prunes, and Explore as its switch says. @param {string} name */
  function open(name) {
    for (const tab of tabs) tab.ariaPressed = String(tab.value === name);
    for (const [other, page] of Object.entries(pages)) page.hidden = other !== name;
    host.dataset.page = name;
    link.point(null);
    link.commit({ prune: name === "prune" || isPruning });
  }

  for (const tab of tabs) tab.onclick = () => open(tab.value);
  link.addEventListener("change", () => {
    if (host.dataset.page === "explore") isPruning = Boolean(link.changes.get("prune")?.value ?? isPruning);
  });
  const controls = prune ? [element("div", { class: "cv-segments" }, ...tabs), sizes, pruning] : [sizes];
  const credit = element(
    "p",
    { class: "cv-quiet" },
    "Drag a slider, or click in any chart. Saved from chunkviz; this page needs no network.",
  );
  host.className = "cv-saved";
  host.append(
    element("aside", {}, element("h1", {}, title), ...controls, credit),
    element("main", {}, pages.explore, pages.prune),
  );
  const step = prune && savedStep();
  open(step ? "prune" : opensOn);
  if (step) link.commit({ step });
  for (const [at, group] of sliders.entries()) mountSliders([sizes, pruning][at], group);
  mountExplore(exploreHost, { ...explore, height: HEIGHT });
  mountLeaves(leavesHost, {});
  if (prune) mountPrune(pruneHost, { ...prune, height: HEIGHT });
}
