#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include <tmap/cluster/clusterer.hpp>
#include <tmap/cluster/dbscan.hpp>
#include <tmap/cover/cover.hpp>
#include <tmap/cover/grid_cover.hpp>
#include <tmap/filter/filter.hpp>
#include <tmap/filter/pcoa.hpp>
#include <tmap/metric/abundance.hpp>
#include <tmap/metric/minkowski.hpp>
#include <tmap/network/nerve.hpp>
#include <tmap/network/network.hpp>
#include <tmap/space/table_space.hpp>

namespace tmap::inline v0 {

/// Stands in for a metric that was not given.
struct DefaultMetric {};

template <class M>
concept MetricOrDefault = std::same_as<M, DefaultMetric> || Metric<M>;

namespace detail {

/// Unlike a concept, this draws no long account of why it is false.
template <class... Metrics>
inline constexpr bool are_metrics = (MetricOrDefault<Metrics> && ...);

/// The clusters of one cover.
struct Clustering {
  std::vector<Cluster> clusters;
  std::vector<Cluster> lost;  ///< Each sample that was noise in all of its cells, alone.
  double coverage = 0;
  Parameters parameters;
};

/// The share of the samples that automatic choices try to keep in the network.
inline constexpr double enough_coverage = 0.8;

template <Clusterer K, Space S>
Clustering cluster_cells(const Cells& cells, const K& clusterer, const S& space, const Execution& execution) {
  Clustering result;
  result.clusters = apply_clusterer(clusterer, space, cells, execution);
  result.parameters = parameters_of(clusterer);

  std::vector<bool> is_placed(space.size());
  for (const Cluster& cluster : result.clusters)
    for (const Index sample : cluster.members) is_placed[sample] = true;
  result.coverage =
      static_cast<double>(std::ranges::count(is_placed, true)) / static_cast<double>(space.size());
  for (Index cell = 0; cell < std::ssize(cells); ++cell) {
    for (const Index sample : cells[cell]) {
      if (!is_placed[sample]) result.lost.push_back({{sample}, cell});
      is_placed[sample] = true;
    }
  }
  return result;
}

template <Cover C, Clusterer K, Space S>
Clustering cluster_cover(const C& cover, const Lens& lens, const K& clusterer, const S& space,
                         const Execution& execution) {
  execution.report("clustering", 0);
  Clustering result = cluster_cells(apply_cover(cover, lens), clusterer, space, execution);
  result.parameters.merge(parameters_of(cover));
  return result;
}

template <Cover C>
auto cover_candidates(const C& cover, const Lens& lens) {
  if constexpr (requires { cover.candidates(lens); }) {
    return cover.candidates(lens);
  } else {
    static_assert(!requires(C& own) { own.candidates(lens); }, "a tmap::Cover's candidates must be const");
    return std::vector<C>();
  }
}

template <Clusterer K>
std::vector<K> clusterer_fallbacks(const K& clusterer, Index samples) {
  if constexpr (requires { clusterer.fallbacks(samples); }) {
    return clusterer.fallbacks(samples);
  } else {
    static_assert(
        !requires(K& own) { own.fallbacks(samples); }, "a tmap::Clusterer's fallbacks must be const");
    return {};
  }
}

/// Tries a cover's candidates, finest first, until 80% of the samples are in a cluster or two steps in a row
/// have not helped.
template <Cover C, Clusterer K, Space S>
Clustering cluster_best_cover(const C& cover, const Lens& lens, const K& clusterer, const S& space,
                              const Execution& execution) {
  constexpr double least_gain = 0.005;
  constexpr int patience = 2;
  Clustering best;
  best.coverage = -1;
  for (int failures = 0; const auto& candidate : cover_candidates(cover, lens)) {
    Clustering tried = cluster_cover(candidate, lens, clusterer, space, execution);
    failures = tried.coverage >= std::min(enough_coverage, best.coverage + least_gain) ? 0 : failures + 1;
    if (failures == 0) best = std::move(tried);
    if (best.coverage >= enough_coverage || failures == patience) break;
  }
  if (best.coverage >= 0) return best;
  return cluster_cover(cover, lens, clusterer, space, execution);
}

/// If the cover is automatic and cannot keep enough samples, tries the clusterer's fallbacks.
template <Cover C, Clusterer K, Space S>
Clustering best_clustering(const C& cover, const Lens& lens, const K& clusterer, const S& space,
                           const Execution& execution) {
  Clustering first = cluster_best_cover(cover, lens, clusterer, space, execution);
  if (first.coverage >= enough_coverage || std::ssize(cover_candidates(cover, lens)) < 2) return first;
  for (const K& fallback : clusterer_fallbacks(clusterer, space.size()))
    if (Clustering tried = cluster_best_cover(cover, lens, fallback, space, execution);
        tried.coverage >= enough_coverage)
      return tried;
  return first;
}

template <class Given, class Fallback>
const auto& given_or(const Given& given, const Fallback& fallback) {
  if constexpr (std::same_as<Given, DefaultMetric>) {
    return fallback;
  } else {
    return given;
  }
}

template <Metric M>
std::string metric_name(const M& metric) {
  if constexpr (requires { std::string(metric.name); }) {
    return std::string(metric.name);
  } else {
    return "custom";
  }
}

}  // namespace detail

/// Turns samples into a network: a filter lays them out on a lens, a cover cuts the lens into overlapping
/// cells, a clusterer splits each cell into nodes, and nodes that share a sample are joined.
///
///     const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 40}, tmap::Dbscan{}};
///     const tmap::Network network = mapper(table);
///
/// With no metric it uses the paper's pair, Bray-Curtis for the lens and Euclidean for clustering. With one,
/// it uses that for both. Calls change nothing, so several threads may share a Mapper.
template <class F = Pcoa, class C = GridCover, class K = Dbscan, class LensMetric = DefaultMetric,
          class ClusterMetric = DefaultMetric>
struct Mapper {
  // As constraints, these would make the compiler list every way in which it failed to deduce the type.
  static_assert(Filter<F>, "the first policy must be a tmap::Filter: filter(space) gives a Lens");
  static_assert(Cover<C>, "the second policy must be a tmap::Cover: cover(lens) gives Cells");
  static_assert(Clusterer<K>,
                "the third policy must be a tmap::Clusterer: clusterer(space, cell) gives Labels");
  static_assert(detail::are_metrics<LensMetric, ClusterMetric>,
                "the last policies must each be a tmap::Metric: metric(row, row) gives a distance");

  F filter{};                      ///< Places the samples on the lens.
  C cover{};                       ///< Cuts the lens into cells.
  K clusterer{};                   ///< Splits each cell into nodes.
  LensMetric metric{};             ///< For the filter, and for the clusterer if that has none.
  ClusterMetric cluster_metric{};  ///< For the clusterer.
  NerveOptions nerve{};            ///< Which nodes and edges are kept.

  /// The network of a table's samples.
  Network operator()(const Table& table, const Execution& execution = {}) const {
    const BrayCurtis bray_curtis;
    const Euclidean euclidean;
    const auto& for_lens = detail::given_or(metric, bray_curtis);
    const auto& for_clusters = detail::given_or(cluster_metric, detail::given_or(metric, euclidean));
    return build(
        TableSpace(table, for_lens), TableSpace(table, for_clusters),
        {{"metric", detail::metric_name(for_lens)}, {"cluster_metric", detail::metric_name(for_clusters)}},
        execution);
  }

  /// From a dense or sparse Eigen matrix with a row per sample.
  template <EigenMatrix Matrix>
  Network operator()(const Matrix& matrix, const Execution& execution = {}) const {
    return (*this)(Table::view(matrix), execution);
  }

  /// From distances, such as a `DistanceMatrix`. They serve both the lens and clustering; metrics play no
  /// part.
  template <Space S>
  Network operator()(const S& space, const Execution& execution = {}) const {
    return build(space, space, {}, execution);
  }

  /// From one space for the lens and another for clustering, with the same samples in the same order.
  template <Space LensSpace, Space ClusterSpace>
  Network operator()(const LensSpace& lens_space, const ClusterSpace& cluster_space,
                     const Execution& execution = {}) const {
    const bool both_named = requires { lens_space.samples(), cluster_space.samples(); };
    if (lens_space.size() != cluster_space.size() ||
        (both_named && sample_names(lens_space) != sample_names(cluster_space))) {
      throw InvalidArgument(
          "the spaces for the lens and for clustering must hold the same samples in the same order");
    }
    return build(lens_space, cluster_space, {}, execution);
  }

 private:
  template <Space LensSpace, Space ClusterSpace>
  [[nodiscard]] Network build(const LensSpace& lens_space, const ClusterSpace& cluster_space,
                              Parameters parameters, const Execution& execution) const {
    detail::require(lens_space.size() >= 1, "the number of samples", lens_space.size(), "at least 1");
    Lens lens = apply_filter(filter, lens_space, execution);
    const auto& prepared = prepare_clusterer(clusterer, cluster_space, execution);
    detail::Clustering found = detail::best_clustering(cover, lens, prepared, cluster_space, execution);
    if (nerve.keep_noise) found.clusters.insert(found.clusters.end(), found.lost.begin(), found.lost.end());

    parameters.merge(detail::parameters_of(filter));
    if (lens.landmarks > 0) parameters["landmarks"] = lens.landmarks;
    parameters.merge(found.parameters);
    return tmap::nerve(std::move(found.clusters),
                       {sample_names(lens_space), std::move(lens), std::move(parameters)}, nerve, execution);
  }
};

}  // namespace tmap::inline v0
