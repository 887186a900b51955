// Hovering, clicking and lassoing on the stage.

/** @import { State } from "../model/state.js" */
/** @import { Stage } from "./stage.js" */
import { pairs, range } from "d3-array";
import { polygonContains } from "d3-polygon";
import { pointer } from "d3-selection";
import { element, fill } from "../dom.js";
import { canvasPen } from "../draw/canvas_pen.js";
import { ink } from "../draw/palette.js";
import { clamp, discAt } from "../draw/projection.js";

/** @param {Stage} stage @param {State} state */
export function followPointer(stage, state) {
  const { host } = stage;
  const tooltip = host.appendChild(element("div", { role: "tooltip", hidden: "" }));
  const halo = host.appendChild(element("div", { class: "halo", hidden: "" }));
  /** @type {[number, number][] | undefined} */
  let lasso;
  let hasLassoed = false;

  /** @param {MouseEvent} event */
  const discUnder = (event) => stage.projection && discAt(stage.projection, pointer(event, host));

  /** @param {number} [disc] */
  function describe(disc) {
    const { projection, scene } = stage;
    tooltip.hidden = halo.hidden = disc === undefined;
    if (disc === undefined || !projection || !scene.marks) return;
    const [x, y, radius] = [projection.x[disc], projection.y[disc], projection.radius[disc] + 3];
    Object.assign(halo.style, { left: `${x - radius}px`, top: `${y - radius}px`, width: `${2 * radius}px` });
    fill(tooltip, ...scene.marks.describe(disc).map((line) => element("div", {}, line)));
    const above = y - radius - 6 - tooltip.offsetHeight;
    tooltip.style.left = `${clamp(x - tooltip.offsetWidth / 2, 4, host.clientWidth - tooltip.offsetWidth - 4)}px`;
    tooltip.style.top = `${above > 0 ? above : y + radius + 6}px`;
  }

  host.addEventListener("pointerdown", (event) => {
    hasLassoed = false;
    if (event.button !== 0 || !(event.shiftKey || state.now.dragging === "lasso")) return;
    lasso = [pointer(event, host)];
    host.setPointerCapture(event.pointerId);
  });
  host.addEventListener("pointermove", (event) => {
    describe(event.buttons === 0 ? discUnder(event) : undefined);
    if (!lasso) return;
    lasso.push(pointer(event, host));
    canvasPen(stage.glass, ...stage.size).lines(pairs([...lasso, lasso[0]]).flat(2), ink, 1.2);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    host.addEventListener(type, (event) => {
      const outline = lasso;
      if (!outline) return;
      lasso = undefined;
      canvasPen(stage.glass, 0, 0);
      hasLassoed = outline.some(([x, y]) => Math.hypot(x - outline[0][0], y - outline[0][1]) > 4);
      if (!hasLassoed || !stage.projection || type === "pointercancel") return;
      const { x, y } = stage.projection;
      const { ctrlKey, metaKey } = /** @type {PointerEvent} */ (event);
      stage.scene.marks?.pick(
        range(x.length).filter((disc) => polygonContains(outline, [x[disc], y[disc]])),
        ctrlKey || metaKey,
      );
    });
  }
  host.addEventListener("click", (event) => {
    const disc = discUnder(event);
    if (!hasLassoed)
      stage.scene.marks?.pick(
        disc === undefined ? [] : [disc],
        event.shiftKey || event.ctrlKey || event.metaKey,
      );
  });
  host.addEventListener("pointerleave", () => describe());
  host.addEventListener("wheel", () => describe(), { capture: true, passive: true });
  state.watch(["dragging"], () => (host.dataset.dragging = state.now.dragging));
}
