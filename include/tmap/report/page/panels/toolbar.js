/** @import { Choices, State } from "../model/state.js" */
/** @import { Stage } from "./stage.js" */
import { button, element, fill } from "../dom.js";
import { strataKind } from "../views/strata.js";
import { views } from "../views/views.js";
import { switcher } from "./switcher.js";

/**
 * @param {HTMLElement} host
 * @param {State} state
 * @param {Stage} stage
 */
export function showToolbar(host, state, stage) {
  const { study } = state;

  /**
   * It shows while there is a choice, and the view uses `needed`.
   * @template {keyof Choices} Key
   * @param {string} name
   * @param {Key} key
   * @param {[Choices[Key], string][]} options
   * @param {keyof Choices} needed
   */
  function control(name, key, options, needed = key) {
    const { group, show } = switcher(name, options, (value) => state.set({ [key]: value }));
    state.watch([key, "view"], () => {
      show(state.now[key]);
      group.hidden = options.length < 2 || !views[state.now.view].uses.includes(needed);
    });
    return group;
  }

  fill(
    host,
    study.findings &&
      control("Colour by", "colouring", [
        ["enriched", "Enriched"],
        ["declined", "Declined"],
        ["both", "Both"],
        ["mean", "Mean"],
      ]),
    study.findings &&
      control(
        "Strata by",
        "strata",
        study.findings.strata.map(({ sizes }, i) => [i, `By ${strataKind(sizes)}`]),
      ),
    study.nodes.layout &&
      control("Positions", "positions", [
        ["layout", "Layout"],
        ["lens", "Lens"],
      ]),
    control("Pairs", "pairs", [
      ["partners", "Its partners"],
      ["all", "All pairs"],
    ]),
    control(
      "Dragging",
      "dragging",
      [
        ["pan", "Pan"],
        ["lasso", "Lasso"],
      ],
      "selection",
    ),
    element("span", { class: "spacer" }),
    element(
      "div",
      { role: "group", "aria-label": "Zoom" },
      button("−", () => stage.zoomBy(1 / 1.6), { "aria-label": "Zoom out" }),
      button("+", () => stage.zoomBy(1.6), { "aria-label": "Zoom in" }),
      button("Fit", () => stage.fit()),
    ),
    element(
      "div",
      { role: "group", "aria-label": "Save" },
      button("SVG", () => stage.saveSvg(), { title: "Save this view as SVG" }),
      button("PNG", () => stage.savePng(), { title: "Save this view as PNG" }),
    ),
  );
}
