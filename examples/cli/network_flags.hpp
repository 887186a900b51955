#pragma once

#include <string>
#include <vector>

#include "flag_set.hpp"
#include "flags.hpp"

/// The flags that choose how a network is built.
namespace cli {

inline void add_metric(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  flags.heading("Distances");
  flags.word("--metric", settings.metric.for_lens, names.metrics,
             "For the lens; after clr or standardize the default is euclidean");
  flags.path("--tree", settings.files.tree, "A rooted phylogeny, Newick or .qza, for UniFrac");
  flags.number("--minkowski-p", settings.metric.minkowski.p, {0, 20},
               "More gives the largest differences more say");
  flags.number("--unifrac-alpha", settings.metric.unifrac_alpha, shares,
               "More gives abundant lineages more say");
}

inline void add_cluster_metric(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  tmap::Names cluster_metrics = names.metrics;
  cluster_metrics.emplace_back(tmap::given_metric);
  flags
      .text("--cluster-metric", "NAME", "For clustering: any of the above, or given for --distances",
            [=, &settings](const std::string& name) {
              settings.metric.for_clusters =
                  cluster_metrics[FlagSet::find_word("--cluster-metric", name, cluster_metrics)];
            })
      ->default_str(settings.metric.for_clusters);
}

inline void add_lens(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  flags
      .path("--distances", settings.files.distances,
            "Square, PHYLIP or .qza: for the lens, and without a table for clustering too")
      ->excludes("--metric");

  tmap::FilterSettings& filter = settings.filter;
  flags.heading("Lens");
  const auto store_filters = [&](const tmap::Names& chosen) {
    for (const std::string& name : chosen) FlagSet::find_word("--filter", name, names.filters);
    filter.names = chosen;
  };
  flags
      .texts("--filter", "NAME",
             "Several, with commas between them, are joined" + FlagSet::listed(names.filters), store_filters)
      ->delimiter(',')
      ->default_str(filter.names[0]);
  flags.number("--components", filter.components, {1, 100}, "Axes of pcoa, pca, mds, tsne, umap or --lens");
  flags
      .numbers<Index>("--axes", filter.pcoa_axes, {1, 100},
                      "Axes of pcoa or --lens, counted from 1, such as 1,3")
      ->excludes("--components");
  flags.number("--exact-up-to", settings.exact_up_to, {0, 1e9},
               "With more samples than this, pcoa and eps are approximated");
  flags.texts("--columns", "FEATURE", "Features that the filter columns takes as axes",
              [&](const tmap::Names& features) { filter.columns.features = features; });
  flags.number("--perplexity", filter.perplexity, {1}, "About how many neighbours tsne keeps near");
  flags.number("--neighbours", filter.neighbours, counts, "For umap and knn_density; more smooths");
  flags.number("--min-distance", filter.min_distance, shares, "How closely umap may pack samples");
  flags.number<double>("--bandwidth", filter.density.bandwidth, {},
                       "For gaussian_density; by default from the nearest neighbours");
  flags
      .path("--lens", settings.files.lens,
            "In place of a filter: an ordination, or a row per sample and a column per axis")
      ->excludes("--filter")
      ->excludes("--metric");
}

inline void add_cover(FlagSet& flags, tmap::CoverSettings& cover, const PolicyNames& names) {
  flags.heading("Cover");
  flags.word("--cover", cover.name, names.covers, "balanced puts equally many samples in each interval");
  flags.numbers<Index>("--resolution", cover.grid.resolution, counts,
                       "Intervals, for all axes or each; by default the most that keep 80% of the samples");
  flags
      .numbers<double>("--overlap", cover.grid.overlap, {},
                       "Interval widths added on both sides, for all axes or each")
      ->default_str(joined(cover.grid.overlap.values(), ","));
  flags.number<double>("--ball-radius", cover.ball.radius, {},
                       "By default the smallest that keeps 80% of the samples");
}

/// Of those that are percentiles, with commas between them.
inline std::string ranks_of(const std::vector<tmap::Radius>& radii) {
  std::vector<double> ranks;
  for (const tmap::Radius& radius : radii)
    if (const auto percentile = radius.percentile()) ranks.push_back(percentile->rank);
  return joined(ranks, ",");
}

inline void add_clusterer(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  tmap::ClustererSettings& clusterer = settings.clusterer;
  flags.heading("Nodes and edges");
  flags.word("--clusterer", clusterer.name, names.clusterers,
             "single, average and complete are linkages; one keeps each cell whole");
  flags
      .text("--eps-percentile", "X",
            "Sets eps among the distances to nearest neighbours; more joins clusters",
            [&](const std::string& rank) {
              clusterer.dbscan.eps =
                  tmap::Percentile{FlagSet::parse<double>("--eps-percentile", rank, percentiles)};
            })
      ->default_str(ranks_of({clusterer.dbscan.eps}));
  flags.number<double>("--eps", clusterer.dbscan.eps, {}, "Samples this close are neighbours")
      ->excludes("--eps-percentile");
  flags.number<Index>("--min-samples", clusterer.dbscan.min_samples, counts,
                      "Neighbours that a core needs, itself included; by default 3, or fewer in a tiny "
                      "study; for hdbscan, --min-cluster-size");
  flags.number("--min-cluster-size", clusterer.hdbscan.min_cluster_size, {2, 1e9}, "For hdbscan");
  flags.number<double>("--height", clusterer.linkage.height, {},
                       "Where a linkage is cut; by default at its first gap");
  flags.number("--bins", clusterer.linkage.bins, counts, "For finding that gap; more find narrower ones")
      ->excludes("--height");
  flags.number("--clusters", clusterer.k_medoids.clusters, counts, "For kmedoids, in each cell");
}

inline void add_nerve(FlagSet& flags, tmap::RunSettings& settings) {
  flags.number("--min-shared", settings.nerve.min_shared, counts,
               "Samples that two nodes must share to be joined");
  flags.toggle("--keep-noise", settings.nerve.keep_noise,
               "Give each sample that joins no cluster a node of its own");
  flags.toggle("--merge-identical", settings.nerve.merge_identical,
               "Keep one of any nodes that have the same samples");
}

inline void add_sweep(FlagSet& flags, tmap::Sweep& sweep) {
  flags.heading("Settings to try, with commas between them");
  flags.numbers<Index>("--resolution", sweep.resolutions, counts,
                       "By default five, around 1.2 times the root of the samples");
  flags.numbers<double>("--overlap", sweep.overlaps, {}, "Interval widths added on both sides")
      ->default_str(joined(sweep.overlaps, ","));
  const auto add_eps = [&](const std::string& name, bool is_percentile, const std::string& help) {
    const auto store = [=, &sweep](const tmap::Names& words) {
      sweep.eps.clear();
      for (const std::string& word : words) {
        const auto value = FlagSet::parse<double>(name, word, is_percentile ? percentiles : Range{});
        sweep.eps.push_back(is_percentile ? tmap::Radius(tmap::Percentile{value}) : value);
      }
    };
    return flags.texts(name, "X", help, store)->delimiter(',');
  };
  add_eps("--eps-percentile", true, "Among the distances to nearest neighbours")
      ->default_str(ranks_of(sweep.eps));
  add_eps("--eps", false, "Distances, in their place")->excludes("--eps-percentile");
  flags.numbers<Index>("--min-samples", sweep.min_samples, counts, "Neighbours that a core needs")
      ->default_str(joined(sweep.min_samples, ","));
  flags.heading("Nodes and edges");
}

}  // namespace cli
