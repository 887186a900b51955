/** @import { Pen } from "./scene.js" */
import { ink } from "./palette.js";
import { font } from "./text.js";

/**
 * Clears `canvas`, and gives it `density` pixels for each unit.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @returns {Pen}
 */
export function canvasPen(canvas, width, height, density = devicePixelRatio) {
  canvas.width = Math.max(1, Math.round(width * density));
  canvas.height = Math.max(1, Math.round(height * density));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(density, density);
  context.textBaseline = "middle";
  context.lineJoin = "round";
  return {
    disc(x, y, radius, fill, stroke, lineWidth = 1) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fillStyle = fill;
      if (fill !== "none") context.fill();
      if (!stroke) return;
      context.strokeStyle = stroke;
      context.lineWidth = lineWidth;
      context.stroke();
    },
    lines(ends, strokeStyle, lineWidth) {
      Object.assign(context, { strokeStyle, lineWidth });
      const batch = 4 * 32; // The cost of one path grows faster than its length.
      for (let start = 0; start < ends.length; start += batch) {
        context.beginPath();
        for (let i = start; i < Math.min(start + batch, ends.length); i += 4) {
          context.moveTo(ends[i], ends[i + 1]);
          context.lineTo(ends[i + 2], ends[i + 3]);
        }
        context.stroke();
      }
    },
    box({ left, top, right, bottom }, fill) {
      context.fillStyle = fill;
      context.fillRect(left, top, right - left, bottom - top);
    },
    text(text, x, y, style = {}) {
      context.save();
      context.translate(x, y);
      if (style.isTurned) context.rotate(-Math.PI / 2);
      context.textAlign = style.align === "middle" ? "center" : (style.align ?? "start");
      Object.assign(context, {
        font: font(style),
        fillStyle: style.colour ?? ink,
        strokeStyle: "#fff",
        lineWidth: 3.5,
      });
      if (style.hasHalo) context.strokeText(text, 0, 0);
      context.fillText(text, 0, 0);
      context.restore();
    },
    within({ left, top, right, bottom }, draw) {
      context.save();
      context.beginPath();
      context.rect(left, top, right - left, bottom - top);
      context.clip();
      draw();
      context.restore();
    },
  };
}
