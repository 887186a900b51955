#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/cover/cover.hpp>

namespace tmap::inline v0 {

namespace detail {

/// The run of intervals that a sample lies in on one axis, both ends included.
struct IntervalRun {
  Index first;
  Index last;
};

/// The occupied cells of a product of intervals, given each axis's run for each sample. Cells are split one
/// axis at a time, so empty ones never exist, however many the grid has.
inline Cells product_cells(const std::vector<std::vector<IntervalRun>>& axes, Index sample_count) {
  constexpr double most_memberships = 2.5e8;
  double memberships = 0;
  for (Index sample = 0; sample < sample_count; ++sample) {
    double cells_of_sample = 1;
    for (const auto& runs : axes)
      cells_of_sample *= static_cast<double>(runs[sample].last - runs[sample].first + 1);
    memberships += cells_of_sample;
  }
  if (memberships > most_memberships) {
    throw InvalidArgument(message("the cover would put samples in cells ", memberships,
                                  " times, and the limit is ", most_memberships,
                                  "; use fewer lens axes or less overlap"));
  }

  Cells cells{first_indices(sample_count)};
  std::vector<std::pair<Index, Index>> placed;  // Interval and sample.
  for (const auto& runs : axes) {
    Cells finer;
    for (const auto& cell : cells) {
      placed.clear();
      for (const Index sample : cell)
        for (Index interval = runs[sample].first; interval <= runs[sample].last; ++interval)
          placed.emplace_back(interval, sample);
      std::ranges::sort(placed);
      for (Index i = 0; i < std::ssize(placed); ++i) {
        if (i == 0 || placed[i].first != placed[i - 1].first) finer.emplace_back();
        finer.back().push_back(placed[i].second);
      }
    }
    cells = std::move(finer);
  }
  return cells;
}

}  // namespace detail

/// The paper's cover: equal, overlapping intervals on each axis, and a cell for each occupied combination.
struct GridCover {
  /// Intervals per axis. More give finer detail, smaller nodes, and more samples lost as noise.
  /// Left out, it starts from the number of samples, and the Mapper lowers it until few samples are lost.
  std::optional<Index> resolution{};
  /// How far each interval grows on both sides, in interval widths. More gives more edges.
  double overlap = 0.75;

  /// Intervals are closed below and open above. The largest value is always covered.
  Cells operator()(const Lens& lens) const {
    const Index intervals = resolution.value_or(starting_resolution(lens));
    detail::require(intervals >= 1 && intervals <= 1'000'000'000, "resolution", intervals, "from 1 to 1e9");
    detail::require(overlap >= 0 && std::isfinite(overlap), "overlap", overlap, "0 or more");
    if (lens.rows() == 0) return {};
    std::vector<std::vector<detail::IntervalRun>> axes;
    axes.reserve(lens.cols());
    for (Index axis = 0; axis < lens.cols(); ++axis) axes.push_back(runs(lens.col(axis), intervals));
    return detail::product_cells(axes, lens.rows());
  }

  /// This cover alone if its resolution is set; otherwise ever coarser ones.
  [[nodiscard]] std::vector<GridCover> candidates(const Lens& lens) const {
    if (resolution) return {*this};
    std::vector<GridCover> covers;
    for (Index intervals = starting_resolution(lens); intervals >= 1; intervals = intervals * 4 / 5)
      covers.push_back({intervals, overlap});
    return covers;
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described{{"cover", "grid"}, {"overlap", overlap}};
    if (resolution) described["resolution"] = *resolution;
    return described;
  }

 private:
  /// The paper's resolutions are close to 1.2 sqrt(n) on two axes. More axes share that number of cells.
  static Index starting_resolution(const Lens& lens) {
    constexpr double finest = 120;
    const double on_two_axes = std::min(finest, 1.2 * std::sqrt(static_cast<double>(lens.rows())));
    const double power = 2 / static_cast<double>(std::max<Index>(2, lens.cols()));
    return std::max<Index>(1, std::lround(std::pow(on_two_axes, power)));
  }

  [[nodiscard]] std::vector<detail::IntervalRun> runs(const Eigen::VectorXd& values, Index intervals) const {
    const double lowest = values.minCoeff();
    const double range = values.maxCoeff() - lowest;
    detail::require(values.allFinite() && std::isfinite(range * static_cast<double>(intervals)),
                    "the range of a lens axis", range, "finite");
    std::vector<detail::IntervalRun> found(values.size(), {0, 0});
    if (range == 0) return found;
    const auto interval_at = [&](double place) {
      return static_cast<Index>(std::clamp(std::floor(place), 0.0, static_cast<double>(intervals - 1)));
    };
    for (Index i = 0; i < values.size(); ++i) {
      const double place = (values[i] - lowest) * static_cast<double>(intervals) / range;
      found[i] = {interval_at(place - overlap), interval_at(place + overlap)};
    }
    return found;
  }
};

}  // namespace tmap::inline v0
