#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/core/spares.hpp>
#include <tmap/enrich/permutation/counter.hpp>

namespace tmap::inline v0::detail {

/// A cache line of variables side by side: their values, tie bounds, tail counts and logs.
template <class Real>
class VariableLanes {
 public:
  static constexpr int lanes = 64 / sizeof(Real);
  using Count = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  /// What one score is held against.
  struct Target {
    std::array<Real, lanes> at_least;
    std::array<Real, lanes> above;
    std::array<Real, lanes> centre;  ///< This and the weight are for the local statistic.
    std::array<Real, lanes> weight;
  };

  struct Tally {
    std::array<Count, lanes> at_least;
    std::array<Count, lanes> above;
  };

  /// One score's bounds and counts, in registers.
  template <int Bytes>
  struct Judge {
    using Pack = simd::Pack<Real, lanes, Bytes>;
    using Counts = simd::Pack<Count, lanes, Bytes>;
    Pack lower;
    Pack upper;
    Counts at_least;
    Counts above;

    [[gnu::always_inline]] Judge(const Target& target, const Tally& tally)
        : lower(Pack::load(target.at_least.data())),
          upper(Pack::load(target.above.data())),
          at_least(Counts::load(tally.at_least.data())),
          above(Counts::load(tally.above.data())) {}

    [[gnu::always_inline]] void count(const Pack& score) {
      at_least.count_at_least(score, lower);
      above.count_at_least(score, upper);
    }

    [[gnu::always_inline]] void store(Tally& tally) const {
      at_least.store(tally.at_least.data());
      above.store(tally.above.data());
    }
  };

  simd::Buffer<Target> targets;  ///< For each score.

  /// Takes up to `lanes` variables. `roundings(variable)` bounds those in one of its permuted scores.
  template <std::invocable<const CentredVariable&> Roundings>
  VariableLanes(const CountingPlan& plan, std::span<const Counted> variables, Roundings roundings)
      : targets(plan.model->score_count()),
        axes_(plan.association == nullptr ? 0 : plan.association->axes()) {
    for (const Counted& counted : variables)
      if (counted.variable->parts().empty()) places_ = std::max(places_, counted.variable->places());
    values_.resize((places_ + 1) * lanes);
    for (Index lane = 0; const auto& [variable, log] : variables) {
      for (Index k = 0; k < variable->cells().size() && variable->parts().empty(); ++k)
        values_[variable->place(k) * lanes + lane] = static_cast<Real>(variable->cells().values[k]);
      aim(lane++, variable->template tie_bounds<Real>(*plan.model, roundings(*variable)), log);
    }
  }

  /// The places that are not 0 in every lane; none for variables that are shuffled by parts.
  [[nodiscard]] Index places() const { return places_; }
  /// Those places x lanes, and a line of zeros.
  [[nodiscard]] const Real* values() const { return values_.data(); }
  /// Of the trend, or 0 without the association test.
  [[nodiscard]] Index axes() const { return axes_; }

  /// Calls `count` with a tally for each score that no other thread is adding to.
  template <std::invocable<Tally*> Use>
  void tally(Use count) {
    tallies_.borrow([&](simd::Buffer<Tally>& tallies) {
      tallies.resize(targets.size());
      count(tallies.data());
    });
  }

  [[nodiscard]] TailCounts result(Index lane, Index score) const {
    TailCounts counts{0, 0};
    for (const auto& tallies : tallies_.all()) {
      counts.at_least += tallies[score].at_least[lane];
      counts.above += tallies[score].above[lane];
    }
    return counts;
  }

  /// Logs one series of a batch, from `sums` of permutations x lanes.
  void log(Index series, const ShuffleBatch& batch, const Real* sums) const {
    for (Index lane = 0; lane < std::ssize(logs_); ++lane) {
      const std::span<float> entries = logs_[lane]->series(series);
      const Index kept = std::min(batch.size, std::ssize(entries) - batch.first);
#pragma GCC unroll 8
      for (Index k = 0; k < kept; ++k) entries[batch.first + k] = static_cast<float>(sums[k * lanes + lane]);
    }
  }

  /// Logs the sums of the values times each axis, where the batch takes them.
  void log_trends(const ShuffleBatch& batch) const {
    // NOLINTNEXTLINE(*-member-init): written before it is read
    alignas(64) std::array<Real, 2 * batch_size * lanes> sums;
    for (Index axis = 0; axis < axes_; axis += 2) {
      const float* coordinates = batch.coordinates.data() + axis * std::ssize(batch.coordinates) / axes_;
      simd::run(Project<batch_size>{values(), places_, coordinates, sums.data(), &sums[batch_size * lanes]});
      log(1 + axis, batch, sums.data());
      log(2 + axis, batch, &sums[batch_size * lanes]);
    }
  }

  /// The sums of values times two axes, for `Permutations` sets of coordinates.
  template <Index Permutations>
  struct Project {
    const Real* values;  ///< Places x lanes.
    Index places;
    const float* coordinates;  ///< Places x permutations x 2.
    Real* first_sums;          ///< Permutations x lanes.
    Real* second_sums;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      constexpr Index together = std::min<Index>(Permutations, Bytes == 64 ? 8 : Bytes / 16);
      const Project self = *this;
      for (Index first = 0; first < Permutations; first += together) {
        std::array<Pack, together> x{};
        std::array<Pack, together> y{};
        for (Index place = 0; place < self.places; ++place) {
          const Pack value = Pack::load(self.values + place * lanes);
          const float* at = self.coordinates + (place * Permutations + first) * 2;
#pragma GCC unroll 8
          for (Index k = 0; k < together; ++k) {
            x[k] += value * Pack::all(at[2 * k]);
            y[k] += value * Pack::all(at[2 * k + 1]);
          }
        }
#pragma GCC unroll 8
        for (Index k = 0; k < together; ++k) {
          x[k].store(self.first_sums + (first + k) * lanes);
          y[k].store(self.second_sums + (first + k) * lanes);
        }
      }
    }
  };

 private:
  void aim(Index lane, const TieBounds& ties, const AssociationLog* log) {
    for (Index score = 0; score < std::ssize(targets); ++score) {
      Target& target = targets[score];
      const auto top = static_cast<Real>(ties.upper[score]);
      target.at_least[lane] = static_cast<Real>(ties.lower[score]);
      target.above[lane] =
          top + (std::abs(top) * std::numeric_limits<Real>::epsilon() + std::numeric_limits<Real>::min());
      if (log == nullptr) continue;
      target.centre[lane] = static_cast<Real>(log->centres[score]);
      target.weight[lane] = static_cast<Real>(log->weights[score]);
    }
    if (log != nullptr) logs_.push_back(log);
  }

  Index axes_;
  Index places_ = 0;
  simd::Buffer<Real> values_;
  std::vector<const AssociationLog*> logs_;
  Spares<simd::Buffer<Tally>> tallies_;
};

}  // namespace tmap::inline v0::detail
