#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0 {

/// A row for each sample: its nearest other samples, by rising distance and then by position.
struct NearestNeighbours {
  Eigen::Matrix<Index, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> ids;
  RowMatrix distances;
};

namespace detail {

/// The `k` nearest of the samples offered, in whatever order they come. It gathers twice as many and then
/// drops the farther half, which costs less than keeping a heap.
class Shortlist {
 public:
  using Candidate = std::pair<double, Index>;

  explicit Shortlist(Index k) : k_(k) { candidates_.reserve(2 * k); }

  /// Offers samples `first`, `first + 1`, ... at `distances`, all but `owner`.
  template <class Distances>
  void offer(const Distances& distances, Index first, Index owner) {
    for (Index i = 0; i < distances.size(); ++i) {
      if (distances[i] > bound_ || first + i == owner) continue;
      require(!std::isnan(distances[i]), "a distance", distances[i], "a number");
      candidates_.emplace_back(distances[i], first + i);
      if (std::ssize(candidates_) == 2 * k_) trim();
    }
  }

  /// At least `k` must have been offered.
  std::span<const Candidate> sorted() {
    trim();
    std::ranges::sort(candidates_);
    return candidates_;
  }

 private:
  void trim() {
    std::ranges::nth_element(candidates_, candidates_.begin() + k_ - 1);
    candidates_.resize(k_);
    bound_ = candidates_.back().first;
  }

  Index k_;
  double bound_ = std::numeric_limits<double>::infinity();
  std::vector<Candidate> candidates_;
};

}  // namespace detail

/// Each sample's `k` nearest other samples, or all the others if they are fewer. The search is exact: every
/// pair is measured, in memory proportional to the result.
inline NearestNeighbours k_nearest(const AnySpace& space, Index k, const Execution& execution = {}) {
  detail::require(k >= 0, "the number of neighbours", k, "0 or more");
  k = std::min(k, std::max<Index>(space.size() - 1, 0));
  NearestNeighbours nearest;
  nearest.ids.resize(space.size(), k);
  nearest.distances.resize(space.size(), k);
  if (k == 0) return nearest;

  const detail::Tiling tiling{space.size()};
  const std::vector<Index> samples = detail::first_indices(space.size());
  std::vector<detail::Shortlist> shortlists;
  shortlists.reserve(space.size());
  while (std::ssize(shortlists) < space.size()) shortlists.emplace_back(k);
  std::vector<std::mutex> strip_mutexes(tiling.strips());
  const auto offer = [&](const auto& tile, Index owners, Index others) {
    const std::scoped_lock lock(strip_mutexes[owners]);
    for (Index r = 0; const Index sample : tiling.part(samples, owners))
      shortlists[sample].offer(tile.row(r++), detail::Tiling::start(others), sample);
  };

  parallel_for(execution, "nearest neighbours", tiling.strips(), [&](Index task) {
    const Index strip = tiling.strips() - 1 - task;  // The longest first, so that threads finish together.
    RowMatrix tile;
    for (Index column = strip; column >= 0; --column) {
      execution.stop_if_cancelled();
      tile.resize(tiling.length(strip), tiling.length(column));
      space.fill(tiling.part(samples, strip), tiling.part(samples, column), tile);
      offer(tile, strip, column);
      if (column != strip) offer(tile.transpose(), column, strip);
    }
  });
  parallel_for(execution, "", tiling.strips(), [&](Index strip) {
    for (const Index sample : tiling.part(samples, strip)) {
      for (Index rank = 0; const auto& [distance, id] : shortlists[sample].sorted()) {
        nearest.distances(sample, rank) = distance;
        nearest.ids(sample, rank++) = id;
      }
    }
  });
  return nearest;
}

}  // namespace tmap::inline v0
