import { tsvFormatRows } from "d3-dsv";
import { element } from "../dom.js";

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name.replace(/[^\p{L}\p{N}.=-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Text that a spreadsheet would run gets an apostrophe, as in io/formula_guard.hpp.
 * @param {string | number} cell
 */
function guarded(cell) {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  const isNumber = /^'*[+-](\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(cell);
  return /^'*[=+\-@][^]/.test(cell) && !isNumber ? `'${cell}` : cell;
}

/** @param {string} name @param {(string | number)[][]} rows */
export function downloadTable(name, rows) {
  const text = tsvFormatRows(rows.map((row) => row.map(guarded)));
  download(name, new Blob([text, "\n"], { type: "text/tab-separated-values" }));
}
