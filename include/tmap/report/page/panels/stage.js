/** @import { D3ZoomEvent } from "d3-zoom" */
/** @import { Projection } from "../draw/projection.js" */
/** @import { Scene } from "../draw/scene.js" */
/** @import { State } from "../model/state.js" */
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { element } from "../dom.js";
import { canvasPen } from "../draw/canvas_pen.js";
import { drawFigure } from "../draw/figure.js";
import { drawSvg } from "../draw/svg_pen.js";
import { views } from "../views/views.js";
import { download } from "./download.js";
import { followPointer } from "./pointer.js";

/**
 * With more discs and links than this, a gesture moves the last picture, which is drawn afresh at its end.
 */
const mostDrawnLive = 6000;

/** The large picture of the chosen view. */
export class Stage {
  /** @type {Scene} */
  scene = { title: "", subtitle: "" };
  /**
   * Where the discs were last drawn.
   * @type {Projection | undefined}
   */
  projection;
  canvas = element("canvas", { role: "img" });
  /** Lies over the canvas, for what changes from moment to moment. */
  glass = element("canvas", { class: "glass" });
  #zoomer = zoom().scaleExtent([0.5, 200]).clickDistance(4);
  #zoom = zoomIdentity;
  #drawnZoom = zoomIdentity;
  #frame = 0;

  /** @param {HTMLElement} host @param {State} state */
  constructor(host, state) {
    this.host = host;
    host.append(this.canvas, this.glass);
    this.#zoomer
      .filter(
        (/** @type {MouseEvent} */ event) =>
          event.type === "wheel" || (!event.button && !event.shiftKey && state.now.dragging === "pan"),
      )
      .on("zoom", (/** @type {D3ZoomEvent<Element, unknown>} */ event) => {
        this.#zoom = event.transform;
        this.#soon(() => this.#follow());
      })
      .on("end", () => this.#zoom !== this.#drawnZoom && this.#soon(() => this.#draw()));
    this.#selected.call(this.#zoomer).on("dblclick.zoom", null);
    followPointer(this, state);

    state.watch(["view", "positions"], () => this.fit());
    state.watch(["view", ...Object.values(views).flatMap((view) => view.uses)], () => {
      this.scene = views[state.now.view].scene(state);
      this.canvas.setAttribute("aria-label", `${this.scene.title}. ${this.scene.subtitle}`);
      this.#soon(() => this.#draw());
    });
    new ResizeObserver(() => this.#soon(() => this.#draw())).observe(host);
  }

  get #selected() {
    return select(/** @type {Element} */ (this.host));
  }

  /** @returns {[number, number]} */
  get size() {
    return [this.host.clientWidth, this.host.clientHeight];
  }

  fit() {
    this.#zoomer.transform(this.#selected, zoomIdentity);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#zoomer.scaleBy(this.#selected, factor);
  }

  saveSvg() {
    const text = drawSvg(...this.size, (pen) => drawFigure(pen, this.scene, ...this.size, this.#zoom));
    download(`${this.scene.title}.svg`, new Blob([text], { type: "image/svg+xml" }));
  }

  /** At four times the size on screen, which is enough for print. */
  savePng() {
    const canvas = element("canvas");
    drawFigure(canvasPen(canvas, ...this.size, 4), this.scene, ...this.size, this.#zoom);
    canvas.toBlob((blob) => blob && download(`${this.scene.title}.png`, blob));
  }

  /**
   * Only the last action of a frame is taken.
   * @param {() => void} action
   */
  #soon(action) {
    cancelAnimationFrame(this.#frame);
    this.host.setAttribute("aria-busy", "true");
    this.#frame = requestAnimationFrame(() => {
      action();
      this.host.setAttribute("aria-busy", "false");
    });
  }

  #draw() {
    canvasPen(this.glass, 0, 0);
    this.projection = drawFigure(canvasPen(this.canvas, ...this.size), this.scene, ...this.size, this.#zoom);
    this.#drawnZoom = this.#zoom;
  }

  #follow() {
    const { marks } = this.scene;
    const box = this.projection?.box;
    if (!marks || !box || marks.x.length + (marks.links?.source.length ?? 0) <= mostDrawnLive)
      return this.#draw();
    const [now, then] = [this.#zoom, this.#drawnZoom];
    const growth = now.k / then.k;
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const density = this.canvas.width / this.size[0];
    const pen = canvasPen(this.glass, ...this.size);
    pen.within(box, () => {
      pen.box(box, "#fff");
      const [left, top] = now.apply(then.invert([box.left, box.top]));
      this.glass
        .getContext("2d")
        ?.drawImage(
          this.canvas,
          box.left * density,
          box.top * density,
          width * density,
          height * density,
          left,
          top,
          width * growth,
          height * growth,
        );
    });
  }
}
