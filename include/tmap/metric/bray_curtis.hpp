#pragma once

#include <string_view>

#include <tmap/data/table.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

/// The share of two samples' abundance that they do not have in common: sum |a - b| / sum (a + b).
/// Tables with negative values or empty samples are refused, by name.
struct BrayCurtis {
  static constexpr std::string_view name = "braycurtis";

  double operator()(Row a, Row b) const { return detail::add_up(*this, a, b); }

  static void check(const Table& table) { detail::require_abundances(table, "Bray-Curtis"); }

  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return max(a, b) - min(a, b);
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return min(a, b);
  }

  static double finish(double differences, double sizes) { return sizes > 0 ? differences / sizes : 0; }
};

}  // namespace tmap::inline v0
