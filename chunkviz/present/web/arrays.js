/** Arrays that Python sent in binary. */

/** @type {Record<string, new (buffer: ArrayBuffer) => Numbers>} */
const TYPES = {
  f8: Float64Array,
  f4: Float32Array,
  i4: Int32Array,
  i2: Int16Array,
  i1: Int8Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
};

/**
 * A copy with every flat `{dtype, bdata}` in it made a typed array.
 * @param {any} value
 * @returns {any}
 */
export function unpacked(value) {
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(unpacked);
  if (typeof value.bdata !== "string" || value.shape) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpacked(part)]));
  }
  const text = atob(value.bdata),
    bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new TYPES[value.dtype](bytes.buffer);
}

/**
 * @param {any} value
 * @returns {boolean}
 */
export const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/**
 * Plotly takes most attributes either once or point by point.
 * @param {any} value
 * @param {number} at
 */
export const valueAt = (value, at) => (isList(value) ? value[at] : value);
