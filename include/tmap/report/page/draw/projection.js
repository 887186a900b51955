/** @import { Box, Marks } from "./scene.js" */
import { extent } from "d3-array";

/** @typedef {{k: number, x: number, y: number}} Zoom */
/** @typedef {ReturnType<typeof project>} Projection */

/** @type {Zoom} */
export const unzoomed = { k: 1, x: 0, y: 0 };

/** @param {Float64Array} values */
function span(values) {
  const [low = 0, high = 0] = extent(values);
  return { middle: (low + high) / 2, size: high - low };
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * Where `marks` fall, in pixels, when they are fitted to `box` and then zoomed.
 * @param {Marks} marks
 * @param {Box} box
 * @param {Zoom} zoom
 */
export function project(marks, box, zoom) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const [across, up] = [span(marks.x), span(marks.y)];
  const largest = Math.min(marks.largest, height / 16);
  let unit = clamp(0.3 * Math.sqrt((width * height) / marks.x.length), 0.7, largest);
  let [perX, perY] = [(width - 4 * unit) / across.size, (height - 4 * unit) / up.size];
  if (!marks.axes) perX = perY = unit = Math.min(width / (across.size + 2.5), height / (up.size + 2.5));
  if (marks.axes?.isToScale) perX = perY = Math.min(perX, perY);
  [perX, perY] = [perX, perY].map((scale) => (Number.isFinite(scale) ? scale * zoom.k : zoom.k));
  // Discs grow more slowly than the distances, so zooming pulls a crowd apart.
  unit = Math.min(unit, largest) * zoom.k ** (marks.axes ? 0.4 : 0.8);

  const centreX = zoom.x + (zoom.k * (box.left + box.right)) / 2;
  const centreY = zoom.y + (zoom.k * (box.top + box.bottom)) / 2;
  /** @param {number} value */
  const toX = (value) => centreX + (value - across.middle) * perX;
  /** @param {number} value */
  const toY = (value) => centreY - (value - up.middle) * perY;
  return {
    box,
    toX,
    toY,
    rangeX: [box.left, box.right].map((pixel) => across.middle + (pixel - centreX) / perX),
    rangeY: [box.bottom, box.top].map((pixel) => up.middle - (pixel - centreY) / perY),
    x: marks.x.map(toX),
    y: marks.y.map(toY),
    radius: marks.radius.map((radius) => Math.max(radius * unit, height < 150 ? 0.7 : 1.3)),
    unit,
  };
}

/**
 * The disc under a pointer, or nearly so.
 * @param {Projection} projection
 * @param {number[]} pointer
 */
export function discAt({ x, y, radius }, [atX, atY]) {
  let [found, least] = [-1, 5];
  for (let disc = 0; disc < x.length; ++disc) {
    const gap = Math.sqrt((x[disc] - atX) ** 2 + (y[disc] - atY) ** 2) - radius[disc];
    if (gap < least) [found, least] = [disc, gap];
  }
  return found < 0 ? undefined : found;
}
