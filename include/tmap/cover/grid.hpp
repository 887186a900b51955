#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/cover/cover.hpp>

namespace tmap::inline v0 {

/// One value for all axes, `40`; one for each, `{40, 20}`; or none.
template <class T>
class PerAxis {
 public:
  PerAxis() = default;
  PerAxis(T value) : values_{value} {}  // NOLINT(*-explicit-*): .resolution = 40
  PerAxis(std::initializer_list<T> values) : values_(values) {}
  PerAxis(std::vector<T> values) : values_(std::move(values)) {}  // NOLINT(*-explicit-*)

  [[nodiscard]] bool empty() const { return values_.empty(); }

  [[nodiscard]] const std::vector<T>& values() const { return values_; }

  /// `field` is its name in a complaint.
  [[nodiscard]] std::vector<T> for_axes(Index count, std::string_view field) const {
    if (values_.size() == 1) return std::vector<T>(count, values_[0]);
    if (std::ssize(values_) == count) return values_;
    throw InvalidArgument(detail::message(field, " has ", detail::counted(std::ssize(values_), "value"),
                                          ", but must have one, or one for each of the lens's ", count,
                                          " axes"));
  }

  /// Whole numbers are rounded, and stay at least 1.
  [[nodiscard]] PerAxis times(double factor) const {
    PerAxis scaled = *this;
    for (T& value : scaled.values_) {
      const double product = static_cast<double>(value) * factor;
      value = static_cast<T>(std::integral<T> ? std::max(1.0, std::round(product)) : product);
    }
    return scaled;
  }

  /// Several values are recorded as text, with commas between them.
  void record(Parameters& parameters, const std::string& name) const {
    std::string text;
    for (const T& value : values_) text += detail::message(text.empty() ? "" : ",", value);
    if (values_.size() > 1) parameters[name] = text;
    if (values_.size() == 1) parameters[name] = values_[0];
  }

 private:
  std::vector<T> values_;
};

namespace detail {

/// The most times that a grid may put samples in cells.
inline constexpr double most_memberships = 2.5e8;

/// The run of intervals that a sample lies in on one axis, both ends included.
struct IntervalRun {
  Index first;
  Index last;
};

/// The occupied cells of a product of intervals, given each axis's run for each sample. Cells are split one
/// axis at a time, so empty ones never exist, however many the grid has.
inline Cells product_cells(const std::vector<std::vector<IntervalRun>>& axes, Index sample_count) {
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
  for (const auto& runs : axes) {
    Cells finer;
    for (const auto& cell : cells) {
      std::unordered_map<Index, std::vector<Index>> parts;  // By interval.
      for (const Index sample : cell)
        for (Index interval = runs[sample].first; interval <= runs[sample].last; ++interval)
          parts[interval].push_back(sample);
      std::vector<Index> intervals;
      intervals.reserve(parts.size());
      for (const auto& part : parts) intervals.push_back(part.first);
      std::ranges::sort(intervals);
      for (const Index interval : intervals) finer.push_back(std::move(parts[interval]));
    }
    cells = std::move(finer);
  }
  return cells;
}

/// Cuts the range of `values` into equal intervals that each grow by `overlap` widths on both sides.
inline std::vector<IntervalRun> interval_runs(const Eigen::VectorXd& values, Index intervals,
                                              double overlap) {
  require(intervals >= 1 && intervals <= 1'000'000'000, "resolution", intervals, "from 1 to 1e9");
  require(overlap >= 0 && std::isfinite(overlap), "overlap", overlap, "0 or more");
  const double lowest = values.minCoeff();
  const double range = values.maxCoeff() - lowest;
  require(values.allFinite() && std::isfinite(range * static_cast<double>(intervals)),
          "the range of a lens axis", range, "finite");
  std::vector<IntervalRun> runs(values.size(), {0, 0});
  if (range == 0) return runs;
  const auto interval_at = [&](double place) {
    return static_cast<Index>(std::clamp(std::floor(place), 0.0, static_cast<double>(intervals - 1)));
  };
  for (Index i = 0; i < values.size(); ++i) {
    const double place = (values[i] - lowest) * static_cast<double>(intervals) / range;
    runs[i] = {interval_at(place - overlap), interval_at(place + overlap)};
  }
  return runs;
}

/// The resolutions worth trying, finest first. The paper's are close to 1.2 sqrt(n) on two axes; more axes
/// share that number of cells.
inline std::vector<Index> automatic_resolutions(const Lens& lens) {
  constexpr double finest = 120;
  const double on_two_axes = std::min(finest, 1.2 * std::sqrt(static_cast<double>(lens.rows())));
  const double power = 2 / static_cast<double>(std::max<Index>(2, lens.cols()));
  std::vector<Index> resolutions{std::max<Index>(1, std::lround(std::pow(on_two_axes, power)))};
  while (resolutions.back() > 1) resolutions.push_back(resolutions.back() * 4 / 5);
  return resolutions;
}

}  // namespace detail
}  // namespace tmap::inline v0
