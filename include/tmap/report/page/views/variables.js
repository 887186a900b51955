// The views in which a disc is a variable: the ordination and the co-enrichment network.

/** @import { Legend, Marks, Scene } from "../draw/scene.js" */
/** @import { State } from "../model/state.js" */
/** @import { Points } from "../model/study.js" */
/** @import { Variable } from "../model/variable.js" */
import { groups, max, range } from "d3-array";
import { ofSource } from "../draw/palette.js";
import { axisTitle, counted, number } from "../format.js";

const mostPairsDrawn = 3000;

/** @param {Variable[]} variables @returns {Legend} */
function legendOf(variables) {
  const keys = [
    { colour: ofSource.metadata, text: "metadata" },
    { colour: ofSource.table, text: "feature" },
  ];
  return { keys: keys.filter(({ colour }) => variables.some(({ source }) => ofSource[source] === colour)) };
}

/**
 * Labels go to the chosen variable, then to those of `first`, or else to the leaders of each source in turn.
 * @param {State} state
 * @param {Points & {variables: Variable[]}} points
 * @param {Variable[]} first
 * @returns {Marks}
 */
function variableMarks(state, { x, y, variables }, first = []) {
  const scores = Float64Array.from(variables, ({ data }) => data.enriched.score);
  const top = max(scores) || 1;
  const chosen = variables.findIndex((variable) => variable === state.now.variable);
  const byScore = range(variables.length).sort((a, b) => scores[b] - scores[a]);
  const inTurn = groups(byScore, (disc) => variables[disc].source)
    .flatMap(([, discs]) => discs.map((disc, rank) => ({ disc, rank })))
    .sort((a, b) => a.rank - b.rank);
  const named =
    first.length > 0 ? first.map((variable) => variables.indexOf(variable)) : inTurn.map(({ disc }) => disc);
  const order = new Set([chosen, ...named]);
  order.delete(-1);
  return {
    x,
    y,
    radius: scores.map((score) => 0.3 + 0.7 * Math.sqrt(score / top)),
    largest: 13,
    fill: variables.map(({ source }) => ofSource[source]),
    height: scores.map((score) => -score),
    ringed: chosen < 0 ? [] : [chosen],
    labels: [...order].map((disc) => ({
      disc,
      text: variables[disc].tag,
      isBold: disc === chosen,
    })),
    describe: (disc) => [variables[disc].label, `Enriched score: ${number(scores[disc])}`],
    pick(discs) {
      const [leader] = discs.sort((a, b) => scores[b] - scores[a]);
      if (leader !== undefined) state.set({ variable: variables[leader] });
    },
  };
}

/** @param {State} state @returns {Scene} */
export function ordinationView(state) {
  const ordination = state.study.findings?.ordination;
  if (!ordination || ordination.variables.length < 2)
    return {
      title: "No ordination",
      subtitle: "It compares variables by where they are enriched, and fewer than two are enriched anywhere.",
    };
  return {
    title: "Ordination of SAFE scores",
    subtitle:
      `${counted(ordination.variables.length, "variable")}, close together if they are enriched in the same nodes. ` +
      "Size follows the enriched score.",
    legend: legendOf(ordination.variables),
    marks: {
      ...variableMarks(state, ordination),
      axes: { titles: ordination.axes.map(axisTitle), isToScale: false },
    },
  };
}

/** @param {State} state @returns {Scene} */
export function coenrichmentView(state) {
  const { study } = state;
  const pairs = study.findings?.pairs;
  if (!pairs || pairs.source.length === 0)
    return {
      title: "No co-enriched pairs",
      subtitle: "No two variables share enough of their enriched nodes to pass the test.",
    };
  const { source, target, weight, variables } = pairs;
  const centre = state.now.pairs === "partners" ? state.now.variable : undefined;
  const partners = study.partners(centre).map(({ variable }) => variable);
  const near = new Set([centre, ...partners]);
  const isChosen = (/** @type {number} */ end) => variables[end] === centre;
  const drawn = range(source.length).filter(
    (pair) => pair < mostPairsDrawn || isChosen(source[pair]) || isChosen(target[pair]),
  );
  const all = study.data.scored?.coenrichment.all ?? 0;
  const cut =
    drawn.length < all
      ? ` Only the heaviest${partners.length > 0 ? ", and the chosen variable's," : ""} are drawn.`
      : "";
  return {
    title: "Co-enrichment",
    subtitle:
      `${counted(all, "pair")} of variables whose enriched nodes overlap more than by chance. ` +
      `Width follows the weight.${cut}`,
    legend: legendOf(variables),
    marks: {
      ...variableMarks(state, pairs, partners),
      links: {
        source: Float64Array.from(drawn, (pair) => source[pair]),
        target: Float64Array.from(drawn, (pair) => target[pair]),
        width: Float64Array.from(drawn, (pair) => 1 + Math.round((6 * weight[pair]) / weight[0]) / 2),
      },
      focus:
        partners.length > 0
          ? Uint8Array.from(variables, (variable) => Number(near.has(variable)))
          : undefined,
    },
  };
}
