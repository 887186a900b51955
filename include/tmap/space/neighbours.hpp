#pragma once

#include <concepts>
#include <limits>
#include <mutex>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0 {

/// Each sample's distance to the nearest other sample; infinite if it is alone. Every pair is measured, in
/// memory proportional to the samples.
inline std::vector<double> nearest_distances(const AnySpace& space, const Execution& execution = {}) {
  constexpr double far = std::numeric_limits<double>::infinity();
  const detail::Tiling tiling{space.size()};
  const std::vector<Index> samples = detail::first_indices(space.size());
  std::vector<double> nearest(space.size(), far);
  std::mutex nearest_mutex;
  const auto lower = [&](Index strip, const Eigen::ArrayXd& found) {
    const std::scoped_lock lock(nearest_mutex);
    Eigen::Map<Eigen::ArrayXd> known(&nearest[detail::Tiling::start(strip)], found.size());
    known = known.min(found);
  };

  parallel_for(execution, "nearest neighbours", tiling.strips(), [&](Index task) {
    const Index strip = tiling.strips() - 1 - task;  // The longest first, so that threads finish together.
    RowMatrix tile;
    for (Index column = 0; column <= strip; ++column) {
      execution.stop_if_cancelled();
      tile.resize(tiling.length(strip), tiling.length(column));
      space.fill(tiling.part(samples, strip), tiling.part(samples, column), tile);
      if (column == strip) tile.diagonal().setConstant(far);
      Eigen::ArrayXd by_row(tile.rows());
      Eigen::ArrayXd by_column = Eigen::ArrayXd::Constant(tile.cols(), far);
      for (Index r = 0; r < tile.rows(); ++r) {
        by_row[r] = tile.row(r).minCoeff();
        by_column = by_column.min(tile.row(r).transpose().array());
      }
      lower(strip, by_row);
      lower(column, by_column);
    }
  });
  return nearest;
}

/// Calls `visit(i, j)`, with j < i, for each pair of positions in `samples` that lie within `radius`.
template <Space S, std::invocable<Index, Index> Visitor>
void for_each_close_pair(const S& space, Ids samples, double radius, Visitor visit,
                         const Execution& execution = {}) {
  const detail::Tiling tiling{std::ssize(samples)};
  RowMatrix tile;
  for (Index strip = 0; strip < tiling.strips(); ++strip) {
    for (Index column = 0; column <= strip; ++column) {
      execution.stop_if_cancelled();
      tile.resize(tiling.length(strip), tiling.length(column));
      space.fill(tiling.part(samples, strip), tiling.part(samples, column), tile);
      for (Index r = 0; r < tile.rows(); ++r) {
        for (Index c = 0; c < (column == strip ? r : tile.cols()); ++c)
          if (tile(r, c) <= radius)
            visit(detail::Tiling::start(strip) + r, detail::Tiling::start(column) + c);
      }
    }
  }
}

}  // namespace tmap::inline v0
