// How a selection differs from the rest. It was picked by eye, so this describes it and tests nothing.

/** @import { Sparse } from "./packed.js" */
/** @import { Selection, Study } from "./study.js" */
import { mask } from "./study.js";

/**
 * @param {Sparse} sparse
 * @param {Uint8Array} side 1 inside.
 * @param {Float64Array} weights
 * @param {number[]} totals Of the weights on each side.
 */
function compare({ usual, places, values }, side, weights, totals) {
  // Measuring from one of the values keeps the squares of dates from swamping their spread.
  const origin = [usual, values[0]].find(Number.isFinite) ?? 0;
  const [counts, sums, unseen] = [[0, 0], [0, 0], [...totals]];
  let squares = 0;
  /**
   * @param {number} where
   * @param {number} weight
   * @param {number} value
   */
  function add(where, weight, value) {
    if (Number.isNaN(value)) return;
    counts[where] += weight;
    sums[where] += weight * (value - origin);
    squares += weight * (value - origin) ** 2;
  }
  for (let i = 0; i < places.length; ++i) {
    const place = places[i];
    unseen[side[place]] -= weights[place];
    add(side[place], weights[place], values[i]);
  }
  unseen.forEach((weight, where) => add(where, weight, usual));

  const count = counts[0] + counts[1];
  const deviation = Math.sqrt(squares / count - ((sums[0] + sums[1]) / count) ** 2);
  const [outside, inside] = sums.map((sum, where) => origin + sum / counts[where]);
  return { inside, outside, difference: (inside - outside) / deviation };
}

/**
 * Each variable's mean inside and outside, and their difference in standard deviations of all, largest first.
 * A page without samples compares nodes, weighted by their sizes.
 * @param {Study} study
 * @param {Selection} selection
 */
export function contrast(study, selection) {
  const weights = study.samples ? study.samples.x.map(() => 1) : study.nodes.size;
  const side = mask(weights.length, study.samples ? selection.samples : selection.nodes);
  const totals = [0, 0];
  weights.forEach((weight, i) => (totals[side[i]] += weight));
  return study.variables
    .map((variable) => ({ variable, ...compare(variable.sparseValues, side, weights, totals) }))
    .filter(({ difference }) => Number.isFinite(difference) && difference !== 0)
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
}
