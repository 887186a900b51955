/** @import { State } from "../model/state.js" */
/** @import { Variable } from "../model/variable.js" */
import { element } from "../dom.js";

/**
 * A variable's name, which chooses it. Short of room, a column's name gives way before its level.
 * @param {State} state
 * @param {Variable} variable
 */
export function variableButton(state, variable) {
  const { name, label, level, data } = variable;
  return element(
    "button",
    {
      type: "button",
      class: "name",
      title: name,
      "aria-label": label,
      onclick: () => state.set({ variable }),
    },
    level !== undefined && element("span", { class: "column" }, data.column),
    element("span", {}, level === undefined ? label : `=${level}`),
  );
}
