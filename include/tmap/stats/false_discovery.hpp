#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// Benjamini-Hochberg adjusted p-values, in the order given.
inline Eigen::VectorXd benjamini_hochberg(const Eigen::VectorXd& p) {
  const Index count = p.size();
  for (const double value : p)
    if (std::isnan(value) || value < 0 || value > 1) detail::refuse("a p-value", value, "from 0 to 1");
  if (count == 0) return {};

  // The largest p is its own q, and an upper limit for the others. A histogram bounds each rank, and shows
  // which p-values could get below that limit; for a variable with no signal, none needs sorting.
  const auto tests = static_cast<double>(count);
  const auto bin_of = [&](double value) { return static_cast<Index>(value * tests); };
  std::vector<Index> up_to_bin(count + 1);
  for (const double value : p) ++up_to_bin[bin_of(value)];
  std::partial_sum(up_to_bin.begin(), up_to_bin.end(), up_to_bin.begin());
  double q = p.maxCoeff();
  Index last_bin = -1;
  for (const double value : p) {
    const Index bin = bin_of(value);
    if (value < q && value * tests < q * static_cast<double>(up_to_bin[bin]))
      last_bin = std::max(last_bin, bin);
  }

  // The bins are in order, so only their contents need sorting.
  std::vector<std::pair<double, Index>> rising(last_bin < 0 ? 0 : up_to_bin[last_bin]);
  for (Index i = 0; i < count; ++i)
    if (const Index bin = bin_of(p[i]); bin <= last_bin) rising[--up_to_bin[bin]] = {p[i], i};
  for (Index bin = 0; bin <= last_bin; ++bin) {
    const auto first = rising.begin() + up_to_bin[bin];
    const auto last = bin == last_bin ? rising.end() : rising.begin() + up_to_bin[bin + 1];
    if (last - first > 1) std::ranges::sort(first, last, {}, &std::pair<double, Index>::first);
  }
  Eigen::VectorXd adjusted = Eigen::VectorXd::Constant(count, q);
  for (Index rank = std::ssize(rising); rank >= 1; --rank) {
    const auto [value, place] = rising[rank - 1];
    q = std::min(q, value * tests / static_cast<double>(rank));
    adjusted[place] = q;
  }
  return adjusted;
}

}  // namespace tmap::inline v0
