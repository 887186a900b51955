#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/filter/embedding/affinities.hpp>
#include <tmap/filter/embedding/affinity_graph.hpp>
#include <tmap/filter/embedding/phase.hpp>
#include <tmap/filter/embedding/starting_positions.hpp>
#include <tmap/filter/embedding/umap_descent.hpp>
#include <tmap/space/k_nearest.hpp>

namespace tmap::inline v0 {
namespace detail {

/// A sample is fully linked to its duplicates and to the nearest sample beyond them, and less to each farther
/// one. A link holds if either end holds it.
inline AffinityGraph umap_graph(const AnySpace& space, Index neighbours, const Execution& execution) {
  const NearestNeighbours nearest = k_nearest(space, neighbours - 1, execution);
  RowMatrix gaps = nearest.distances;
  for (auto row : gaps.rowwise()) {
    const Index duplicates = (row.array() == 0).count();
    const double closest = row[std::min(duplicates, row.size() - 1)];
    row = (row.array() - closest).max(0.0);
  }
  const auto breadth = static_cast<double>(gaps.cols() + 1);
  const RowMatrix weights = affinities(std::move(gaps), Breadth::membership, breadth, execution);
  return affinity_graph(nearest, weights, [](double a, double b) { return a + b * (1 - a); }, execution);
}

/// Averages each position with its partners', many times, and scales the result to [-1, 1]. This leads toward
/// the paper's spectral start, without needing the graph to be connected.
inline Positions smoothed(Positions layout, const AffinityGraph& graph, const Execution& execution) {
  constexpr int rounds = 50;
  for (int round = 0; round < rounds; ++round) {
    execution.stop_if_cancelled();
    const Positions before = layout;
    for (Index i = 0; const Links& links : graph) {
      Eigen::Array3f sum = before.row(i);
      float total = 1;
      for (Index j = 0; j < std::ssize(links.partners); ++j) {
        sum += links.weights[j] * before.row(links.partners[j]);
        total += links.weights[j];
      }
      layout.row(i++) = sum / total;
    }
    centre(layout);
    if (const float extent = layout.abs().maxCoeff(); extent > 0) layout /= extent;
  }
  return layout;
}

}  // namespace detail

/// Uniform manifold approximation and projection (McInnes, Healy and Melville, 2018). Like t-SNE it keeps
/// each sample beside its nearest, but it draws groups tighter and farther apart.
struct Umap {
  /// 1, 2 or 3.
  Index components = 2;
  /// The size of each sample's neighbourhood, counting itself. More favours broad structure over detail.
  Index neighbours = 15;
  /// From 0 to 1. More spreads each group's samples more evenly.
  double min_distance = 0.1;
  /// 0 chooses 500. More lets a long, coiled shape unwind further.
  Index epochs = 0;
  std::uint64_t seed = 0;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return embed(AnySpace::view(space), execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "umap"},          {"components", components},
            {"neighbours", neighbours},  {"min_distance", min_distance},
            {"epochs", chosen_epochs()}, {"filter_seed", std::to_string(seed)}};
  }

 private:
  [[nodiscard]] Index chosen_epochs() const { return epochs > 0 ? epochs : 500; }

  [[nodiscard]] Lens embed(const AnySpace& space, const Execution& execution) const {
    detail::require_embeddable(space.size(), components);
    detail::require(neighbours >= 2, "neighbours", neighbours, "at least 2");
    detail::require(min_distance >= 0 && min_distance <= 1, "min_distance", min_distance, "from 0 to 1");
    detail::require(epochs >= 0, "epochs", epochs, "0 (automatic) or more");
    if (space.size() == 1) return detail::lens_of(detail::Positions::Zero(1, 3), components, "UMAP");

    const auto phase = [&](double from, double to) { return detail::phase(execution, "UMAP", from, to); };
    Random random(seed);
    detail::Positions start = detail::starting_positions(space, components, random, phase(0, 0.05));
    const detail::AffinityGraph graph = detail::umap_graph(space, neighbours, phase(0.05, 0.3));
    start = detail::smoothed(std::move(start), graph, execution);
    detail::jitter(start, components, 1e-3, random);
    const detail::Positions layout = detail::umap_descend(
        6 * start, graph, detail::UmapCurve::fit(min_distance), chosen_epochs(), random, phase(0.3, 1));
    execution.report("UMAP", 1);
    return detail::lens_of(layout, components, "UMAP");
  }
};

}  // namespace tmap::inline v0
