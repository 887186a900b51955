/** @import { Scene } from "../draw/scene.js" */
/** @import { State } from "../model/state.js" */
/** @import { Variable } from "../model/variable.js" */
import { least, median, range } from "d3-array";
import { categories, others, quiet } from "../draw/palette.js";
import { whole } from "../format.js";
import { nodeMarks } from "./network.js";

/**
 * The largest strata have colours of their own.
 * @param {number} rank
 */
export const stratumColour = (rank) => categories[rank] ?? others;

/**
 * "features", "metadata" or "variables".
 * @param {{variable: Variable}[]} sizes
 */
export function strataKind(sizes) {
  const sources = new Set(sizes.map(({ variable }) => variable.source));
  return sources.size > 1 ? "variables" : sources.has("table") ? "features" : "metadata";
}

/** @param {State} state @returns {Scene} */
export function strataView(state) {
  const strata = state.study.findings?.strata[state.now.strata];
  if (!strata)
    return {
      title: "No strata",
      subtitle: "A stratum is where one variable leads, and none is enriched anywhere.",
    };
  const { sizes, ofNode } = strata;
  const ranks = new Map(sizes.map(({ variable }, rank) => [variable, rank]));
  const fill = ofNode.map((variable) =>
    variable === null ? quiet : stratumColour(ranks.get(variable) ?? -1),
  );
  const marks = nodeMarks(state, fill, (node) => [
    ofNode[node] === null ? "In no stratum" : `Stratum: ${ofNode[node]?.label ?? "see strata.tsv"}`,
  ]);

  /** @param {Variable} variable */
  function label(variable) {
    const nodes = range(ofNode.length).filter((node) => ofNode[node] === variable);
    const [x = 0, y = 0] = [marks.x, marks.y].map((axis) => median(nodes, (node) => axis[node]));
    const disc = least(nodes, (node) => Math.hypot(marks.x[node] - x, marks.y[node] - y));
    return disc === undefined ? [] : [{ disc, text: variable.tag, isBold: variable === state.now.variable }];
  }
  const largest = sizes.slice(0, categories.length);
  const named = new Set([state.now.variable ?? [], largest.map(({ variable }) => variable)].flat());
  const keys = largest.map(({ variable, nodes }, rank) => ({
    colour: stratumColour(rank),
    text: `${variable.tag} (${whole(nodes)})`,
  }));
  if (fill.includes(others)) keys.push({ colour: others, text: "smaller strata" });
  if (fill.includes(quiet)) keys.push({ colour: quiet, text: "none" });
  return {
    title: `Strata by ${strataKind(sizes)}`,
    subtitle:
      "Each node has the colour of the variable that is most enriched there. The legend counts nodes.",
    legend: { keys },
    marks: {
      ...marks,
      height: fill.map((colour) => Number(colour !== quiet)),
      labels: [...named].flatMap(label),
    },
  };
}
