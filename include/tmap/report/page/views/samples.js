/** @import { Scene } from "../draw/scene.js" */
/** @import { State } from "../model/state.js" */
import { counted, number } from "../format.js";
import { mask, union } from "../model/study.js";
import { byAnswer, byValue } from "./colouring.js";
import { lensAxes } from "./network.js";

/** @param {State} state @returns {Scene} */
export function samplesView(state) {
  const { study } = state;
  const { samples, nodesOf } = study;
  const { variable, selection, sample } = state.now;
  if (!samples) {
    const why =
      study.data.smallestGroup > 1
        ? "This report was written without"
        : "The study is too large for one page to hold";
    return {
      title: "No samples in this page",
      subtitle: `${why} per-sample data. The results' lens.tsv has the samples' places.`,
    };
  }
  const values = variable?.values() ?? Float64Array.from(nodesOf, (nodes) => nodes.length);
  const { fill, height, legend } = variable?.isShare
    ? byAnswer(values)
    : byValue(values, variable ? "Value in the sample" : "Nodes that hold the sample");
  return {
    title: variable?.label ?? "Samples",
    subtitle: `${counted(samples.ids.length, "sample")} on the lens`,
    legend,
    marks: {
      x: samples.x,
      y: samples.y,
      axes: lensAxes(study),
      radius: samples.x.map(() => 0.6),
      largest: 10,
      fill,
      height,
      focus: selection && mask(samples.ids.length, selection.samples),
      ringed: sample === undefined ? [] : [sample],
      labels: sample === undefined ? [] : [{ disc: sample, text: samples.ids[sample], isBold: true }],
      describe: (i) => [
        samples.ids[i],
        `In ${counted(nodesOf[i].length, "node")}`,
        ...(variable ? [`Value: ${number(values[i])}`] : []),
      ],
      pick(picked, isAdding) {
        const all = union([picked, (isAdding && selection?.samples) || []]);
        state.select(study.withNodes(all), all.length === 1 ? all[0] : undefined);
      },
    },
  };
}
