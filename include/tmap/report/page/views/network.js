/** @import { Direction } from "../data.js" */
/** @import { Marks, Scene } from "../draw/scene.js" */
/** @import { State } from "../model/state.js" */
/** @import { Study } from "../model/study.js" */
/** @import { Variable } from "../model/variable.js" */
import { axisTitle, capitalised, counted, number, whole } from "../format.js";
import { mask, union } from "../model/study.js";
import { byScore, byValue } from "./colouring.js";

/** @param {Study} study */
export function lensAxes({ data: { axes } }) {
  return { titles: axes.slice(0, 2).map(axisTitle), isToScale: Boolean(axes[1]?.explained) };
}

/**
 * The nodes and edges, for any colouring.
 * @param {State} state
 * @param {string[]} fill
 * @param {(node: number) => string[]} details
 * @returns {Marks}
 */
export function nodeMarks(state, fill, details) {
  const { study } = state;
  const { nodes } = study;
  const { positions, selection, sample } = state.now;
  const layout = positions === "layout" ? nodes.layout : undefined;
  return {
    ...(layout ?? nodes.lens),
    axes: layout ? undefined : lensAxes(study),
    radius: nodes.radius,
    largest: layout ? 24 : 11,
    fill,
    links: study.edges,
    focus: selection && mask(study.nodeCount, selection.nodes),
    ringed:
      sample !== undefined
        ? study.nodesOf[sample]
        : selection && selection.nodes.length < 4
          ? selection.nodes
          : [],
    describe: (node) => [`Node ${nodes.id[node]}`, counted(nodes.size[node], "sample"), ...details(node)],
    pick: (picked, isAdding) =>
      state.select(study.withMembers(union([picked, (isAdding && selection?.nodes) || []]))),
  };
}

/**
 * "Enriched in 5 and declined in 2 of 13 nodes".
 * @param {Variable} variable
 * @param {Direction[]} directions
 * @param {number} nodes
 */
function extentOf({ data }, directions, nodes) {
  const found = directions.filter((direction) => data[direction].nodes > 0);
  if (found.length === 0) return `Not ${directions.join(" or ")} in any node`;
  const parts = found.map((direction) => `${direction} in ${whole(data[direction].nodes)}`);
  return `${capitalised(parts.join(" and "))} of ${counted(nodes, "node")}`;
}

/** @param {State} state @returns {Scene} */
export function networkView(state) {
  const { study } = state;
  const { variable, colouring } = state.now;
  const { counts, parameters, smallestGroup } = study.data;
  if (study.nodeCount === 0)
    return {
      title: "No nodes",
      subtitle: "Every sample is noise in its cells. Try a larger eps or a lower resolution.",
    };
  if (!variable) {
    const { fill, height, legend } = byValue(study.nodes.size, "Samples in the node");
    const subtitle = "Each node is a cluster of similar samples. Nodes that share a sample are joined.";
    return {
      title: "Mapper network",
      subtitle,
      legend,
      marks: { ...nodeMarks(state, fill, () => []), height },
    };
  }

  /** @type {Direction[]} */
  const directions = colouring === "both" || colouring === "mean" ? ["enriched", "declined"] : [colouring];
  const sides = directions.map((direction) => ({
    direction,
    scores: variable.scores(direction),
    significant: variable.significant(direction),
  }));
  const means = study.means(variable);
  const missing = smallestGroup > 1 ? `under ${smallestGroup} values` : "missing";
  const { fill, height, legend } =
    colouring === "mean"
      ? byValue(means, variable.isShare ? "Share of the node's samples" : "Mean in the node", missing)
      : byScore(sides);
  const marks = nodeMarks(state, fill, (node) => [
    `Mean: ${Number.isNaN(means[node]) ? missing : number(means[node])}`,
    ...sides.map(
      ({ direction, scores, significant }) =>
        `SAFE ${direction}: ${number(scores[node])}${significant[node] ? ", significant" : ""}`,
    ),
  ]);
  return {
    title: variable.label,
    subtitle: `${extentOf(variable, directions, counts.nodes)} (q ≤ ${parameters.alpha})`,
    legend,
    marks: { ...marks, height },
  };
}
