// What was read and what was found, in a line each.

/** @import { Data, Scored } from "../data.js" */
import { sum } from "d3-array";
import { byId, element, fill } from "../dom.js";
import { counted, percent, whole } from "../format.js";

/** @param {Data} data */
function countsLine({ counts: { samples, covered, nodes }, leftOut }) {
  const dropped = sum(leftOut, ({ kind, count }) => (kind === "sample" ? count : 0));
  const read = samples + dropped;
  const lost = read > covered ? `${whole(read - covered)} left out` : "none left out";
  const used = dropped > 0 ? `, ${whole(samples)} used` : "";
  const held = `${whole(covered)} (${percent(covered / (samples || 1))}) covered by ${counted(nodes, "node")}`;
  return `${counted(read, "sample")} read${used} · ${held} · ${lost}`;
}

/** @param {Scored["tally"]} tally */
function findingsLine({ columns, metadata, table }) {
  /**
   * @param {{all: number, found: number}} count
   * @param {string} noun
   * @param {string} state
   */
  const part = ({ all, found }, noun, state) =>
    all > 0 && element("span", {}, element("b", {}, whole(found)), ` of ${counted(all, noun)} ${state}`);
  return [
    part(columns, "metadata column", "associated"),
    part(metadata, "metadata variable", "enriched"),
    part(table, "feature", "enriched"),
  ];
}

/** @param {Data} data */
export function showHeadline(data) {
  document.title = `${data.title} · tmap`;
  fill(byId("title"), data.title);
  fill(byId("counts"), countsLine(data));
  if (data.scored) fill(byId("findings"), ...findingsLine(data.scored.tally));
}
