/** @import { Direction } from "../data.js" */
/** @import { Selection, Study } from "./study.js" */
/** @import { Variable } from "./variable.js" */

/**
 * What the reader has chosen. Every panel draws itself from this, which is what links them.
 * @typedef {object} Choices
 * @property {string} view
 * @property {Variable | undefined} variable
 * @property {Direction | "both" | "mean"} colouring
 * @property {"layout" | "lens"} positions
 * @property {number} strata Which of the study's sets.
 * @property {"partners" | "all"} pairs Which co-enriched pairs stand out.
 * @property {"pan" | "lasso"} dragging
 * @property {Selection | undefined} selection
 * @property {number | undefined} sample The one whose metadata is open.
 */

export class State {
  /** @type {{keys: (keyof Choices)[], react: () => void}[]} */
  #watchers = [];

  /**
   * It opens on the leading finding, and on a host factor rather than a feature.
   * @param {Study} study
   */
  constructor(study) {
    const ranked = study.ranked("enriched");
    const factors = ranked.filter((variable) => variable.source === "metadata");
    const leader = [factors[0], ranked[0]].find((variable) => variable?.data.enriched.nodes);
    this.study = study;
    /** @type {Readonly<Choices>} */
    this.now = {
      view: "Network",
      variable: leader ?? factors[0] ?? ranked[0],
      colouring: leader ? "both" : "mean",
      positions: study.nodes.layout ? "layout" : "lens",
      strata: 0,
      pairs: "partners",
      dragging: "pan",
      selection: undefined,
      sample: undefined,
    };
  }

  /** @returns {Direction} */
  get direction() {
    return this.now.colouring === "declined" ? "declined" : "enriched";
  }

  /** @param {Partial<Choices>} changes */
  set(changes) {
    const before = this.now;
    this.now = { ...before, ...changes };
    for (const { keys, react } of this.#watchers)
      if (keys.some((key) => before[key] !== this.now[key])) react();
  }

  /**
   * An empty selection is none.
   * @param {Selection} [selection]
   * @param {number} [sample]
   */
  select(selection, sample) {
    this.set({
      selection: selection?.nodes.length || selection?.samples.length ? selection : undefined,
      sample,
    });
  }

  /**
   * Calls `react` now, and whenever one of `keys` changes.
   * @param {(keyof Choices)[]} keys
   * @param {() => void} react
   */
  watch(keys, react) {
    this.#watchers.push({ keys, react });
    react();
  }
}
