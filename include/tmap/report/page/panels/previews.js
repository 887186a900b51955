// A live miniature of each view, which is also its tab.

/** @import { State } from "../model/state.js" */
/** @import { View } from "../views/views.js" */
import { element } from "../dom.js";
import { canvasPen } from "../draw/canvas_pen.js";
import { drawMarks } from "../draw/marks.js";
import { others } from "../draw/palette.js";
import { project, unzoomed } from "../draw/projection.js";
import { views } from "../views/views.js";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {State} state
 */
function drawPreview(canvas, view, state) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvasPen(canvas, width, height);
  const { marks } = view.scene(state);
  if (!marks) return pen.text("none", width / 2, height / 2, { colour: others, align: "middle" });
  const links = marks.x.length > 200 ? undefined : marks.links; // They would only dull the discs.
  const box = { left: 4, top: 4, right: width - 4, bottom: height - 2 };
  drawMarks(pen, { ...marks, links }, project(marks, box, unzoomed));
}

/** @param {HTMLElement} host @param {State} state */
export function showPreviews(host, state) {
  for (const [name, view] of Object.entries(views)) {
    if (view.needsScores && !state.study.findings) continue;
    const canvas = element("canvas", { "aria-hidden": "true" });
    const tab = host.appendChild(
      element("button", { type: "button", onclick: () => state.set({ view: name }) }, canvas, name),
    );
    let timer = 0;
    const redraw = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => drawPreview(canvas, view, state), 30); // After the stage has been drawn.
    };
    state.watch(view.uses, redraw);
    new ResizeObserver(redraw).observe(tab);
    state.watch(["view"], () => tab.setAttribute("aria-pressed", String(state.now.view === name)));
  }
}
