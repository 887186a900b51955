/** @import { TextStyle } from "./scene.js" */
import { shortened } from "../format.js";

/** Faces with the same widths, so that labels in an exported figure stay clear of each other. */
export const family = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/** @param {TextStyle} style */
export const font = ({ size = 12, isBold }) => `${isBold ? "bold " : ""}${size}px ${family}`;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text @param {TextStyle} style */
export function textWidth(text, style = {}) {
  ruler.font = font(style);
  return ruler.measureText(text).width;
}

/**
 * `text`, shortened until it fits.
 * @param {string} text
 * @param {number} room
 * @param {TextStyle} style
 */
export function fitted(text, room, style = {}) {
  let most = Math.min(text.length, 200);
  while (most > 4 && textWidth(shortened(text, most), style) > room) --most;
  return shortened(text, most);
}

/**
 * @param {string} text
 * @param {number} room
 * @param {TextStyle} style
 */
export function wrapped(text, room, style = {}) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, style) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
