#pragma once

#include <concepts>

#include <Eigen/Core>

#include <tmap/core/pack.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// One sample's value for every feature, as a metric sees it.
using Row = Eigen::Map<const Eigen::ArrayXd>;

/// `metric(a, b)` gives the distance between two samples: finite, and 0 or more. It is called from several
/// threads at once, always with the earlier sample first, and never with a sample and itself.
///
/// Optional: `metric.check(table)` throws if the metric cannot measure that table; a static `name` is
/// recorded with the network.
template <class M>
concept Metric = requires(const M& metric, Row a, Row b) {
  { metric(a, b) } -> std::convertible_to<double>;
};

/// The fast path, for a metric that is a sum over features. It gets vector instructions and skips zeros.
///
/// The distance is `finish(sum of difference(a, b), sum of overlap(a, a) + overlap(b, b))`, where
///   - difference(a, b) = overlap(a, a) + overlap(b, b) - 2 overlap(a, b),
///   - overlap is symmetric, and 0 if either value is.
/// Both are `[[gnu::always_inline]]` templates over `simd::Pack`, which has +, -, *, min and max.
template <class M>
concept AdditiveMetric = Metric<M> && requires(const M& metric, const simd::Pack<double, 1, 8>& value) {
  { metric.difference(value, value) } -> std::same_as<simd::Pack<double, 1, 8>>;
  { metric.overlap(value, value) } -> std::same_as<simd::Pack<double, 1, 8>>;
  { metric.finish(0.0, 0.0) } -> std::convertible_to<double>;
};

namespace detail {

/// A single number that goes through the same code as a register full of them.
using Single = simd::Pack<double, 1, 8>;

[[gnu::always_inline]] inline double value_of(const Single& single) {
  double value = 0;
  single.store(&value);
  return value;
}

/// An additive metric's distance between two whole rows.
template <class M>
double add_up(const M& metric, Row a, Row b) {
  Single differences = Single::zero();
  Single sizes = Single::zero();
  for (Index feature = 0; feature < a.size(); ++feature) {
    const Single x = Single::all(a[feature]);
    const Single y = Single::all(b[feature]);
    differences += metric.difference(x, y);
    sizes += metric.overlap(x, x) + metric.overlap(y, y);
  }
  return metric.finish(value_of(differences), value_of(sizes));
}

}  // namespace detail
}  // namespace tmap::inline v0
