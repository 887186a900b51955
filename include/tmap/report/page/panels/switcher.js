import { button, element } from "../dom.js";

/**
 * A row of buttons, of which one is pressed. `show` presses one without calling `choose`.
 * @template Value
 * @param {string} name
 * @param {[Value, string][]} options
 * @param {(value: Value) => void} choose
 */
export function switcher(name, options, choose) {
  const buttons = options.map(([value, label]) => button(label, () => choose(value)));
  return {
    group: element("div", { role: "group", "aria-label": name }, ...buttons),
    /** @param {Value} chosen */
    show: (chosen) =>
      options.forEach(([value], i) => buttons[i].setAttribute("aria-pressed", String(value === chosen))),
  };
}
