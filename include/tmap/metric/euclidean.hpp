#pragma once

#include <cmath>
#include <string_view>

#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

/// The straight-line distance: the root of sum (a - b)^2.
struct Euclidean {
  static constexpr std::string_view name = "euclidean";

  double operator()(Row a, Row b) const { return detail::add_up(*this, a, b); }

  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return (a - b) * (a - b);
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return a * b;
  }

  static double finish(double differences, double /*sizes*/) { return std::sqrt(differences); }
};

}  // namespace tmap::inline v0
