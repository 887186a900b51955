// Below the explorer: the methods, what the run left out, and what the page leaves out.

/** @import { Study } from "../model/study.js" */
import { byId, element, facts, fill, note } from "../dom.js";
import { counted, whole } from "../format.js";
import { methodsParagraph } from "../model/methods.js";

/** @param {Study} study */
function pageLimits({ data, nodeCount, edges, variables, scoredCount, findings, samples }) {
  const { counts, scored, smallestGroup } = data;

  /** @type {[number, number, string, string, string][]} */
  const parts = [
    [nodeCount, counts.nodes, "nodes", "the largest, at their places on the lens", "nodes.tsv"],
    [edges.source.length, counts.edges, "edges", "those that share most samples", "edges.tsv"],
    [variables.length, scoredCount, "variables", "taken by rank", "summary.tsv"],
    [
      findings?.pairs.source.length ?? 0,
      scored?.coenrichment.all ?? 0,
      "co-enriched pairs",
      "the heaviest among its variables",
      "coenrichment.tsv",
    ],
  ];
  const cuts = parts
    .filter(([held, all]) => held < all)
    .map(
      ([held, all, what, which, file]) =>
        `It has ${whole(held)} of the ${whole(all)} ${what}: ${which}. All are in ${file}.`,
    );
  if (samples) {
    const values = scored ? ", and its value of each variable listed" : "";
    return [
      `It holds the id of each sample${values}. To share a report without them, add --no-sample-data.`,
      ...cuts,
    ];
  }
  const why =
    smallestGroup > 1
      ? `It was written without per-sample data: it has no sample's id, place or value, no level of a ` +
        `column of ids or names, and no mean of fewer than ${smallestGroup} values.`
      : "The study is too large for it to hold each sample, so it has the nodes' means.";
  return [why, ...cuts];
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
