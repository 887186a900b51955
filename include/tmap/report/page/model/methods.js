// The run in words fit for a paper. A sentence is left out if its parameters were not recorded.

/** @import { Data } from "../data.js" */
import { capitalised, counted, list, number, percent, whole } from "../format.js";

/** @typedef {Data["parameters"]} Parameters */

/** @type {Record<string, string>} */
const names = {
  braycurtis: "Bray–Curtis",
  euclidean: "Euclidean",
  sqeuclidean: "squared Euclidean",
  seuclidean: "standardised Euclidean",
  cityblock: "Manhattan",
  jensenshannon: "Jensen–Shannon",
  rogerstanimoto: "Rogers–Tanimoto",
  russellrao: "Russell–Rao",
  sokalsneath: "Sokal–Sneath",
  unweighted_unifrac: "unweighted UniFrac",
  weighted_unifrac: "weighted UniFrac",
  weighted_normalized_unifrac: "normalised weighted UniFrac",
  generalized_unifrac: "generalised UniFrac",
  cosine: "cosine",
  correlation: "correlation",
  given: "precomputed",
  pcoa: "principal coordinates analysis",
  pca: "principal component analysis",
  mds: "metric multidimensional scaling",
  tsne: "t-SNE",
  umap: "UMAP",
  l1_centrality: "L1 centrality",
  linf_centrality: "L∞ centrality",
  gaussian_density: "Gaussian density",
  knn_density: "nearest-neighbour density",
  columns: "chosen features",
  custom: "a custom filter",
  dbscan: "DBSCAN",
  hdbscan: "HDBSCAN",
  kmedoids: "k-medoids",
  single: "single linkage",
  average: "average linkage",
  complete: "complete linkage",
  ward: "Ward's linkage",
  relative: "converted to relative abundances",
  hellinger: "Hellinger-transformed",
  clr: "transformed to centred log-ratios",
  standardize: "standardised",
};

/**
 * Most names that the table lacks are people's.
 * @param {unknown} key
 */
const named = (key) => names[String(key)] ?? capitalised(String(key));

/** @param {Parameters[string]} value */
function spelled(value) {
  if (typeof value === "object") return value.number;
  return typeof value === "number" ? Number(value.toPrecision(4)) : value;
}

/**
 * " (a = 1, b = 2)", for those of `keys` that were recorded.
 * @param {Parameters} p
 * @param {string[]} keys
 */
function settings(p, keys) {
  const given = keys.filter((key) => p[key] !== undefined);
  const pairs = given.map((key) => `${key.replaceAll("_", " ")} = ${spelled(p[key])}`);
  return given.length > 0 ? ` (${pairs.join(", ")})` : "";
}

/** @param {Parameters} p @param {unknown} metric */
function distances(p, metric) {
  const keys =
    metric === "minkowski" ? ["minkowski_p"] : metric === "generalized_unifrac" ? ["unifrac_alpha"] : [];
  return `${named(metric)} distances${settings(p, keys)}`;
}

/** @param {Parameters} p */
function preparation(p) {
  const steps = [
    p.rarefy && `rarefied to ${whole(Number(p.rarefy))} reads`,
    p.rank && `summed to the ${p.rank} level`,
    p.min_prevalence &&
      `limited to features present in ${number(100 * Number(p.min_prevalence))}% of the samples or more`,
    p.normalize && p.normalize !== "none" && named(p.normalize) + settings(p, ["pseudocount"]),
  ].filter((step) => typeof step === "string");
  return [
    p.where && `Only samples whose ${p.where} were used.`,
    p.min_depth && `Samples with fewer than ${whole(Number(p.min_depth))} reads were removed.`,
    steps.length > 0 && `Abundances were ${list(steps)}.`,
  ];
}

/** @param {Data} data */
function lens({ parameters: p, axes }) {
  const explained = axes.flatMap((axis) => (axis.explained ? [percent(axis.explained, 1)] : []));
  const shares = explained.length === axes.length ? `, explaining ${list(explained)} of the variance` : "";
  const size = `${axes.length} ${axes.length === 1 ? "axis" : "axes"}${shares}`;
  if (!p.filter || p.filter === "given") return `The lens was supplied (${size}).`;
  const filters =
    list(String(p.filter).split(",").map(named)) + settings(p, ["perplexity", "neighbours", "min_distance"]);
  const landmarks = p.landmarks ? `, approximated from ${whole(Number(p.landmarks))} random landmarks` : "";
  return `The lens was made by ${filters}${p.metric ? ` of ${distances(p, p.metric)}` : ""}${landmarks} (${size}).`;
}

/** @param {Parameters} p */
function cells(p) {
  const shape = {
    grid: "a grid of overlapping cells",
    balanced: "overlapping cells of equal counts",
    ball: "overlapping balls",
  }[String(p.cover)];
  const sizes = settings(p, ["resolution", "overlap", "ball_radius"]);
  const cover = `It was covered with ${shape ?? "a custom cover"}${sizes}`;
  if (p.clusterer === "one") return [`${cover}, and each cell was one cluster.`];
  const method = p.clusterer ? named(p.clusterer) : "a custom method";
  const options = settings(p, ["eps", "min_samples", "min_cluster_size", "clusters", "height", "bins"]);
  const metric = p.cluster_metric ? ` on ${distances(p, p.cluster_metric)}` : "";
  const estimate = p.eps_samples ? `, estimated from ${whole(Number(p.eps_samples))} random samples` : "";
  return [
    `${cover}, and the samples of each cell were clustered by ${method}${options}${metric}.`,
    p.eps_percentile &&
      `Eps was set at percentile ${p.eps_percentile} of the distances between nearest neighbours${estimate}.`,
    p.keep_noise && "Samples classed as noise were kept as nodes.",
    p.merge_identical && "Nodes with the same samples were merged.",
  ];
}

/** @param {Data} data */
function network({ parameters: p, counts }) {
  const shared = Number(p.min_shared) > 1 ? `at least ${p.min_shared} samples` : "a sample";
  return (
    `Joining clusters that shared ${shared} gave a network of ${counted(counts.nodes, "node")} and ` +
    `${counted(counts.edges, "edge")} in ${counted(counts.components, "component")}, ` +
    `covering ${whole(counts.covered)} of ${counted(counts.samples, "sample")}.`
  );
}

/** @param {Parameters} p */
function shuffling(p) {
  if (p.null === "nodes") return "of the node values";
  if (p.null === "samples") return "of the samples";
  const design = String(p.null)
    .replace(/^subjects/, "kept together the samples of subjects")
    .replace(/(^| \+ )strata/, "$1stayed within strata")
    .replace(/(^| \+ )time/, "$1kept the order in time")
    .replace(/(^| \+ )adjusted/, "$1were adjusted for confounders");
  return `of the samples; for metadata, these ${list(design.split(" + "))}`;
}

/** @param {Parameters} p */
function scorer(p) {
  if (!p.permutations) return "a custom method";
  return (
    `SAFE (Baryshnikova 2016), summing ${p.node_weights === "size" ? "size-weighted " : ""}node means over ` +
    `neighbourhoods of radius ${p.radius}, against ${whole(Number(p.permutations))} permutations ${shuffling(p)}`
  );
}

/** @param {Data} data */
function scoring({ parameters: p, scored }) {
  if (!scored) return [];
  const { metadata, table, columns } = scored.tally;
  const counts = [counted(metadata.all, "metadata variable"), counted(table.all, "feature")];
  const what = list(counts.filter((text) => !text.startsWith("0 ")));
  const adjusted =
    p.correction === "none" ? "an unadjusted p" : p.correction ? "a Benjamini–Hochberg adjusted p" : "q";
  const kept = p.coenrichment_percentile
    ? `, keeping significant pairs up to percentile ${p.coenrichment_percentile} of the adjusted p-values`
    : "";
  return [
    p.min_completeness &&
      `Columns observed in under ${number(100 * Number(p.min_completeness))}% of the samples were left out.`,
    p.fill_with_median && "Missing values were filled with the median.",
    `Local enrichment of ${what} was scored by ${scorer(p)}.`,
    `A node was called enriched or declined at ${adjusted} ≤ ${p.alpha}, and variables were ranked by the sum ` +
      "of their SAFE scores over such nodes.",
    columns.all > 0 &&
      "Each variable's overall association was tested on the same permutations, by the greater of a trend " +
        "along the lens and a local statistic, with Benjamini–Hochberg adjustment.",
    scored.coenrichment.all > 0 &&
      `Co-enrichment was assessed by Fisher's exact test on enriched nodes${kept}.`,
    p.seed && `The random seed was ${p.seed}.`,
  ];
}

/** @param {Data} data */
export function methodsParagraph(data) {
  return [
    `Data were analysed with tmap ${data.version}, an implementation of the Mapper-based method of Liao et al. (2019).`,
    ...preparation(data.parameters),
    lens(data),
    ...cells(data.parameters),
    network(data),
    ...scoring(data),
  ]
    .filter(Boolean)
    .join(" ");
}
