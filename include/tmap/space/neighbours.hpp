#pragma once

#include <algorithm>
#include <limits>
#include <mutex>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/core/random.hpp>
#include <tmap/space/close_pairs.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Each pair is measured once, and serves both of its samples.
inline std::vector<double> nearest_of_all_pairs(const AnySpace& space, const Execution& execution) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Tiling tiling{space.size()};
  const std::vector<Index> samples = first_indices(space.size());
  std::vector<double> nearest(space.size(), infinity);
  std::mutex nearest_mutex;
  const auto lower = [&](Index strip, const Eigen::ArrayXd& found) {
    const std::scoped_lock lock(nearest_mutex);
    Eigen::Map<Eigen::ArrayXd> known(&nearest[Tiling::start(strip)], found.size());
    known = known.min(found);
  };

  parallel_for(execution, "nearest neighbours", tiling.strips(), [&](Index task) {
    const Index strip = tiling.strips() - 1 - task;  // The longest first, so that threads finish together.
    RowMatrix tile;
    for (Index column = 0; column <= strip; ++column) {
      execution.stop_if_cancelled();
      tile.resize(tiling.length(strip), tiling.length(column));
      space.fill(tiling.part(samples, strip), tiling.part(samples, column), tile);
      if (column == strip) tile.diagonal().setConstant(infinity);
      Eigen::ArrayXd by_row(tile.rows());
      Eigen::ArrayXd by_column = Eigen::ArrayXd::Constant(tile.cols(), infinity);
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

/// Finds the nearest of all samples to a few at a time.
class NearestSearch {
 public:
  explicit NearestSearch(const AnySpace& space)
      : space_(&space), sketch_(space.sketch()), all_(first_indices(space.size())) {
    if (sketch_ != nullptr) panels_ = sketch_->panels(all_);
  }

  /// Lowers `nearest` for each of up to `Sketch::side` samples.
  void lower(Ids samples, double* nearest, const Execution& execution) const {
    if (sketch_ != nullptr) return lower_by_sketch(samples, nearest, execution);
    constexpr Index length = 1024;
    for (Index first = 0; first < space_->size(); first += length) {
      execution.stop_if_cancelled();
      measure(part(first, length), samples, nearest);
    }
  }

 private:
  [[nodiscard]] Ids part(Index first, Index length) const {
    return Ids(all_).subspan(first, std::min(length, space_->size() - first));
  }

  void measure(Ids others, Ids samples, double* nearest) const {
    const RowMatrix tile = distances(*space_, others, samples);
    for (Index r = 0; r < tile.rows(); ++r)
      for (Index c = 0; c < tile.cols(); ++c)
        if (others[r] != samples[c]) nearest[c] = std::min(nearest[c], tile(r, c));
  }

  /// Only a sample that may be nearer than the nearest so far is measured.
  void lower_by_sketch(Ids samples, double* nearest, const Execution& execution) const {
    const Sketch::Panels own = sketch_->panels(samples);
    const Index count = std::ssize(samples);
    Sketch::Limits limits;
    for (Index c = 0; c < count; ++c) sketch_->set_limit(limits, c, nearest[c]);
    std::vector<Index> candidates;
    for (Index panel = 0; panel * Sketch::side < space_->size(); ++panel) {
      execution.stop_if_cancelled();
      const Ids others = part(panel * Sketch::side, Sketch::side);
      const Sketch::Marks marks =
          Sketch::screen(panels_[panel], std::ssize(others), own[0], count, limits).maybe;
      const bool measures_all = are_many(marks, count * std::ssize(others));
      if (measures_all) measure(others, samples, nearest);
      for (Index c = 0; c < count; ++c, candidates.clear()) {
        if (marks[c] == 0) continue;
        if (!measures_all) {
          for_each_mark(marks[c], [&](Index r) { candidates.push_back(others[r]); });
          measure(candidates, samples.subspan(c, 1), nearest + c);
        }
        sketch_->set_limit(limits, c, nearest[c]);
      }
    }
  }

  const AnySpace* space_;
  const Sketch* sketch_;
  std::vector<Index> all_;
  Sketch::Panels panels_;
};

}  // namespace detail

/// The distance from each of `samples` to the nearest other sample of the whole space.
inline std::vector<double> nearest_distances(const AnySpace& space, Ids samples,
                                             const Execution& execution = {}) {
  for (const Index sample : samples)
    detail::require(sample >= 0 && sample < space.size(), "a sample", sample, "one of the space's");
  execution.report("nearest neighbours", 0);
  const detail::NearestSearch search(space);
  constexpr Index side = detail::Sketch::side;
  std::vector<double> nearest(samples.size(), std::numeric_limits<double>::infinity());
  parallel_for(execution, "nearest neighbours", detail::block_count(std::ssize(samples), side),
               [&](Index task) {
                 const Index count = std::min(side, std::ssize(samples) - task * side);
                 search.lower(samples.subspan(task * side, count), &nearest[task * side], execution);
               });
  return nearest;
}

/// Each sample's distance to the nearest other sample; infinite if it is alone. It takes memory in proportion
/// to the samples.
inline std::vector<double> nearest_distances(const AnySpace& space, const Execution& execution = {}) {
  constexpr Index fewest_for_a_sketch = 4000;
  if (space.size() < fewest_for_a_sketch || space.sketch() == nullptr)
    return detail::nearest_of_all_pairs(space, execution);
  return nearest_distances(space, detail::first_indices(space.size()), execution);
}

/// With more samples than `exact_up_to`, a random few thousand stand for all. That is enough to give a
/// percentile of their nearest distances within about 1%.
inline std::vector<double> typical_nearest_distances(const AnySpace& space, Index exact_up_to,
                                                     const Execution& execution = {}) {
  constexpr Index enough = 8192;
  if (space.size() <= std::max(exact_up_to, enough)) return nearest_distances(space, execution);
  return nearest_distances(space, Random(0).choose(enough, space.size()), execution);
}

}  // namespace tmap::inline v0
