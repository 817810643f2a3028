/** What rows are called, and sets of rows. */

const NAME_LETTERS = 60;

/** As `row_names` in tables/naming.py. @param {Unpacked<Py.RowNames>} names @param {number} row */
export function rowName({ labels, codes, numbers, prefix }, row) {
  const number = numbers ? numbers[row] : row;
  if (!codes) return `row ${number}`;
  return `${prefix}${[...labels[codes[row]]].slice(0, NAME_LETTERS).join("")} (row ${number})`;
}

/** A tooltip's first lines: the row's name, and its text if it has one. @param {Unpacked<Py.RowNames>} names @param {number} row */
export function rowLines(names, row) {
  const { labels, texts, textCodes } = names;
  if (!textCodes) return [rowName(names, row)];
  return [rowName(texts ? names : { ...names, codes: undefined }, row), (texts ?? labels)[textCodes[row]]];
}

/** @param {number} count @param {(row: number) => unknown} test @param {Numbers} [among] */
export function rowsWhere(count, test, among) {
  const rows = new Int32Array(among?.length ?? count);
  let found = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = among ? among[at] : at;
    if (test(row)) rows[found++] = row;
  }
  return rows.slice(0, found);
}

/** A bit for each row, as `rows_of` in present/messages.py reads them. @param {Uint8Array} marks @returns {Py.RowSet} */
export function rowSet(marks) {
  const bytes = new Uint8Array(Math.ceil(marks.length / 8));
  for (let row = 0; row < marks.length; row++) bytes[row >> 3] |= marks[row] << (row & 7);
  return { bits: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** @param {Py.RowSet} set @param {number} count */
export function marksOf({ bits }, count) {
  const bytes = atob(bits),
    marks = new Uint8Array(count);
  for (let row = 0; row < count; row++) marks[row] = (bytes.charCodeAt(row >> 3) >> (row & 7)) & 1;
  return marks;
}

/**
 * A function that is worked out again only when one of its arguments is another than last time.
 * @template {unknown[]} Given @template Result
 * @param {(...given: Given) => Result} make
 */
export function latest(make) {
  /** @type {{given: Given, result: Result} | undefined} */
  let last;
  return (/** @type {Given} */ ...given) => {
    if (!last || given.some((one, at) => one !== last?.given[at])) last = { given, result: make(...given) };
    return last.result;
  };
}
