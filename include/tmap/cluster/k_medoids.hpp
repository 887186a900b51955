#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/cluster/merges.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Each sample's nearest medoid, and its distances to that and to the next nearest.
struct Assignment {
  Labels labels;
  Eigen::ArrayXd nearest;
  Eigen::ArrayXd second;

  Assignment(const RowMatrix& distances, Ids medoids, double beyond_all)
      : labels(distances.rows()),
        nearest(Eigen::ArrayXd::Constant(distances.rows(), beyond_all)),
        second(nearest) {
    for (Index k = 0; k < std::ssize(medoids); ++k) {
      for (Index i = 0; i < distances.rows(); ++i) {
        const double distance = distances(medoids[k], i);
        second[i] = std::min(second[i], std::max(nearest[i], distance));
        if (distance < nearest[i]) labels[i] = k;
        nearest[i] = std::min(nearest[i], distance);
      }
    }
  }
};

/// Partitioning around medoids: a greedy start, then the best swap until none helps. One pass over a
/// candidate's distances prices its swap with every medoid (Schubert and Rousseeuw 2021).
inline Labels partition_around_medoids(const RowMatrix& distances, Index count, const Execution& execution) {
  const Index size = distances.rows();
  const double beyond_all = 2 * distances.maxCoeff() + 1;
  std::vector<Index> medoids;
  Eigen::MatrixXd costs(count, size);  // Of putting a candidate in a medoid's place, or in a new one.
  while (true) {
    Assignment now(distances, medoids, beyond_all);
    const bool is_growing = std::ssize(medoids) < count;
    parallel_for(execution, "", size, [&](Index candidate) {
      costs.col(candidate).setZero();
      double total = 0;
      for (Index i = 0; i < size; ++i) {
        const double kept = std::min(now.nearest[i], distances(candidate, i));
        total += kept;
        if (!is_growing)
          costs(now.labels[i], candidate) += std::min(now.second[i], distances(candidate, i)) - kept;
      }
      costs.col(candidate).array() += total;
    });
    Index place = 0;
    Index best = 0;
    const bool helps = costs.minCoeff(&place, &best) < now.nearest.sum() * (1 - 1e-12);
    if (!helps) return renumbered(std::move(now.labels));
    if (is_growing) medoids.push_back(best);
    if (!is_growing) medoids[place] = best;
  }
}

}  // namespace detail

/// Splits each cell into `clusters` groups, each around one of its own samples, with the least total distance
/// to those. A cell with fewer different samples gets fewer. It keeps all distances within a cell, 8 bytes a
/// pair.
struct KMedoids {
  Index clusters = 2;

  template <Space S>
  Labels operator()(const S& space, Ids cell, const Execution& execution = {}) const {
    detail::require(clusters >= 1, "clusters", clusters, "at least 1");
    if (cell.empty()) return {};
    return detail::partition_around_medoids(all_distances(AnySpace::view(space), cell, execution),
                                            std::min(clusters, std::ssize(cell)), execution);
  }

  [[nodiscard]] Parameters parameters() const { return {{"clusterer", "kmedoids"}, {"clusters", clusters}}; }
};

}  // namespace tmap::inline v0
