// The details of what is chosen: a sample, a selection, or else the variable.

/** @import { Child } from "../dom.js" */
/** @import { State } from "../model/state.js" */
import { element, facts, fill, note } from "../dom.js";
import { whole } from "../format.js";
import { sampleCard, selectionCard } from "./selection_card.js";
import { strataCard, variableCard } from "./variable_card.js";

/** @param {State} state @returns {Child[]} */
function networkCard({
  study: {
    data: { counts },
  },
}) {
  return [
    element("h2", {}, "Network"),
    facts([
      ["Nodes", whole(counts.nodes)],
      ["Edges", whole(counts.edges)],
      ["Components", whole(counts.components)],
    ]),
  ];
}

/** @param {HTMLElement} host @param {State} state */
export function showInspector(host, state) {
  /**
   * @param {string} id
   * @param {Parameters<State["watch"]>[0]} keys
   * @param {() => Child[] | false | undefined} contents
   */
  function section(id, keys, contents) {
    const card = host.appendChild(element("section", { id }));
    state.watch(keys, () => fill(card, ...(contents() || [])));
  }

  const { study } = state;
  section("notes", [], () => study.data.notes.map((text) => element("p", {}, text)));
  section("sample", ["sample"], () => state.now.sample !== undefined && sampleCard(study, state.now.sample));
  section("selection", ["selection"], () => state.now.selection && selectionCard(state, state.now.selection));
  section("strata", ["view", "strata", "variable"], () => state.now.view === "Strata" && strataCard(state));
  section("variable", ["variable"], () =>
    state.now.variable ? variableCard(state, state.now.variable) : networkCard(state),
  );
  section(
    "hint",
    ["selection"],
    () =>
      study.nodeCount > 0 &&
      !state.now.selection && [
        note("Click a node, or hold Shift and draw round several, to see what is there."),
      ],
  );
  state.watch(["selection", "sample"], () => (host.scrollTop = 0));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && state.select());
}
