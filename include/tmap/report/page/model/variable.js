/** @import { Direction, VariableData } from "../data.js" */
/** @import { Sparse } from "./packed.js" */

import { spread, unpack, unpackSparse } from "./packed.js";

/** A metadata variable or a feature. Its numbers are unpacked when they are first wanted. */
export class Variable {
  /** @type {Sparse | undefined} */
  #values;

  /** @param {VariableData} data @param {number} nodeCount */
  constructor(data, nodeCount) {
    this.data = data;
    this.nodeCount = nodeCount;
    this.name = data.name;
    this.source = data.source;
    /** A short name, which need not be unique. */
    this.label = data.label ?? data.name;
    /** Its values are 1 and 0, so a mean is a share. */
    this.isShare = data.column !== undefined;
    /** Of a text column's variable, what follows "column=". */
    this.level =
      data.column !== undefined && data.column !== data.name
        ? data.name.slice(data.column.length + 1)
        : undefined;
    /** For a crowded picture, where a level matters more than its column. */
    this.tag = this.label;
    if (this.level !== undefined && this.name.length > 34) {
      const column = [...(data.column ?? "")];
      const room = Math.max(5, 32 - this.level.length);
      if (column.length > room + 1) this.tag = `${column.slice(0, room).join("")}…=${this.level}`;
    }
  }

  get sparseValues() {
    return (this.#values ??= unpackSparse(this.data.values));
  }

  /** For each sample; in a page without samples, each node's mean. */
  values() {
    return spread(this.sparseValues);
  }

  /** @param {Direction} direction */
  scores(direction) {
    return unpack(this.data[direction].scores);
  }

  /**
   * 1 or 0 for each node.
   * @param {Direction} direction
   */
  significant(direction) {
    const { significant } = this.data[direction];
    return significant ? unpack(significant) : new Float64Array(this.nodeCount);
  }
}
