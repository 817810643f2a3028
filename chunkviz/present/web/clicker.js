/** The keys that turn a screen, which are also those that a presenter's clicker sends. */

/** @typedef {"start" | "back" | "next" | "end"} Turn */

/** @type {Record<string, Turn | undefined>} */
const KEYS = {
  PageDown: "next",
  ArrowRight: "next",
  ArrowDown: "next",
  " ": "next",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  Home: "start",
  End: "end",
};
const TAKES_KEYS =
  "input:not([type=checkbox]), textarea, select, [contenteditable], [role=slider], [role=dialog], [role=listbox]";

/**
 * Nothing if the key is for the control that has the focus, or for the browser.
 * @param {KeyboardEvent} event
 * @returns {Turn | undefined}
 */
export function turnOf({ key, target, altKey, ctrlKey, metaKey, defaultPrevented }) {
  const own = key === " " ? ", input, button, summary" : key.startsWith("Page") ? "" : ", [role=tab]";
  if (altKey || ctrlKey || metaKey || defaultPrevented) return undefined;
  if (target instanceof Element && target.closest(TAKES_KEYS + own)) return undefined;
  return KEYS[key];
}
