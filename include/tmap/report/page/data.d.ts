// What the headers in the folder above write into the page.

/** A list of numbers, which model/packed.js reads. NaN is missing. */
export type Packed = string;

export interface Data {
  version: string;
  title: string;
  /** Under the names that run.json has. Infinity is `{ number: "inf" }`. */
  parameters: Record<string, string | number | boolean | { number: string } | undefined>;
  /** Of the whole network, even if the page holds less. */
  counts: { samples: number; covered: number; nodes: number; edges: number; components: number };
  notes: string[];
  leftOut: { kind: string; reason: string; count: number; names: string[] }[];
  /** Means of fewer samples are withheld. Above 1 if per-sample data was left out on purpose. */
  smallestGroup: number;
  axes: Axis[];
  nodes: { id: Packed; size: Packed; radius: Packed; lens: Packed[]; layout?: Packed[] };
  edges: { source: Packed; target: Packed };
  /** `members` lists the samples of one node after another. */
  samples?: { ids: string[]; lens: Packed[]; members: Packed };
  scored?: Scored;
}

export interface Axis {
  name: string;
  explained: number | null;
}

export type Source = "metadata" | "table";
export type Direction = "enriched" | "declined";

/** A variable is given by its place in `variables`. */
export interface Scored {
  /** How many variables are enriched somewhere, and how many columns are associated. */
  tally: Record<Source | "columns", { all: number; found: number }>;
  /** By the features or the chosen variables, then by the metadata. */
  strata: {
    sizes: { variable: number; nodes: number; samples: number }[];
    /** NaN for none; -1 for a variable that the page lacks. */
    ofNode: Packed;
  }[];
  ordination: { variables: Packed; positions: Packed[]; axes: Axis[] };
  /** Pairs come heaviest first, and join places in its own `variables`. */
  coenrichment: {
    all: number;
    variables: Packed;
    positions: Packed[];
    source: Packed;
    target: Packed;
    weight: Packed;
  };
  variables: VariableData[];
}

export interface VariableData extends Record<Direction, Finding> {
  name: string;
  source: Source;
  /** The text column that it is a level of; its own name, if it is yes or no. */
  column?: string;
  lineage?: string;
  /** A feature's taxon, if its name is an id or a whole lineage. */
  label?: string;
  observed: number;
  association?: { p: number; q: number; effect: number | null; pattern: string; against: string };
  /** For each sample; in a page without samples, each node's mean. */
  values: Packed;
}

/** A row of the summary, and what it sums. */
export interface Finding {
  rank: number;
  score: number;
  nodes: number;
  samples: number;
  scores: Packed;
  /** 1 or 0 for each node, unless there is none. */
  significant?: Packed;
}
