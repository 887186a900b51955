#pragma once

#include <vector>

#include <tmap/core/random.hpp>
#include <tmap/cover/grid.hpp>

namespace tmap::inline v0 {

/// The paper's cover: equal, overlapping intervals on each axis, and a cell for each occupied combination.
struct GridCover {
  /// Intervals per axis. More give finer detail, smaller nodes, and more samples lost as noise.
  /// Left out, it starts from the number of samples, and the Mapper lowers it until few samples are lost.
  PerAxis<Index> resolution{};
  /// How far each interval grows on both sides, in interval widths. More gives more edges.
  PerAxis<double> overlap = 0.75;

  /// Intervals are closed below and open above. The largest value is always covered.
  Cells operator()(const Lens& lens) const {
    if (lens.rows() == 0) return {};
    const std::vector<Index> intervals = candidates(lens)[0].resolution.for_axes(lens.cols(), "resolution");
    const std::vector<double> overlaps = overlap.for_axes(lens.cols(), "overlap");
    std::vector<std::vector<detail::IntervalRun>> axes(lens.cols());
    for (Index axis = 0; axis < lens.cols(); ++axis)
      axes[axis] = detail::interval_runs(lens.col(axis), intervals[axis], overlaps[axis]);
    return detail::product_cells(axes, lens.rows());
  }

  /// This cover alone if its resolution is set; otherwise ever coarser ones.
  [[nodiscard]] std::vector<GridCover> candidates(const Lens& lens) const {
    if (!resolution.empty()) return {*this};
    std::vector<GridCover> covers;
    for (const Index intervals : detail::automatic_resolutions(lens)) covers.push_back({intervals, overlap});
    return covers;
  }

  [[nodiscard]] GridCover nearby(double jitter, Random& random) const {
    return {resolution.times(random.factor(jitter)), overlap.times(random.factor(jitter))};
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described{{"cover", "grid"}};
    resolution.record(described, "resolution");
    overlap.record(described, "overlap");
    return described;
  }
};

}  // namespace tmap::inline v0
