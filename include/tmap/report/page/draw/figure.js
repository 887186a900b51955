/** @import { Pen, Scene } from "./scene.js" */
/** @import { Projection, Zoom } from "./projection.js" */
import { ticks } from "d3-array";
import { drawLabels } from "./labels.js";
import { layOutLegend } from "./legend.js";
import { drawMarks } from "./marks.js";
import { rule, softInk } from "./palette.js";
import { project } from "./projection.js";
import { fitted, wrapped } from "./text.js";

const margin = 18;
const soft = { size: 12, colour: softInk };

/**
 * @param {Pen} pen
 * @param {string[]} titles
 * @param {Projection} projection
 */
function drawAxes(pen, [across, up], { box, toX, toY, rangeX, rangeY }) {
  const { left, top, right, bottom } = box;
  const small = { size: 10.5, colour: softInk };
  const ends = [left, bottom, right, bottom];
  for (const tick of ticks(rangeX[0], rangeX[1], (right - left) / 110)) {
    ends.push(toX(tick), bottom, toX(tick), bottom + 4);
    pen.text(String(tick), toX(tick), bottom + 12, { ...small, align: "middle" });
  }
  pen.text(across, (left + right) / 2, bottom + 29, { align: "middle" });
  if (up) {
    ends.push(left, top, left, bottom);
    for (const tick of ticks(rangeY[0], rangeY[1], (bottom - top) / 90)) {
      ends.push(left - 4, toY(tick), left, toY(tick));
      pen.text(String(tick), left - 12, toY(tick), { ...small, align: "middle", isTurned: true });
    }
    pen.text(up, left - 30, (top + bottom) / 2, { align: "middle", isTurned: true });
  }
  pen.lines(ends, rule, 1);
}

/**
 * A scene with nothing to draw says why, in the middle.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 */
function drawExcuse(pen, { title, subtitle }, width, height) {
  pen.text(title, width / 2, height / 2 - 22, { size: 16, isBold: true, align: "middle" });
  wrapped(subtitle, Math.min(380, width - 2 * margin), soft).forEach((line, row) =>
    pen.text(line, width / 2, height / 2 + 2 + 17 * row, { ...soft, align: "middle" }),
  );
}

/**
 * Draws a whole figure, with its title and legend, and says where its discs fell.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @param {Zoom} zoom
 */
export function drawFigure(pen, scene, width, height, zoom) {
  pen.box({ left: 0, top: 0, right: width, bottom: height }, "#fff");
  const { marks } = scene;
  if (!marks) return void drawExcuse(pen, scene, width, height);

  const room = width - 2 * margin;
  const heading = { size: 16, isBold: true };
  pen.text(fitted(scene.title, room, heading), margin, 22, heading);
  const lines = wrapped(scene.subtitle, room, soft);
  lines.forEach((line, row) => pen.text(line, margin, 42 + 16 * row, soft));
  const legend = layOutLegend(scene.legend ?? { keys: [] }, room);
  const legendTop = height - 10 - legend.height;
  legend.draw(pen, margin, legendTop);

  const gutter = marks.axes ? 36 : 0;
  const box = {
    left: margin + gutter,
    top: 42 + 16 * lines.length,
    right: width - margin,
    bottom: legendTop - 6 - gutter,
  };
  const projection = project(marks, box, zoom);
  if (marks.axes) drawAxes(pen, marks.axes.titles, projection);
  pen.within(box, () => {
    drawMarks(pen, marks, projection);
    drawLabels(pen, marks, projection);
  });
  return projection;
}
