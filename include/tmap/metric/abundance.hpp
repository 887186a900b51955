#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include <tmap/data/transforms.hpp>
#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/metric/kernel/terms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

/// The share of two samples' abundance that they do not have in common: sum |a - b| / sum (a + b).
/// Negative values and empty samples are refused, by name.
struct BrayCurtis {
  static constexpr std::string_view name = "braycurtis";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    detail::require_abundances(table, "Bray-Curtis");
    return SumKernel(table, detail::AbundanceGaps{},
                     [](const PairSums& sums) { return sums.differences / sums.sizes(); });
  }
};

/// sum |a - b| / (|a| + |b|), so that every feature counts alike, however scarce.
struct Canberra {
  static constexpr std::string_view name = "canberra";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    return SumKernel(table, detail::RelativeGaps{}, [](const PairSums& sums) { return sums.differences; });
  }
};

/// The root of the Jensen-Shannon divergence, in nats, between two samples that are each scaled to sum to 1.
/// Negative values and empty samples are refused, by name.
struct JensenShannon {
  static constexpr std::string_view name = "jensenshannon";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    detail::require_abundances(table, "Jensen-Shannon");
    return SumKernel(relative_abundance(table), detail::Divergences{},
                     [](const PairSums& sums) { return std::sqrt(std::max(0.0, sums.differences / 2)); });
  }
};

/// The share of the features in which two samples' values differ at all.
struct Hamming {
  static constexpr std::string_view name = "hamming";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    const auto features = static_cast<double>(table.feature_count());
    return SumKernel(table, detail::Mismatches{},
                     [=](const PairSums& sums) { return detail::share(sums.differences, features); });
  }
};

}  // namespace tmap::inline v0
