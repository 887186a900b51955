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
    const auto distinct = std::upper_bound(row.begin(), row.end(), 0.0);
    if (distinct != row.end()) row = (row.array() - double{*distinct}).max(0.0);
  }
  const auto breadth = static_cast<double>(gaps.cols() + 1);
  const RowMatrix weights = affinities(std::move(gaps), Breadth::membership, breadth, execution);
  return affinity_graph(nearest, weights, [](double a, double b) { return a + b * (1 - a); }, execution);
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
  /// 0 chooses 500, or 200 for more than 10,000 samples.
  Index epochs = 0;
  std::uint64_t seed = 0;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return embed(AnySpace::view(space), execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "umap"},         {"components", components},
            {"neighbours", neighbours}, {"min_distance", min_distance},
            {"epochs", epochs},         {"filter_seed", std::to_string(seed)}};
  }

 private:
  [[nodiscard]] Lens embed(const AnySpace& space, const Execution& execution) const {
    detail::require_embeddable(space.size(), components);
    detail::require(neighbours >= 2, "neighbours", neighbours, "at least 2");
    detail::require(min_distance >= 0 && min_distance <= 1, "min_distance", min_distance, "from 0 to 1");
    detail::require(epochs >= 0, "epochs", epochs, "0 (automatic) or more");
    if (space.size() == 1) return detail::lens_of(detail::Positions::Zero(1, 3), components, "UMAP");

    const auto phase = [&](double from, double to) { return detail::phase(execution, "UMAP", from, to); };
    const Index usual_epochs = space.size() > 10'000 ? 200 : 500;
    Random random(seed);
    const detail::Positions start = 6 * detail::starting_positions(space, components, random, phase(0, 0.05));
    const detail::AffinityGraph graph = detail::umap_graph(space, neighbours, phase(0.05, 0.3));
    const detail::Positions layout =
        detail::umap_descend(start, graph, detail::UmapCurve::fit(min_distance),
                             epochs > 0 ? epochs : usual_epochs, random, phase(0.3, 1));
    execution.report("UMAP", 1);
    return detail::lens_of(layout, components, "UMAP");
  }
};

}  // namespace tmap::inline v0
