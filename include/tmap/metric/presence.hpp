#pragma once

#include <string_view>

#include <tmap/data/transforms.hpp>
#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/metric/kernel/terms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

namespace detail {

/// How many features are in both of two samples, in the first alone, in the second alone, and in neither.
struct Presence {
  double both;
  double first;
  double second;
  double neither;

  [[nodiscard]] double one() const { return first + second; }
  [[nodiscard]] double all() const { return both + one() + neither; }
};

struct JaccardFormula {
  static constexpr std::string_view name = "jaccard";
  static double of(const Presence& n) { return share(n.one(), n.one() + n.both); }
};

struct DiceFormula {
  static constexpr std::string_view name = "dice";
  static double of(const Presence& n) { return share(n.one(), n.one() + 2 * n.both); }
};

struct RogersTanimotoFormula {
  static constexpr std::string_view name = "rogerstanimoto";
  static double of(const Presence& n) { return share(2 * n.one(), n.one() + n.all()); }
};

struct RussellRaoFormula {
  static constexpr std::string_view name = "russellrao";
  static double of(const Presence& n) { return share(n.all() - n.both, n.all()); }
};

struct SokalSneathFormula {
  static constexpr std::string_view name = "sokalsneath";
  static double of(const Presence& n) { return share(2 * n.one(), 2 * n.one() + n.both); }
};

struct YuleFormula {
  static constexpr std::string_view name = "yule";
  static double of(const Presence& n) {
    return share(2 * n.first * n.second, n.first * n.second + n.both * n.neither);
  }
};

template <class Formula>
struct PresenceMetric {
  static constexpr std::string_view name = Formula::name;

  double operator()(const Values auto& a, const Values auto& b) const { return measure_rows(*this, a, b); }

  [[nodiscard]] static auto prepare(const Table& table) {
    const auto features = static_cast<double>(table.feature_count());
    return SumKernel(presence(table), AbundanceGaps{}, [=](const PairSums& sums) {
      const double both = sums.shared();
      return Formula::of(
          {both, sums.first_size - both, sums.second_size - both, features - both - sums.differences});
    });
  }
};

}  // namespace detail

/// Metrics on presence and absence: any value but 0 is present. Where a formula is 0 / 0, the distance is 0.
using Jaccard = detail::PresenceMetric<detail::JaccardFormula>;
using Dice = detail::PresenceMetric<detail::DiceFormula>;
using RogersTanimoto = detail::PresenceMetric<detail::RogersTanimotoFormula>;
using RussellRao = detail::PresenceMetric<detail::RussellRaoFormula>;
using SokalSneath = detail::PresenceMetric<detail::SokalSneathFormula>;
using Yule = detail::PresenceMetric<detail::YuleFormula>;

}  // namespace tmap::inline v0
