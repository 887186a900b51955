/** @import { Box, Pen } from "./scene.js" */
import { ink } from "./palette.js";
import { family } from "./text.js";

/** @param {number} value */
const rounded = (value) => Math.round(value * 100) / 100;

/** @param {Box} box */
const rectangle = ({ left, top, right, bottom }) => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

/**
 * @param {Node} parent
 * @param {string} tag
 * @param {Record<string, string | number | undefined>} attributes
 */
function add(parent, tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined)
      made.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  return parent.appendChild(made);
}

/**
 * The text of an SVG file with what `draw` draws.
 * @param {number} width
 * @param {number} height
 * @param {(pen: Pen) => void} draw
 */
export function drawSvg(width, height, draw) {
  const viewBox = `0 0 ${width} ${height}`;
  const svg = add(new DocumentFragment(), "svg", { width, height, viewBox, "font-family": family });
  let parent = svg;
  draw({
    disc(cx, cy, r, fill, stroke, lineWidth = 1) {
      add(parent, "circle", { cx, cy, r, fill, stroke, "stroke-width": stroke && lineWidth });
    },
    lines(ends, stroke, lineWidth) {
      const d = ends.map((value, i) => "M L "[i % 4] + rounded(value)).join("");
      add(parent, "path", { d, stroke, "stroke-width": lineWidth, fill: "none" });
    },
    box(box, fill) {
      add(parent, "rect", { ...rectangle(box), fill });
    },
    text(text, x, y, { size = 12, colour = ink, isBold, align, isTurned, hasHalo } = {}) {
      const place = {
        transform: `translate(${rounded(x)} ${rounded(y)})${isTurned ? " rotate(-90)" : ""}`,
        y: 0.32 * size,
        "font-size": size,
        "font-weight": isBold ? "bold" : undefined,
        "text-anchor": align,
      };
      const legal = text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, "\uFFFD"); // XML cannot hold these.
      const halo = { fill: "#fff", stroke: "#fff", "stroke-width": 3.5, "stroke-linejoin": "round" };
      if (hasHalo) add(parent, "text", { ...place, ...halo }).textContent = legal;
      add(parent, "text", { ...place, fill: colour }).textContent = legal;
    },
    within(box, drawInside) {
      add(add(svg, "clipPath", { id: "plot" }), "rect", rectangle(box));
      parent = add(svg, "g", { "clip-path": "url(#plot)" });
      drawInside();
      parent = svg;
    },
  });
  return new XMLSerializer().serializeToString(svg);
}
