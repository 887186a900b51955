/** @import { Data, Direction, Scored } from "../data.js" */
import { mean, range } from "d3-array";
import { unpack } from "./packed.js";
import { Variable } from "./variable.js";

/** @typedef {{x: Float64Array, y: Float64Array}} Points */
/** @typedef {{nodes: number[], samples: number[]}} Selection */

/** @param {string[]} axes @returns {Points} */
function points(axes) {
  const [x, y] = axes.map(unpack);
  return { x, y: y ?? x.map(() => 0) };
}

/**
 * Spreads points over a second axis that the lens lacks, evenly and always alike.
 * @param {Points} line
 */
const scattered = ({ x }) => ({ x, y: x.map((_, i) => (i * 0.618034) % 1) });

/** @param {Scored} scored @param {Variable[]} variables */
function readFindings({ strata, ordination, coenrichment }, variables) {
  /** @param {string} packed */
  const named = (packed) => Array.from(unpack(packed), (place) => variables[place]);
  const distinct = strata.filter(
    ({ sizes, ofNode }, i) => sizes.length > 0 && (i === 0 || ofNode !== strata[0].ofNode),
  );
  return {
    strata: distinct.map(({ sizes, ofNode }) => ({
      sizes: sizes.map((size) => ({ ...size, variable: variables[size.variable] })),
      ofNode: Array.from(unpack(ofNode), (place) => (Number.isNaN(place) ? null : variables[place])),
    })),
    ordination: {
      ...points(ordination.positions),
      variables: named(ordination.variables),
      axes: ordination.axes,
    },
    pairs: {
      ...points(coenrichment.positions),
      variables: named(coenrichment.variables),
      source: unpack(coenrichment.source),
      target: unpack(coenrichment.target),
      weight: unpack(coenrichment.weight),
    },
  };
}

/** All that the page knows. Nodes and samples go by their places in it. */
export class Study {
  /** @param {Data} data */
  constructor(data) {
    const { nodes, edges, samples, scored } = data;
    /** @param {string[]} axes */
    const onLens = (axes) => (data.axes.length < 2 ? scattered(points(axes)) : points(axes));
    this.data = data;
    this.nodes = {
      id: unpack(nodes.id),
      size: unpack(nodes.size),
      radius: unpack(nodes.radius),
      lens: onLens(nodes.lens),
      layout: nodes.layout && points(nodes.layout),
    };
    this.nodeCount = this.nodes.id.length;
    this.edges = { source: unpack(edges.source), target: unpack(edges.target) };
    this.samples = samples && { ids: samples.ids, ...onLens(samples.lens) };
    /**
     * The samples of each node, and the nodes of each sample.
     * @type {number[][]}
     */
    this.members = range(this.nodeCount).map(() => []);
    /** @type {number[][]} */
    this.nodesOf = samples?.ids.map(() => []) ?? [];
    if (samples) this.#readMembers(unpack(samples.members));
    this.variables = scored?.variables.map((variable) => new Variable(variable, this.nodeCount)) ?? [];
    /** Of the run; the page may have fewer. */
    this.scoredCount = scored ? scored.tally.metadata.all + scored.tally.table.all : 0;
    this.findings = scored && readFindings(scored, this.variables);
  }

  /** @param {Float64Array} all */
  #readMembers(all) {
    let start = 0;
    this.nodes.size.forEach((size, node) => {
      this.members[node] = Array.from(all.subarray(start, (start += size)));
      for (const sample of this.members[node]) this.nodesOf[sample].push(node);
    });
  }

  /** @param {Direction} direction */
  ranked(direction) {
    return [...this.variables].sort((a, b) => a.data[direction].rank - b.data[direction].rank);
  }

  /**
   * Each node's mean over its observed samples, or NaN.
   * @param {Variable} variable
   */
  means(variable) {
    const values = variable.values();
    if (!this.samples) return values;
    return Float64Array.from(this.members, (members) => mean(members, (sample) => values[sample]) ?? NaN);
  }

  /**
   * The variables that are co-enriched with `variable`, heaviest first.
   * @param {Variable | undefined} variable
   */
  partners(variable) {
    if (!this.findings) return [];
    const { variables, source, target, weight } = this.findings.pairs;
    return range(source.length).flatMap((pair) => {
      const ends = [variables[source[pair]], variables[target[pair]]];
      const own = ends.findIndex((end) => end === variable);
      return own < 0 ? [] : [{ variable: ends[1 - own], weight: weight[pair] }];
    });
  }

  /**
   * These nodes, with their members.
   * @param {number[]} nodes
   * @returns {Selection}
   */
  withMembers(nodes) {
    return { nodes, samples: union(nodes.map((node) => this.members[node])) };
  }

  /**
   * These samples, with the nodes that hold any of them.
   * @param {number[]} samples
   * @returns {Selection}
   */
  withNodes(samples) {
    return { nodes: union(samples.map((sample) => this.nodesOf[sample])), samples };
  }
}

/**
 * Rising.
 * @param {number[][]} lists
 */
export const union = (lists) => [...new Set(lists.flat())].sort((a, b) => a - b);

/**
 * 1 at each of `places`.
 * @param {number} length
 * @param {number[]} places
 */
export function mask(length, places) {
  const marks = new Uint8Array(length);
  for (const place of places) marks[place] = 1;
  return marks;
}
