/** @import { Box, Marks, Pen } from "./scene.js" */
/** @import { Projection } from "./projection.js" */
import { least, range, sum } from "d3-array";
import { softInk } from "./palette.js";

import { fitted, textWidth } from "./text.js";

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
const holds = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
const around = (x, y, width, height) => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});

/**
 * Places for a label round a disc, nearest first, each with the box of the line that would lead to it.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} width
 */
function places(x, y, radius, width) {
  return [2, 14, 30, 52].flatMap((gap) =>
    [0, 4, 2, 6, 1, 7, 3, 5].map((eighth) => {
      const [across, down] = [Math.cos((eighth * Math.PI) / 4), Math.sin((eighth * Math.PI) / 4)];
      const [x1, y1, x2, y2] = [radius, radius + gap].flatMap((far) => [x + across * far, y + down * far]);
      return {
        gap,
        text: around(x2 + (Math.round(across) * width) / 2, y2 + Math.round(down) * 7, width, 14),
        line: around((x1 + x2) / 2, (y1 + y2) / 2, Math.abs(x2 - x1), Math.abs(y2 - y1)),
        ends: [x1, y1, x2, y2],
      };
    }),
  );
}

/**
 * Each label takes the free place that is near its disc and hides fewest others, with a line to it if it is
 * far. Zooming in makes room for those that had none.
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {Projection} projection
 */
export function drawLabels(pen, { labels = [] }, { x, y, radius, box }) {
  const most = ((box.right - box.left) * (box.bottom - box.top)) / 14000;
  const shown = labels.filter(({ disc }) => holds(box, x[disc], y[disc])).slice(0, Math.max(6, most));
  const discs = shown.map(({ disc }) => around(x[disc], y[disc], 1.5 * radius[disc], 1.5 * radius[disc]));
  /** @type {Box[]} */
  const written = [];
  const crowd = range(0, x.length, Math.ceil(x.length / 2000));
  /** @param {ReturnType<typeof places>[number]} place */
  const isFree = ({ text, line }) =>
    holds(box, text.left, text.top) &&
    holds(box, text.right, text.bottom) &&
    !discs.some((other) => overlap(text, other)) &&
    !written.some((other) => overlap(text, other) || overlap(line, other));

  for (const { disc, text, isBold } of shown) {
    const style = { size: 11.5, isBold, hasHalo: true };
    const label = fitted(text, Math.min(240, 0.55 * (box.right - box.left)), style);
    const free = places(
      x[disc],
      y[disc],
      radius[disc] + (isBold ? 2 : 0),
      textWidth(label, style) + 4,
    ).filter(isFree);
    const best = least(
      free,
      (place) => place.gap / 8 + sum(crowd, (i) => Number(holds(place.text, x[i], y[i]))),
    );
    if (!best) continue;
    written.push(best.text, best.line);
    if (best.gap > 2) pen.lines(best.ends, softInk, 0.6);
    pen.text(label, best.text.left + 2, (best.text.top + best.text.bottom) / 2, style);
  }
}
