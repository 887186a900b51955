// Elements are only ever built here, where text stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Properties that start with "on" are listeners; the others are attributes, left out if undefined.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} properties
 * @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), value);
    else if (value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Record<string, string | undefined>} properties
 */
export function button(label, action, properties = {}) {
  return element("button", { type: "button", onclick: action, ...properties }, label);
}

/** @param {string} text */
export function note(text) {
  return element("p", { class: "note" }, text);
}

/**
 * Pairs of a term and its value.
 * @param {([string, string] | false | undefined)[]} pairs
 */
export function facts(pairs) {
  const rows = pairs.flatMap((pair) =>
    pair ? [element("dt", {}, pair[0]), element("dd", {}, pair[1])] : [],
  );
  return element("dl", {}, ...rows);
}

/**
 * A bar from `start` to `end`, as shares of its track.
 * @param {number} start
 * @param {number} end
 * @param {string} colour
 */
export function bar(start, end, colour) {
  const inked = element("i");
  Object.assign(inked.style, {
    left: `${100 * start}%`,
    width: `${100 * (end - start)}%`,
    background: colour,
  });
  return element("span", { class: "bar" }, inked);
}

/** @param {string} colour */
export function swatch(colour) {
  const dot = element("i", { class: "swatch" });
  dot.style.background = colour;
  return dot;
}

/**
 * Appends a row for each of `items` to `parent`, a batch at a time, and gives the button that adds the next.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {number} batch
 * @param {(item: Item) => Element} row
 */
export function inBatches(parent, items, batch, row) {
  let shown = 0;
  const more = button("Show more", addBatch, { class: "more" });
  function addBatch() {
    parent.append(...items.slice(shown, (shown += batch)).map(row));
    more.hidden = shown >= items.length;
  }
  addBatch();
  return more;
}
