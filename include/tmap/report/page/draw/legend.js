/** @import { Legend, Pen } from "./scene.js" */
import { shades } from "./marks.js";
import { softInk } from "./palette.js";
import { fitted, textWidth } from "./text.js";

const rampWidth = 190;
const small = { size: 11, colour: softInk };

/**
 * @param {Pen} pen
 * @param {NonNullable<Legend["ramp"]>} ramp
 * @param {number} left
 * @param {number} top
 */
function drawRamp(pen, { title, colour, ticks }, left, top) {
  pen.text(title, left, top + 6, small);
  for (let step = 0; step < rampWidth; step += 2) {
    const right = left + Math.min(step + 3, rampWidth);
    pen.box({ left: left + step, right, top: top + 15, bottom: top + 24 }, colour(step / rampWidth));
  }
  for (const { at, text } of ticks)
    pen.text(text, left + at * rampWidth, top + 33, {
      ...small,
      align: at === 0 ? "start" : at === 1 ? "end" : "middle",
    });
}

/**
 * Flows the ramp and the keys into rows no wider than `width`.
 * @param {Legend} legend
 * @param {number} width
 */
export function layOutLegend({ ramp, keys }, width) {
  let [x, y] = ramp ? [rampWidth + 24, 20] : [0, 8];
  const placed = keys.map(({ colour, text }) => {
    const label = fitted(text, Math.min(230, width - 20), small);
    const length = 14 + textWidth(label, small);
    if (x > 0 && x + length > width) [x, y] = [0, y + (ramp && y === 20 ? 30 : 17)];
    const key = { colour, label, x, y };
    x += length + 16;
    return key;
  });
  return {
    height: Math.max(y + 8, ramp ? 40 : 0),
    /**
     * @param {Pen} pen
     * @param {number} left
     * @param {number} top
     */
    draw(pen, left, top) {
      if (ramp) drawRamp(pen, ramp, left, top);
      for (const key of placed) {
        pen.disc(left + key.x + 5, top + key.y, 4.5, key.colour, shades(key.colour).edge, 0.6);
        pen.text(key.label, left + key.x + 14, top + key.y, small);
      }
    },
  };
}
