// Numbers as colours, with the legend that explains them.

/** @import { Direction } from "../data.js" */
/** @import { Legend } from "../draw/scene.js" */
import { extent, mean, quantile } from "d3-array";
import { blank, quiet, ramps } from "../draw/palette.js";
import { clamp } from "../draw/projection.js";
import { number } from "../format.js";

/** @typedef {{fill: string[], height: Float64Array, legend: Legend}} Colouring */

/** @param {(share: number) => string} ramp @param {number} share */
const onRamp = (ramp, share) => ramp(Math.round(255 * clamp(share, 0, 1)) / 255);

/**
 * The top hundredth share the last colour, so that one outlier does not flatten the rest.
 * @param {Float64Array} values
 * @param {string} title
 * @returns {Colouring}
 */
export function byValue(values, title, missing = "missing") {
  const [low, highest] = extent(values);
  const keys = values.some(Number.isNaN) ? [{ colour: blank, text: missing }] : [];
  const height = values.map((value) => (Number.isNaN(value) ? -Number.MAX_VALUE : value));
  /** @param {(value: number) => string} colour */
  const fill = (colour) => Array.from(values, (value) => (Number.isNaN(value) ? blank : colour(value)));
  if (low === undefined || low === highest) {
    if (low !== undefined) keys.unshift({ colour: ramps.mean(0.5), text: `${title}: ${number(low)}` });
    return { fill: fill(() => ramps.mean(0.5)), height, legend: { keys } };
  }
  const capped = quantile(values, 0.99) ?? highest;
  const high = values.length >= 100 && capped > low ? capped : highest;
  const ticks = [
    { at: 0, text: number(low) },
    { at: 0.5, text: number((low + high) / 2) },
    { at: 1, text: (high < highest ? "≥ " : "") + number(high) },
  ];
  return {
    fill: fill((value) => onRamp(ramps.mean, (value - low) / (high - low))),
    height,
    legend: { ramp: { title, colour: ramps.mean, ticks }, keys },
  };
}

/** @param {Float64Array} values 1, 0 or NaN. @returns {Colouring} */
export function byAnswer(values) {
  const keys = [
    { colour: ramps.mean(0.25), text: "yes" },
    { colour: quiet, text: "no" },
    { colour: blank, text: "missing" },
  ];
  const kinds = values.map((value) => (Number.isNaN(value) ? 2 : value === 1 ? 0 : 1));
  const rarer = (mean(values) ?? 0) > 0.5 ? 1 : 0; // It goes on top, or the other would hide it.
  return {
    fill: Array.from(kinds, (kind) => keys[kind].colour),
    height: kinds.map((kind) => Number(kind === rarer)),
    legend: { keys: keys.filter((_, kind) => kinds.includes(kind)) },
  };
}

/**
 * Only significant nodes have a colour. With both directions, the scale runs from declined to enriched.
 * @param {{direction: Direction, scores: Float64Array, significant: Float64Array}[]} sides
 * @returns {Colouring}
 */
export function byScore(sides) {
  const fill = Array.from(sides[0].scores, () => quiet);
  const height = new Float64Array(fill.length);
  for (const { direction, scores, significant } of sides) {
    scores.forEach((score, node) => {
      if (significant[node] && score >= height[node])
        [fill[node], height[node]] = [onRamp(ramps[direction], score), score];
    });
  }
  /** @param {number} share */
  const diverging = (share) => ramps[share < 0.5 ? "declined" : "enriched"](Math.abs(2 * share - 1));
  const [colour, texts] =
    sides.length > 1
      ? [diverging, ["1 (declined)", "0", "1 (enriched)"]]
      : [ramps[sides[0].direction], ["0", "0.5", "1"]];
  const ticks = texts.map((text, i) => ({ at: i / 2, text }));
  return {
    fill,
    height,
    legend: {
      ramp: { title: "SAFE score", colour, ticks },
      keys: [{ colour: quiet, text: "not significant" }],
    },
  };
}
