/** @import { Direction, Source } from "../data.js" */
/** @import { State } from "../model/state.js" */
/** @import { Variable } from "../model/variable.js" */
import { ascending, max } from "d3-array";
import { bar, button, element, fill, inBatches, note } from "../dom.js";
import { ofSource } from "../draw/palette.js";
import { number, whole } from "../format.js";
import { switcher } from "./switcher.js";
import { variableButton } from "./variable_button.js";

/**
 * Each sorts its best first.
 * @type {{title: string, help: string, key: (variable: Variable, direction: Direction) => string | number}[]}
 */
const columns = [
  { title: "Variable", help: "Its name", key: ({ label }) => label.toLowerCase() },
  {
    title: "Score",
    help: "The sum of its SAFE scores over significant nodes",
    key: ({ data }, direction) => data[direction].rank,
  },
  {
    title: "Nodes",
    help: "The number of significant nodes",
    key: ({ data }, direction) => -data[direction].nodes,
  },
  {
    title: "q",
    help: "Its association with the network, adjusted for the number of variables",
    key: ({ data }) => data.association?.q ?? 2,
  },
];

/** The ranked variables, narrowed to a source or to a search. */
export class Ranking {
  root = element("div", { id: "ranking" });
  #list = element("div", { class: "scroller" });
  /** @type {HTMLElement | undefined} */
  #more;
  #query = "";
  /** @type {Source | "all"} */
  #source = "all";
  #sorting = { column: columns[1], sign: 1 };
  /** @type {Map<Variable, HTMLElement>} */
  #rows = new Map();

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    const hasBoth = new Set(state.study.variables.map(({ source }) => source)).size > 1;
    /** @type {[Source | "all", string][]} */
    const sources = [
      ["metadata", "Metadata"],
      ["table", "Features"],
      ["all", "All"],
    ];
    this.tabs = switcher("Source", sources, (source) => {
      this.#source = source;
      this.#draw();
    });
    if (hasBoth) this.#source = state.now.variable?.source ?? "all";
    fill(this.root, hasBoth && this.tabs.group, this.#list);
    this.#list.addEventListener("keydown", (event) => this.#step(event));
    state.watch(["colouring"], () => this.#draw());
    state.watch(["variable"], () => this.#reveal());
  }

  /**
   * Gives the number of variables that match.
   * @param {string} query In lower case.
   */
  search(query) {
    this.#query = query;
    return this.#draw();
  }

  /** @param {Variable} variable */
  #isListed({ name, label, source, data }) {
    if (this.#query)
      return [name, label, data.lineage].some((text) => text?.toLowerCase().includes(this.#query));
    return this.#source === "all" || source === this.#source;
  }

  #draw() {
    const { study, direction } = this.state;
    const { column, sign } = this.#sorting;
    const listed = study.ranked(direction).filter((variable) => this.#isListed(variable));
    listed.sort((a, b) => sign * ascending(column.key(a, direction), column.key(b, direction)));
    const top = max(listed, ({ data }) => data[direction].score) || 1;
    const isCut = study.variables.length < study.scoredCount;
    const body = element("tbody");
    this.#rows.clear();
    this.#more = inBatches(body, listed, 100, (variable) => this.#row(variable, top));
    const head = element("thead", {}, element("tr", {}, ...columns.map((each) => this.#heading(each))));
    fill(
      this.#list,
      element("table", {}, head, body),
      this.#more,
      listed.length === 0 && note("No variable matches."),
      isCut && note("The page has only the leading variables; summary.tsv has them all."),
    );
    this.#list.scrollTop = 0;
    this.tabs.show(this.#query ? "all" : this.#source);
    return listed.length;
  }

  /** @param {(typeof columns)[number]} column */
  #heading(column) {
    const isSorted = column === this.#sorting.column;
    const sort = () => {
      this.#sorting = { column, sign: isSorted ? -this.#sorting.sign : 1 };
      this.#draw();
      this.#list.querySelectorAll("button")[columns.indexOf(column)].focus();
    };
    const rises = this.#sorting.sign > 0 === ["Variable", "q"].includes(column.title);
    const order = isSorted ? (rises ? "ascending" : "descending") : undefined;
    return element("th", { "aria-sort": order }, button(column.title, sort, { title: column.help }));
  }

  /** @param {Variable} variable @param {number} top */
  #row(variable, top) {
    const { state } = this;
    const { score, nodes } = variable.data[state.direction];
    const q = variable.data.association?.q;
    const row = element(
      "tr",
      {
        "aria-current": variable === state.now.variable,
        onclick: () => state.set({ variable }),
      },
      element("td", {}, variableButton(state, variable), bar(0, score / top, ofSource[variable.source])),
      element("td", { class: nodes ? undefined : "faint" }, score.toFixed(1)),
      element("td", { class: nodes ? undefined : "faint" }, whole(nodes)),
      element(
        "td",
        { class: (q ?? 1) <= Number(state.study.data.parameters.alpha) ? undefined : "faint" },
        q === undefined ? "–" : number(Number(q.toPrecision(2))),
      ),
    );
    this.#rows.set(variable, row);
    return row;
  }

  /** Marks the chosen variable, which another view may have chosen. */
  #reveal() {
    const { variable } = this.state.now;
    if (!variable) return;
    if (!this.#query && !this.#isListed(variable)) {
      this.#source = variable.source;
      this.#draw();
    }
    while (this.#isListed(variable) && !this.#rows.has(variable)) this.#more?.click();
    for (const [each, row] of this.#rows) row.setAttribute("aria-current", String(each === variable));
    const top = this.#rows.get(variable)?.offsetTop;
    const { scrollTop, clientHeight } = this.#list;
    if (top !== undefined && (top < scrollTop + 24 || top > scrollTop + clientHeight - 30))
      this.#list.scrollTop = top - clientHeight / 2;
  }

  /**
   * The arrow keys walk down the ranking.
   * @param {KeyboardEvent} event
   */
  #step(event) {
    const row = /** @type {Element} */ (event.target).closest("tr");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
      event.key
    ]?.querySelector("button");
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
}
