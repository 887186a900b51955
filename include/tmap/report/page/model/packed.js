// Reads what ../../packed.hpp writes.

/** @import { Packed } from "../data.js" */

/**
 * A list of `length` numbers that are all `usual`, but for the `values` at `places`.
 * @typedef {{length: number, usual: number, places: Uint32Array, values: Float32Array | Float64Array}} Sparse
 */

/** @param {Packed} text @returns {Sparse} */
export function unpackSparse(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
  const [length, width] = new Uint32Array(bytes.buffer, 0, 2);
  const marks = bytes.subarray(8, 8 + Math.ceil(length / 8));
  const rest = bytes.buffer.slice(8 + marks.length);
  const numbers = width === 8 ? new Float64Array(rest) : new Float32Array(rest);
  const places = new Uint32Array(numbers.length - 1);
  for (let i = 0, found = 0; found < places.length; ++i)
    if (marks[i >> 3] & (1 << (i & 7))) places[found++] = i;
  return { length, usual: numbers[0], places, values: numbers.subarray(1) };
}

/** @param {Sparse} sparse */
export function spread({ length, usual, places, values }) {
  const all = new Float64Array(length).fill(usual);
  places.forEach((place, i) => (all[place] = values[i]));
  return all;
}

/** @param {Packed} text */
export const unpack = (text) => spread(unpackSparse(text));
