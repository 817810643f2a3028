/** A file's raw rows, each with buttons that say what it is. */

/** @type {Record<string, string>} */
const TITLES = { header: "Header", data: "Data", skipped: "Skip", joined: "Add to header" };

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {Component<Py.SheetData, Py.SheetAnswer>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const host = /** @type {HTMLElement} */ (parentElement.querySelector(".sheet"));
  const focused = host.querySelector(":focus")?.ariaLabel;
  const rows = data.rows.flatMap(({ line, cells, mark, why, marks }, at) => {
    const buttons = marks.map((other) =>
      element(
        "button",
        {
          className: other,
          ariaLabel: `${TITLES[other]}: ${data.word} ${line}`,
          ariaPressed: String(other === mark),
          onclick: () => setTriggerValue("mark", { line, mark: other }),
        },
        TITLES[other],
      ),
    );
    const row = element(
      "tr",
      { className: mark },
      element("th", { scope: "row" }, String(line)),
      element("td", { className: "marks" }, ...buttons, element("span", {}, why)),
      ...cells.map((cell) => element("td", { className: "cell", title: cell }, cell)),
    );
    const isAfterGap = at > 0 && line > data.rows[at - 1].line + 1;
    return isAfterGap ? [element("tr", {}, element("th", {}, "⋮")), row] : [row];
  });
  host.replaceChildren(element("table", {}, ...rows));
  [...host.querySelectorAll("button")].find((button) => button.ariaLabel === focused)?.focus({ preventScroll: true });
}
