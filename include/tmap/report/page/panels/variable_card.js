/** @import { Direction } from "../data.js" */
/** @import { Child } from "../dom.js" */
/** @import { State } from "../model/state.js" */
/** @import { Variable } from "../model/variable.js" */
import { range } from "d3-array";
import { button, element, facts, inBatches, note, swatch } from "../dom.js";
import { ofSource } from "../draw/palette.js";
import { capitalised, counted, number, percent, whole } from "../format.js";
import { stratumColour } from "../views/strata.js";
import { variableButton } from "./variable_button.js";

/**
 * A titled list in which a click chooses a variable.
 * @param {State} state
 * @param {string[]} titles
 * @param {{variable: Variable, colour: string, figure: string}[]} items
 */
function variableList(state, [title, unit], items, batch = 8) {
  const list = element("ul", { class: "variables", "aria-label": title });
  const more = inBatches(list, items, batch, ({ variable, colour, figure }) =>
    element(
      "li",
      { "aria-current": variable === state.now.variable },
      swatch(colour),
      variableButton(state, variable),
      element("span", {}, figure),
    ),
  );
  return [element("h3", {}, title, element("span", {}, unit)), list, more];
}

/**
 * @param {State} state
 * @param {Variable} variable
 * @param {Direction} direction
 */
function region(state, variable, direction) {
  const { score, nodes, samples } = variable.data[direction];
  const title = capitalised(direction);
  if (nodes === 0) return [element("h3", {}, title), note("In no node.")];
  function select() {
    const significant = variable.significant(direction);

    state.select(state.study.withMembers(range(significant.length).filter((node) => significant[node])));
  }
  return [
    element(
      "h3",
      {},
      title,
      button("Select", select, { class: "link", "aria-label": `Select the ${direction} nodes` }),
    ),
    facts([
      ["Score", score.toFixed(1)],
      ["Nodes", whole(nodes)],
      ["Samples", whole(samples)],
    ]),
  ];
}

/** @param {Variable} variable @returns {Child[]} */
function association({ data: { association: found } }) {
  if (!found) return [];
  return [
    element("h3", {}, "Association"),
    facts([
      ["p", number(found.p)],
      ["q", number(found.q)],
      found.effect !== null && ["Variance explained", percent(found.effect, 1)],
      ["Pattern", found.pattern],
      ["Shuffled", found.against],
    ]),
  ];
}

/** @param {State} state @returns {Child[]} */
export function strataCard(state) {
  const sizes = state.study.findings?.strata[state.now.strata]?.sizes ?? [];
  const items = sizes.map(({ variable, nodes, samples }, rank) => ({
    variable,
    colour: stratumColour(rank),
    figure: `${whole(nodes)} / ${whole(samples)}`,
  }));
  return items.length > 0 ? variableList(state, ["Strata", "nodes / samples"], items, 12) : [];
}

/**
 * @param {State} state
 * @param {Variable} variable
 * @returns {Child[]}
 */
export function variableCard(state, variable) {
  const { name, label, source, data } = variable;
  const partners = state.study.partners(variable).map((partner) => ({
    variable: partner.variable,
    colour: ofSource[partner.variable.source],
    figure: number(partner.weight),
  }));
  return [
    element("h2", {}, label),
    label !== name && note(name),
    data.lineage !== name && data.lineage && note(data.lineage),
    note(
      source === "table"
        ? "A feature. Features built the network, so its scores describe the network and are no discovery."
        : `Metadata, observed in ${counted(data.observed, "sample")}.`,
    ),
    ...association(variable),
    ...region(state, variable, "enriched"),
    ...region(state, variable, "declined"),
    ...(partners.length > 0 ? variableList(state, ["Co-enriched with", "weight"], partners) : []),
  ];
}
