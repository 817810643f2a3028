/** Arrays that Python sent in binary, and the nested values that hold them. */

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
 * A deep copy, in which `change` may return a replacement for any part. Typed arrays are shared.
 * @template T
 * @param {T} value
 * @param {(part: unknown, key: string) => unknown} change
 */
export function rewritten(value, change) {
  /** @type {(part: unknown, key?: string) => unknown} */
  const copy = (part, key = "") => {
    const changed = change(part, key);
    if (changed !== undefined) return changed;
    if (part === null || typeof part !== "object" || ArrayBuffer.isView(part)) return part;
    if (Array.isArray(part)) return part.map((item) => copy(item));
    return Object.fromEntries(Object.entries(part).map(([name, item]) => [name, copy(item, name)]));
  };
  return /** @type {T} */ (copy(value));
}

/** @param {unknown} part */
function typedArray(part) {
  const packed = /** @type {(Py.Packed & {shape?: string}) | null} */ (part);
  if (typeof packed?.bdata !== "string" || packed.shape) return undefined;
  const text = atob(packed.bdata);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new TYPES[packed.dtype](bytes.buffer);
}

/**
 * A copy with every flat `{dtype, bdata}` in it made a typed array.
 * @template T
 * @param {T} value
 */
export const unpacked = (value) => /** @type {Unpacked<T>} */ (rewritten(value, typedArray));

/** @param {unknown} value @returns {value is ArrayLike<unknown>} */
export const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/** @template T @param {Each<T>} value @param {number} at */
export const valueAt = (value, at) => /** @type {T} */ (isList(value) ? value[at] : value);
