#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// Benjamini-Hochberg adjusted p-values, in the order given.
inline Eigen::VectorXd benjamini_hochberg(const Eigen::VectorXd& p) {
  const Index count = p.size();
  for (const double value : p) detail::require(value >= 0 && value <= 1, "a p-value", value, "from 0 to 1");
  if (count == 0) return {};

  // The largest p is its own q, and for a rare taxon most nodes share it: only the rest need sorting.
  double q = p.maxCoeff();
  Eigen::VectorXd adjusted = Eigen::VectorXd::Constant(count, q);
  std::vector<std::pair<double, Index>> rising;
  rising.reserve(count);
  for (Index i = 0; i < count; ++i)
    if (p[i] < q) rising.emplace_back(p[i], i);
  std::ranges::sort(rising, {}, &std::pair<double, Index>::first);
  for (Index rank = std::ssize(rising); rank >= 1; --rank) {
    const auto [value, place] = rising[rank - 1];
    q = std::min(q, value * static_cast<double>(count) / static_cast<double>(rank));
    adjusted[place] = q;
  }
  return adjusted;
}

}  // namespace tmap::inline v0
