// Below the explorer: the methods, what the run left out, and what the page leaves out.

/** @import { Study } from "../model/study.js" */
import { byId, element, facts, fill, note } from "../dom.js";
import { counted, whole } from "../format.js";
import { methodsParagraph } from "../model/methods.js";

/** @param {Study} study */
function pageLimits({ data, nodeCount, edges, variables, findings, samples }) {
  const { counts, scored, smallestGroup } = data;
  /** @param {number} held @param {number} all @param {string} which @param {string} file */
  const cut = (held, all, which, file) =>
    held < all && `Of ${whole(all)} ${which.replace("#", whole(held))}; ${file} has them all.`;
  return [
    smallestGroup > 1 &&
      `It was written without per-sample data: it has no sample's id, place or value, no subject's id, and no mean of fewer than ${smallestGroup} values.`,
    smallestGroup === 1 &&
      !samples &&
      `The study is too large for it to hold each sample, so it has the nodes' means.`,
    samples &&
      `It holds the id of each sample${scored ? ", and its value of each variable listed" : ""}. To share a report without them, add --no-sample-data.`,
    cut(nodeCount, counts.nodes, "nodes it has the # largest, at their places on the lens", "nodes.tsv"),
    cut(edges.source.length, counts.edges, "edges it has the # that share most samples", "edges.tsv"),
    scored &&
      cut(
        variables.length,
        scored.tally.metadata.all + scored.tally.table.all,
        "variables it has the # that rank highest",
        "summary.tsv",
      ),
    scored &&
      findings &&
      cut(
        findings.pairs.source.length,
        scored.coenrichment.all,
        "co-enriched pairs it has the # heaviest",
        "coenrichment.tsv",
      ),
  ].filter((sentence) => typeof sentence === "string");
}

/** @param {Study["data"]["leftOut"]} groups */
function leftOutTable(groups) {
  if (groups.length === 0) return note("Nothing was left out.");
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = groups.map(({ kind, count, reason, names }) => {
    const which = (["level", "spelling"].includes(kind) ? "in " : "") + names.join(", ");
    return row("td", [whole(count), kind, reason, which + (names.length >= 12 && count > 12 ? ", …" : "")]);
  });
  return element("table", {}, row("th", ["Count", "What", "Why", "Which"]), ...rows);
}

/** @param {Study} study */
export function showAbout(study) {
  const { data } = study;
  const parameters = Object.entries(data.parameters).sort(([a], [b]) => (a < b ? -1 : 1));
  fill(
    byId("methods"),
    element("h2", {}, "Methods"),
    element("p", { class: "prose" }, methodsParagraph(data)),
    element(
      "details",
      {},
      element("summary", {}, `All ${counted(parameters.length, "parameter")}`),
      facts(
        parameters.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
      ),
    ),
  );
  fill(
    byId("left-out"),
    element("h2", {}, "Left out of the analysis"),
    leftOutTable(data.leftOut),
    data.leftOut.length > 0 && note("A run lists each of these in run.json."),
    element("h2", {}, "What this page holds"),
    element("ul", { id: "limits" }, ...pageLimits(study).map((sentence) => element("li", {}, sentence))),
  );
}
