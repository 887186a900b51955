#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/error.hpp>

namespace tmap::inline v0 {

/// A threshold given by its rank among the data, from 0 to 100, and not by its value.
struct Percentile {
  double rank;

  void check() const { detail::require(rank >= 0 && rank <= 100, "the percentile", rank, "from 0 to 100"); }

  /// Where it falls among `count` sorted values: 0 is the first, and 1.5 halfway from the second to the
  /// third.
  [[nodiscard]] double position(Index count) const {
    check();
    detail::require(count > 0, "the number of values to take a percentile of", count, "at least 1");
    return rank / 100 * static_cast<double>(count - 1);
  }

  /// Interpolates linearly between order statistics. Between equal values it is exactly that value.
  [[nodiscard]] double of(std::vector<double> values) const {
    const double place = position(std::ssize(values));
    const auto lower = values.begin() + static_cast<Index>(place);
    std::ranges::nth_element(values, lower);
    if (lower + 1 == values.end()) return *lower;
    return std::lerp(*lower, *std::min_element(lower + 1, values.end()), place - std::floor(place));
  }
};

}  // namespace tmap::inline v0
