// Streamlit adds one history entry for a page and another for its link, so Back would need two presses.
// Here an entry that no action of the user's asked for replaces the last one instead.
if (!("chunkvizHistory" in window)) {
  Object.assign(window, { chunkvizHistory: true });
  let hasActed = false;
  for (const kind of ["pointerdown", "click", "keydown", "input", "change", "drop"]) {
    addEventListener(kind, () => (hasActed = true), true);
  }
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
}
