/** @import { Source } from "../data.js" */
/** @import { Child } from "../dom.js" */
/** @import { State } from "../model/state.js" */
/** @import { Selection, Study } from "../model/study.js" */
import { bar, button, element, facts, inBatches, note } from "../dom.js";
import { ramps } from "../draw/palette.js";
import { counted, number, percent } from "../format.js";
import { contrast } from "../model/contrast.js";
import { metadataColumns } from "../model/metadata.js";
import { downloadTable } from "./download.js";
import { variableButton } from "./variable_button.js";

/** @typedef {ReturnType<typeof contrast>} Differences */

/**
 * The page holds single precision, and the result files have six digits.
 * @param {number} value
 */
const rounded = (value) => Number(value.toPrecision(6));

/**
 * A row for each sample with its metadata; in a page without samples, for each node.
 * @param {State} state
 * @param {Selection} selection
 */
function selectionRows({ study, now: { variable } }, selection) {
  const { samples, nodes, nodesOf } = study;
  if (!samples) {
    const numbers = variable ? [study.means(variable), variable.scores("enriched")] : [];
    return [
      ["node", "size", ...(variable ? [`mean ${variable.name}`, `SAFE ${variable.name}`] : [])],
      ...selection.nodes.map((node) => [
        nodes.id[node],
        nodes.size[node],
        ...numbers.map((values) => rounded(values[node])),
      ]),
    ];
  }
  const columns = metadataColumns(study);
  if (variable?.source === "table")
    columns.push({ name: variable.name, cells: Array.from(variable.values(), rounded) });
  return [
    ["sample", "nodes", ...columns.map(({ name }) => name)],
    ...selection.samples.map((sample) => [
      samples.ids[sample],
      nodesOf[sample].map((node) => nodes.id[node]).join(" "),
      ...columns.map(({ cells }) => cells[sample]),
    ]),
  ];
}

/** @param {Differences} differences */
const differenceRows = (differences) => [
  ["name", "source", "mean in selection", "mean in rest", "standardised difference"],
  ...differences.map(({ variable, inside, outside, difference }) => [
    variable.name,
    variable.source,
    ...[inside, outside, difference].map(rounded),
  ]),
];

/**
 * @param {State} state
 * @param {Differences} all
 * @param {Source} source
 * @returns {Child[]}
 */
function differenceList(state, all, source) {
  const differences = all.filter(({ variable }) => variable.source === source);
  if (differences.length === 0) return [];
  const title = source === "table" ? "Features that differ" : "Metadata that differ";
  const list = element("ul", { class: "differences", "aria-label": title });
  const more = inBatches(list, differences, 5, ({ variable, inside, outside, difference }) => {
    const end = 0.5 + (0.5 * difference) / Math.max(1, Math.abs(differences[0].difference));
    const [here, rest] = [inside, outside].map((mean) => (variable.isShare ? percent(mean) : number(mean)));
    return element(
      "li",
      { title: `${number(difference)} standard deviations` },
      variableButton(state, variable),
      bar(Math.min(0.5, end), Math.max(0.5, end), ramps[difference > 0 ? "enriched" : "declined"](0.6)),
      element("span", {}, `${here} vs ${rest}`),
    );
  });
  return [element("h3", {}, title, element("span", {}, "here vs the rest")), list, more];
}

/**
 * @param {State} state
 * @param {number[]} members
 * @returns {Child[]}
 */
function memberList(state, members) {
  const ids = state.study.samples?.ids;
  if (!ids) return [];
  const list = element("div", { role: "group", "aria-label": "Members", class: "chips" });
  const more = inBatches(list, members, 30, (sample) =>
    button(ids[sample], () => state.set({ sample }), { class: "chip" }),
  );
  return [element("h3", {}, "Members", element("span", {}, "click for metadata")), list, more];
}

/**
 * @param {Study} study
 * @param {number} sample
 * @returns {Child[]}
 */
export function sampleCard(study, sample) {
  const nodes = study.nodesOf[sample].map((node) => study.nodes.id[node]);
  return [
    element("h2", {}, study.samples?.ids[sample]),
    note(
      nodes.length > 0
        ? `In ${counted(nodes.length, "node")}: ${nodes.join(", ")}.`
        : "In no node of this page.",
    ),
    element(
      "div",
      { class: "record", role: "group", "aria-label": "Sample's metadata" },
      facts(metadataColumns(study).map(({ name, cells }) => [name, String(cells[sample]) || "missing"])),
    ),
  ];
}

/**
 * @param {State} state
 * @param {Selection} selection
 * @returns {Child[]}
 */
export function selectionCard(state, selection) {
  const { study } = state;
  const differences = contrast(study, selection);
  const nodes = counted(selection.nodes.length, "node");
  return [
    element("h2", {}, study.samples ? `${counted(selection.samples.length, "sample")} in ${nodes}` : nodes),
    element(
      "div",
      { class: "actions" },
      button("Save as TSV", () => downloadTable("selection.tsv", selectionRows(state, selection))),
      differences.length > 0 &&
        button("Differences", () => downloadTable("differences.tsv", differenceRows(differences)), {
          title: "Save all differences as TSV",
        }),
      button("Clear", () => state.select()),
    ),
    ...differenceList(state, differences, "metadata"),
    ...differenceList(state, differences, "table"),
    differences.length > 0 &&
      note(
        "Ranked by the difference of means, in standard deviations. This describes the selection, and is no test.",
      ),
    ...memberList(state, selection.samples),
  ];
}
