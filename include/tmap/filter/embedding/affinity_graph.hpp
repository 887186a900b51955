#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <tmap/space/k_nearest.hpp>

namespace tmap::inline v0::detail {

/// One sample's links, by rising partner.
struct Links {
  std::vector<std::int32_t> partners;
  std::vector<float> weights;
};

/// A link is listed at both of its ends, with the same weight.
using AffinityGraph = std::vector<Links>;

/// Links each sample to its nearest. A link weighs `combine(a, b)`, of what the two ends give each other in
/// `weights`; an end gives 0 to a sample that is not among its nearest.
inline AffinityGraph affinity_graph(const NearestNeighbours& nearest, const RowMatrix& weights,
                                    double (*combine)(double, double), const Execution& execution) {
  std::vector<std::vector<std::pair<double, Index>>> givers(weights.rows());
  for (Index i = 0; i < weights.rows(); ++i)
    for (Index j = 0; j < weights.cols(); ++j) givers[nearest.ids(i, j)].emplace_back(weights(i, j), i);

  AffinityGraph graph(weights.rows());
  parallel_for(execution, "", weights.rows(), [&](Index i) {
    auto ends = std::move(givers[i]);
    for (Index j = 0; j < weights.cols(); ++j) ends.emplace_back(weights(i, j), nearest.ids(i, j));
    std::ranges::sort(ends, {}, &std::pair<double, Index>::second);
    for (auto end = ends.begin(); end != ends.end();) {
      const auto [weight, partner] = *end++;
      const double returned = end != ends.end() && end->second == partner ? (end++)->first : 0;
      graph[i].partners.push_back(static_cast<std::int32_t>(partner));
      graph[i].weights.push_back(
          static_cast<float>(combine(std::max(weight, returned), std::min(weight, returned))));
    }
  });
  return graph;
}

}  // namespace tmap::inline v0::detail
