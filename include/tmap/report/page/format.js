// Numbers and lists as people read them, whatever the browser's language.

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const listed = new Intl.ListFormat("en-GB");

/** @param {number} value */
export const whole = (value) => grouped.format(value);

/**
 * Three significant digits, or the whole part if that is longer.
 * @param {number} value
 */
export function number(value) {
  if (Number.isNaN(value)) return "missing";
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  return size >= 1000 ? whole(value) : String(Number(value.toPrecision(3)));
}

/** @param {number} share */
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * "a, b and c".
 * @param {string[]} items
 */
export const list = (items) => listed.format(items);

/**
 * Cut in the middle, since levels of a column differ at the end.
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const head = Math.floor(most * 0.4);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}`;
}

/** @param {import("./data.js").Axis} axis */
export const axisTitle = ({ name, explained }) => (explained ? `${name} (${percent(explained, 1)})` : name);
