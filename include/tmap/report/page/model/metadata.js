/** @import { Study } from "./study.js" */
/** @import { Variable } from "./variable.js" */
import { groups } from "d3-array";

/** @param {Variable[]} variables @returns {(string | number)[]} */
function cells(variables) {
  const first = Array.from(variables[0].values());
  if (!variables[0].isShare) return first.map((value) => (Number.isNaN(value) ? "" : value));
  const isYesOrNo = variables[0].level === undefined;
  /** @type {string[]} */
  const labels = first.map((value) => (Number.isNaN(value) ? "" : isYesOrNo ? "no" : "(other)"));
  for (const variable of variables) {
    const level = variable.level ?? "yes";
    variable.values().forEach((value, sample) => value === 1 && (labels[sample] = level));
  }
  return labels;
}

/**
 * The metadata's columns, put together again from their variables. A level that has no variable in the page
 * is "(other)", and a missing cell is empty.
 * @param {Study} study
 */
export function metadataColumns(study) {
  const metadata = study.ranked("enriched").filter((variable) => variable.source === "metadata");
  const byColumn = groups(metadata, (variable) => variable.data.column ?? variable.name);
  return byColumn.map(([name, variables]) => ({ name, cells: cells(variables) }));
}
