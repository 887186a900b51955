/** @import { Marks, Pen } from "./scene.js" */
/** @import { Projection } from "./projection.js" */
import { range } from "d3-array";
import { rgb } from "d3-color";
import { blank, ink, others, softInk } from "./palette.js";

/** @type {Map<string, {edge: string, pale: string}>} */
const known = new Map();

/** @param {string} fill */
export function shades(fill) {
  let found = known.get(fill);
  if (!found) {
    const { r, g, b } = rgb(fill);
    const [red, green, blue] = [r, g, b].map((channel) => 255 - 0.3 * (255 - channel));
    const edge = fill === blank ? others : rgb(fill).darker(0.6).formatHex();
    known.set(fill, (found = { edge, pale: fill === blank ? "#f4f5f7" : rgb(red, green, blue).formatHex() }));
  }
  return found;
}

/**
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {Projection} projection
 */
function drawLinks(pen, { links, focus, ringed }, { x, y, box, unit }) {
  if (!links) return;
  /**
   * Links of one width and tone are drawn together; a negative width is a pale one.
   * @type {Map<number, number[]>}
   */
  const batches = new Map();
  links.source.forEach((a, link) => {
    const b = links.target[link];
    if (Math.max(x[a], x[b]) < box.left || Math.min(x[a], x[b]) > box.right) return;
    if (Math.max(y[a], y[b]) < box.top || Math.min(y[a], y[b]) > box.bottom) return;
    const isPale =
      focus && !(links.width ? ringed?.includes(a) || ringed?.includes(b) : focus[a] && focus[b]);
    const key = (links.width?.[link] ?? 1) * (isPale ? -1 : 1);
    if (!batches.has(key)) batches.set(key, []);
    batches.get(key)?.push(x[a], y[a], x[b], y[b]);
  });
  const thickness = Math.min(1, 0.08 + unit / 11);
  for (const [key, ends] of [...batches].sort(([a], [b]) => a - b))
    pen.lines(ends, key < 0 ? "#e6e9ed" : focus ? "#8d96a3" : "#c6cbd3", Math.abs(key) * thickness);
}

/**
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {Projection} projection
 */
export function drawMarks(pen, marks, projection) {
  const { fill, focus, height, ringed = [] } = marks;
  const { x, y, radius, box } = projection;
  drawLinks(pen, marks, projection);
  const discs = range(x.length).filter(
    (i) =>
      x[i] + radius[i] > box.left &&
      x[i] - radius[i] < box.right &&
      y[i] + radius[i] > box.top &&
      y[i] - radius[i] < box.bottom,
  );
  discs.sort((a, b) => (focus ? focus[a] - focus[b] : 0) || (height ? height[a] - height[b] : 0));
  for (const disc of discs) {
    const { edge, pale } = shades(fill[disc]);
    const isPale = focus && !focus[disc];
    const outline = isPale ? "#d0d5dc" : focus ? softInk : edge;
    const hasOutline = radius[disc] > 2 || fill[disc] === blank || (focus && !isPale);
    pen.disc(
      x[disc],
      y[disc],
      radius[disc],
      isPale ? pale : fill[disc],
      hasOutline ? outline : undefined,
      Math.min(0.7, radius[disc] / 4),
    );
  }
  for (const disc of ringed) pen.disc(x[disc], y[disc], radius[disc] + 2, "none", ink, 1.5);
}
